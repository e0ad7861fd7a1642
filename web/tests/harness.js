// A browser and the page for a file of tests, and a fresh tab for each test. The page comes from
// `afterstate serve`, or if AFTERSTATE_BUILD names a folder of `web/build`, from its static site.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

import { BINARY, BUILD, host } from "./setting.js";

export const isStatic = Boolean(BUILD);
export const runs = mkdtempSync(join(tmpdir(), "afterstate-runs-"));
export const afterstate = (...words) => execFileSync(BINARY, words, { stdio: "pipe" });
const servers = [];
let browser, site;

/** Starts a server, and gives its address. */
async function serve(binary, port = 0) {
  const words = ["serve", "--port", port, "--json", "--runs", runs, "--time-limit", "300ms"];
  const server = spawn(binary, words, { stdio: ["ignore", "pipe", "ignore"] });
  servers.push(server);
  return JSON.parse(await once(createInterface(server.stdout), "line")).address;
}

const addresses = {};

/** Kills the page's server without warning, and starts another in its place. */
export async function restartServer() {
  const server = servers.pop();
  server.kill("SIGKILL");
  await once(server, "exit");
  await serve(BINARY, new URL(addresses.afterstate).port);
}

before(async () => {
  if (isStatic) {
    site = await host(join(BUILD, "site"));
    addresses.afterstate = site.address;
  } else {
    addresses.kalah = await serve(join(BINARY, "../examples/kalah"));
    addresses.afterstate = await serve(BINARY);
  }
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  site?.close();
  for (const server of servers) {
    server.kill();
    await once(server, "exit");
  }
  rmSync(runs, { recursive: true });
});

/**
 * A test in a new tab. Any console error fails it, except one that matches `expected`. It may be
 * `only` for the `server` or the `site`.
 */
export function inTab(name, { at, expected, on = "afterstate", only, ...options }, body) {
  if (isStatic ? only === "server" || on === "kalah" : only === "site") return;
  test(name, async () => {
    const address = new URL(".", addresses[on]).href;
    const usual = { baseURL: address, locale: "en-GB", reducedMotion: "reduce" };
    const page = await browser.newPage({ ...usual, ...options });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
    page.on(
      "request",
      (one) =>
        one
          .url()
          .replace(/^blob:.*/, address)
          .startsWith(address) || errors.push(one.url()),
    );
    try {
      await page.goto(at);
      await body(page);
    } finally {
      await page.context().close();
      assert.deepEqual(
        errors.filter((error) => !expected?.test(error)),
        [],
      );
    }
  });
}

/** Checks what is on show with axe-core, and that it fits the window's width. */
export async function checkAccess(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`)),
    [],
  );
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" };

export const cell = (page, name) => page.locator(`.cell[data-name="${name}"]`).first();
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const see = (page, words) => page.getByText(words).first().waitFor();
export const field = (page, name) =>
  page.getByLabel(name, { exact: true }).filter({ visible: true });
export const choose = (page, name, label) => field(page, name).selectOption({ label });
export const showing = (page, position) => page.locator(`[data-position="${position}"]`).waitFor();
export const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();
export const moves = (page) => page.locator(".move-list li").allTextContents();
export const tally = async (page) =>
  (await page.locator(".tally dd").allTextContents()).map((text) =>
    Number(text.replaceAll(",", "")),
  );
export const myTurn = (page, count) =>
  page.waitForFunction((count) => document.querySelectorAll(".cell.legal").length === count, count);
export const textFile = (name, text) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

/** Presses a button, and gives the bytes that it saves. */
export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path());
}

/** Starts a run in Learn, and gives its name. */
export async function start(page, recipe, settings) {
  if (!page.url().includes("#/learn")) await page.goto("#/learn");
  await choose(page, "Recipe", recipe);
  for (const [name, value] of Object.entries(settings)) await field(page, name).fill(value);
  const named = (address) => new URLSearchParams(address.split("?")[1]).get("run");
  const before = named(page.url());
  await press(page, "Start training");
  await page.waitForURL(({ href }) => named(href) !== before);
  return named(page.url());
}
