// What `web/build` wrote, besides the site in Chromium: its size, the site in Firefox, and the npm package.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import puppeteer from "puppeteer-core";

import { BINARY, BUILD, host } from "./setting.js";

const folder = mkdtempSync(join(tmpdir(), "afterstate-npm-"));
const afterstate = (words, input) =>
  String(execFileSync(BINARY, [...words, "--json"], { input, stdio: "pipe" }))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
let browser, load;

before(async () => {
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
  });
  writeFileSync(join(folder, "package.json"), "{}");
  execFileSync("npm", ["install", "--no-audit", "--no-fund", join(BUILD, "afterstate-games.tgz")], {
    cwd: folder,
  });
  writeFileSync(join(folder, "user.mjs"), 'export { load } from "afterstate-games";');
  ({ load } = await import(pathToFileURL(join(folder, "user.mjs"))));
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

async function visit(folder, path, body) {
  const [site, page] = [await host(folder), await browser.newPage()];
  const see = (words) =>
    page.waitForFunction((words) => document.body.innerText.includes(words), {}, words);
  try {
    await page.goto(site.address + path);
    await body(page, see, site.served);
  } finally {
    await page.close();
    site.close();
  }
}

test("Firefox plays after a small download, and trains", (context) =>
  visit(join(BUILD, "site"), "#/play", async (page, see, served) => {
    await page.locator(".cell.legal").click();
    await page.waitForFunction(() => document.querySelectorAll(".move-list li").length >= 2);
    const bytes = [...served].reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
    context.diagnostic(`${bytes} bytes with gzip`);
    assert.ok(bytes < 1_500_000, `${bytes} bytes`);

    await page.locator("#to-learn").click();
    await page.locator(".settings input").fill("9000");
    await page.locator("form .primary").click();
    await see("Finished");
    await page.reload();
    await see("After 9,000 games");
  }));

test("the package's example plays in a plain page", () =>
  visit(join(folder, "node_modules/afterstate-games"), "example.html", async (page, see) => {
    await page.locator("button").click();
    await see("🟡");
  }));

for (const game of ["tictactoe", "connect4", "checkers"]) {
  for (const search of ["", "nodes=3000", "depth=3"]) {
    test(`the package plays ${game} as the command does, with ${search || "no search"}`, async () => {
      const [bot, analyses] = [await load({ game, search }), []];
      for (let position = "start"; analyses.length < 40 && bot.moves(position).length;) {
        analyses.push(bot.analyze(position));
        assert.equal(bot.choose(position), analyses.at(-1).best);
        position = bot.board(position, [
          analyses.length % 3 ? bot.choose(position) : bot.moves(position)[0],
        ]).position;
      }
      const positions = analyses.map(({ position }) => position).join("\n");
      const expected = afterstate(
        ["analyze", search ? `trained@${search}` : "trained", "--game", game],
        positions,
      );
      const rounded = (data) =>
        JSON.parse(JSON.stringify(data), (key, value) =>
          key === "score" ? Math.fround(value) : value,
        );
      assert.deepEqual(rounded(analyses), rounded(expected));
    });
  }
}

test("the package plays a trained model, and says what is wrong", async () => {
  const out = join(folder, "run");
  afterstate(["train", "--game", "connect4:4x3", "--games", "600", "--out", out]);
  const model = readFileSync(join(out, "model.safetensors"));
  const bot = await load({ model });
  assert.equal(bot.choose("23"), afterstate(["analyze", out, "23"])[0].best);
  assert.throws(() => bot.choose("9"), /off the board/);
  await assert.rejects(load({ game: "checkers", model }), /plays connect4:4x3/);
  await assert.rejects(load({ game: "mnk:4,4,3" }), /no model is built in/);
  await assert.rejects(load({ game: "chess" }), /not a game/);
});
