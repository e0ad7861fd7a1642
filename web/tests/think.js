import assert from "node:assert/strict";

import { PHONE, cell, checkAccess, field, inTab, press, see, showing } from "./harness.js";

const at = (game, position) => `#/think?${new URLSearchParams({ game, position })}`;

inTab(
  "a pasted position shows scores and the truth, and has an address",
  { at: "#/think", expected: /status of 400/ },
  async (page) => {
    await showing(page, ".../.../... x");
    await field(page, "Position").fill("[[1,1,2],[0,0,2],[2,2,2]]");
    await press(page, "Show");
    await showing(page, "XX./OO./... x");
    await page.reload();
    for (const [name, truth] of Object.entries({ "0,2": "win", "1,2": "draw", "2,0": "loss" })) {
      const spoken = new RegExp(`^Cell ${name}, empty, playable, [+−]?\\d\\.\\d\\d, ${truth}$`);
      await page.getByRole("button", { name: spoken }).waitFor();
    }
    await checkAccess(page);

    await field(page, "Position").fill("XXX/XXX/...");
    await press(page, "Show");
    await see(page, "That is not a position of this game.");
    await showing(page, "XX./OO./... x");
  },
);

inTab(
  "a multiple jump is entered step by step",
  { at: at("checkers", "B:W6,14,15,32:B1"), ...PHONE },
  async (page) => {
    const playable = () =>
      page.locator(".cell.legal").evaluateAll((cells) => cells.map((one) => one.dataset.name));
    await see(page, "it plays 1x10x");
    await cell(page, "1").tap();
    assert.deepEqual(await playable(), ["10"]);
    await cell(page, "10").tap();
    assert.deepEqual(await playable(), ["17", "19"]);
    await checkAccess(page);
    await page.keyboard.press("Escape");
    assert.deepEqual(await playable(), ["1"]);

    for (const name of ["1", "10", "19"]) await cell(page, name).tap();
    await showing(page, "W:W14,32:B19");
  },
);

inTab("pieces are set up by hand", { at: at("checkers", "start") }, async (page) => {
  await see(page, "it plays");
  await press(page, "Set up pieces");
  await press(page, "Clear");
  await cell(page, "9").click();
  await cell(page, "22").click({ clickCount: 4 });
  await press(page, "Done");
  await showing(page, "B:WK22:B9");
});

inTab(
  "the language follows the browser, and switches",
  { at: "#/think", locale: "zh-CN" },
  async (page) => {
    const language = () => page.locator("html").getAttribute("lang");
    await cell(page, "1,1").and(page.locator(".legal")).click();
    await see(page, "轮到 O");
    assert.equal(await language(), "zh-Hans");

    await press(page, "English");
    await see(page, "O to move");
    await page.reload();
    await see(page, "O to move");
    assert.equal(await language(), "en");

    const ink = () => page.evaluate(() => getComputedStyle(document.body).color);
    const before = await ink();
    await press(page, "Switch between light and dark");
    assert.notEqual(await ink(), before);
  },
);
