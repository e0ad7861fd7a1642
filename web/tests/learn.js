import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import {
  PHONE,
  afterstate,
  checkAccess,
  choose,
  field,
  inTab,
  press,
  runs,
  see,
} from "./harness.js";

const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();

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
  const asked = page.waitForRequest("**/move");
  await choose(page, "Who begins", "The opponent");
  await see(page, "It played");
  assert.deepEqual((await asked).postDataJSON().player, { run: name, level: 2 });
});

inTab("a training stops and resumes", { at: "#/learn", ...PHONE }, async (page) => {
  const games = async () =>
    Number((await page.locator(".tally dd").first().textContent()).replaceAll(",", ""));
  await choose(page, "Recipe", "Classic (untuned)");
  await field(page, "Games").fill("10000000");
  await press(page, "Start training");
  await see(page, /After [1-9]/);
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
  await press(page, "Stop");
  await see(page, "Stopped");
  assert.ok((await games()) > played);
});

inTab("runs are charted, downloaded and beaten", { at: "#/play" }, async (page) => {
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

  const [download] = await Promise.all([page.waitForEvent("download"), follow(page, "Model")]);
  const model = readFileSync(join(runs, name, "model.safetensors"));
  assert.deepEqual(readFileSync(await download.path()), model);

  await press(page, "Show me how to beat it");
  await see(page, /You play \d,\d · [XO] wins/);
  await checkAccess(page);
});
