import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import {
  PHONE,
  afterstate,
  checkAccess,
  choose,
  downloaded,
  field,
  follow,
  inTab,
  press,
  runs,
  see,
  start,
  tally,
} from "./harness.js";

inTab("train, go back through the run, and play the result", { at: "#/learn" }, async (page) => {
  await choose(page, "Recipe", "Quick");
  await field(page, "Games").fill("8,000");
  await press(page, "Start training");
  await see(page, "Finished");
  await see(page, "After 8,000 games");
  assert.equal(await page.locator(".chart [role=img] .area").count(), 3);
  await checkAccess(page);

  const scores = () => page.locator(".chip").allTextContents();
  const learnt = await scores();
  await press(page, "To the start");
  await see(page, "After 0 games");
  assert.equal(learnt.length, 9);
  assert.notDeepEqual(await scores(), learnt);

  const name = new URLSearchParams(page.url().split("?")[1]).get("run");
  await follow(page, "Play this model");
  await choose(page, "Level", "2 · Casual");
  await choose(page, "Who begins", "The opponent");
  await see(page, "It played");
  assert.equal(await page.locator(".seat").first().textContent(), `${name}2 · Casual`);
});

inTab("a training stops and resumes", { at: "#/learn", ...PHONE }, async (page) => {
  const games = async () => (await tally(page))[0];
  await choose(page, "Recipe", "Classic (untuned)");
  await field(page, "Games").fill("10000000");
  await press(page, "Start training");
  await see(page, /After [1-9]/);
  await page.waitForTimeout(1000);
  await press(page, "Stop");
  await see(page, "Stopped");
  const played = await games();
  await checkAccess(page);

  await press(page, "Resume");
  await page
    .locator(".tally dd")
    .first()
    .filter({ hasNotText: played.toLocaleString("en") })
    .waitFor();
  await page.waitForTimeout(1000);
  await press(page, "Stop");
  await see(page, "Stopped");
  assert.ok((await games()) > played);
});

inTab(
  "the command's runs are charted and downloaded",
  { at: "#/play", only: "server" },
  async (page) => {
    const name = "<img src=x> 第一 #1 & 100%";
    for (const folder of ["other", name]) {
      afterstate("train", "--recipe", "classic", "--games", "200", "--out", join(runs, folder));
    }
    await follow(page, "Runs");
    await page.getByRole("heading", { name }).waitFor();
    assert.equal(await page.locator("main img").count(), 0);
    await page.locator(".legend li", { hasText: "other" }).waitFor();
    await field(page, "Chart other").uncheck();
    await page.locator(".legend li", { hasText: "other" }).waitFor({ state: "detached" });

    const model = readFileSync(join(runs, name, "model.safetensors"));
    assert.deepEqual(await downloaded(page, "Model"), model);
  },
);

inTab(
  "the default run gives the command's bytes, and the page answers meanwhile",
  { at: "#/play" },
  async (page) => {
    const name = await start(page, "Default (tuned)", {});
    await follow(page, "Think");
    await see(page, "it plays");
    await page.goto(`#/runs?run=${name}`);
    await see(page, "Exact odds against");
    const out = join(runs, ".by", "command");
    afterstate("train", "--out", out);
    assert.ok(readFileSync(join(out, "model.safetensors")).equals(await downloaded(page, "Model")));
    assert.ok(readFileSync(join(out, "games.csv")).equals(await downloaded(page, "Games")));
    assert.equal(String((await downloaded(page, "Chart (PNG)")).subarray(1, 4)), "PNG");
  },
);

inTab(
  "the line that beats a run can be watched, and then played",
  { at: "#/play" },
  async (page) => {
    await start(page, "Classic (untuned)", { Games: "200" });
    await follow(page, "See its grade");
    await press(page, "Show me how to beat it");
    await see(page, /You play \d,\d · [XO] wins/);
    await checkAccess(page);
    await follow(page, "Play this model");
    await see(page, "To beat it");
    await page.waitForFunction(() => {
      document.querySelector(".cell.legal.labelled")?.click();
      return document.querySelector(".status").textContent === "You win!";
    });
    assert.equal(await page.locator(".cell.winning").count(), 3);
  },
);

inTab(
  "a model file is added, and a hunt beats it",
  { at: "#/runs", expected: /status of 400/ },
  async (page) => {
    const out = join(runs, ".by", "weak");
    afterstate("train", "--game", "checkers", "--games", "1", "--out", out);
    await field(page, "Add a model file").setInputFiles(join(out, "recipe.toml"));
    await see(page, "not a whole safetensors file");
    await field(page, "Add a model file").setInputFiles(join(out, "model.safetensors"));
    await see(page, "This is a model alone");
    await press(page, "Look for a way to beat it");
    await see(page, /You are (Black|White)/);
    await press(page, "To the end");
    await see(page, /You play \S+ · (Black|White) wins/);
  },
);
