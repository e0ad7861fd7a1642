// A test for each way in which a page goes wrong.

import assert from "node:assert/strict";

import {
  PHONE,
  cell,
  checkAccess,
  choose,
  field,
  follow,
  inTab,
  isStatic,
  moves,
  myTurn,
  press,
  restartServer,
  see,
  showing,
  start,
  tally,
  textFile,
} from "./harness.js";

const think = (query) => `#/think?${new URLSearchParams(query)}`;
const selected = (page, name) =>
  field(page, name).evaluate((list) => list.selectedOptions[0].textContent);
const PDN = `[Event "Open"]\n1. 11-15 22-18 2. 15x22 25x18 *
[Event "Blunder"]\n[FEN "B:W19:B10"]\n1. 10-15 19x10 0-1\n[Event "Broken"]\n1. 11-20 *\n`;

inTab(
  "forgetting: a game outlasts a reload and other choices",
  { at: "#/play?name=easy" },
  async (page) => {
    await choose(page, "Who begins", "The player");
    await myTurn(page, 9);
    await cell(page, "1,1").click();
    await myTurn(page, 7);
    const played = await moves(page);
    await choose(page, "Opponent", "Built-in model");
    await choose(page, "Level", "2 · Casual");
    await choose(page, "Who begins", "The opponent");
    await choose(page, "Game", "5 in a row, 8×8");
    await cell(page, "7,7").waitFor();
    await choose(page, "Game", "Tic-tac-toe");
    await myTurn(page, 7);
    await page.reload();
    await myTurn(page, 7);
    assert.deepEqual(await moves(page), played);
    assert.deepEqual(
      [await selected(page, "Opponent"), await selected(page, "Level")],
      ["Built-in model", "2 · Casual"],
    );
  },
);

inTab(
  "forgetting: Think keeps its pieces, and Back goes back a move",
  { at: "#/think" },
  async (page) => {
    await see(page, "it plays");
    await press(page, "Set up pieces");
    await cell(page, "0,0").click();
    await choose(page, "Search", "Short");
    assert.equal(await page.locator(".scored").count(), 0, "old scores are gone");
    await press(page, "简体中文");
    await press(page, "English");
    await press(page, "Done");
    await showing(page, "X../.../... o");
    assert.equal(await page.evaluate(() => document.activeElement.textContent), "Set up pieces");
    await cell(page, "1,1").and(page.locator(".legal")).click();
    await showing(page, "X../.O./... x");
    await page.goBack();
    await showing(page, "X../.../... o");
    await page.goForward();
    await showing(page, "X../.O./... x");
    await press(page, "Undo");
    await showing(page, "X../.../... o");
  },
);

inTab("forgetting: Review keeps its file and its place", { at: "#/review" }, async (page) => {
  await field(page, "Choose a file").setInputFiles(textFile("club.pdn", PDN));
  await press(page, "22-18");
  const position = await page.locator(".position").getAttribute("data-position");
  await choose(page, "Judge", "Material search");
  await see(page, "22-18 scores");
  await page.reload();
  await showing(page, position);
  assert.equal(await selected(page, "Judge"), "Material search");
});

inTab(
  "forgetting: runs keep their ticks, their colours and their sliders",
  { at: "#/play" },
  async (page) => {
    const names = [];
    for (const seed of ["1", "2"]) {
      names.push(await start(page, "Classic (untuned)", { Games: "1", Seed: seed }));
      await see(page, "After 1 game");
      await see(page, "Finished");
      await page.reload();
    }
    // Leave first, so that no request is under way when the server goes.
    await page.goto("about:blank");
    if (!isStatic) await restartServer();
    await page.goto(`#/learn?run=${names[0]}`);
    await press(page, "To the start");
    await see(page, "After 0 games");

    await page.goto(`#/runs?run=${names[1]}`);
    const look = () =>
      page.locator(".legend li", { hasText: names[0] }).locator("path").getAttribute("class");
    const before = await look();
    await page.locator(".differences td", { hasText: "seed" }).waitFor();
    await field(page, `Chart ${names[1]}`).uncheck();
    await page.reload();
    assert.equal(await look(), before);
    assert.equal(await field(page, `Chart ${names[1]}`).isChecked(), false);
  },
);

inTab(
  "untruth: a run's figures move at once, and outlast its trainer",
  { at: "#/play", expected: /ERR_CONNECTION|ERR_EMPTY/ },
  async (page) => {
    await page.goto("#/learn");
    await choose(page, "Game", "Another board…");
    await page.getByLabel("mnk:columns").fill("mnk:5,5,4");
    const name = await start(page, "Default (tuned)", { Games: "10000000" });
    await see(page, `4 in a row, 5×5 · ${name}`);
    const isPast = (games) =>
      Number(document.querySelector(".tally dd")?.textContent.replaceAll(",", "")) > games;
    await page.waitForFunction(isPast, 3000);
    // Only what a checkpoint holds can outlast it, and the first after the start writes the model.
    const saved = await page.evaluate(async (name) => {
      const api = new (await import("./js/api.js")).Api(new AbortController().signal);
      while (!(await api.run(name)).files.includes("model.safetensors")) await api.wait(100);
      return (await api.run(name)).games;
    }, name);
    await page.waitForFunction(isPast, saved);
    await see(page, "First player wins");
    if (isStatic) await press(page, "Stop").then(() => see(page, "Stopped"));
    else await restartServer();
    await page.reload();
    await see(page, "Stopped");
    assert.ok((await tally(page))[0] > 0);

    const scores = async (moment) => {
      const { Api } = await import("./js/api.js");
      const [run, api] = [
        new URLSearchParams(location.hash.split("?")[1]).get("run"),
        new Api(new AbortController().signal),
      ];
      return (await api.analyze({ game: "mnk:5,5,4", player: { run, moment } })).moves;
    };
    assert.notDeepEqual(await page.evaluate(scores, undefined), await page.evaluate(scores, 0));
  },
);

inTab(
  "untruth: a wrong link or setting is told",
  { at: "#/play?run=gone", expected: /status of 400/ },
  async (page) => {
    await see(page, "There is no such run");
    await page.goto("#/play?name=you");
    await see(page, "This game has no such opponent");
    await page.goto("#/play?level=9");
    await see(page, "A level is from 1 to 5");
    await see(page, "Your move");
    await page.goto("#/learn");
    await field(page, "Games").fill("0");
    await press(page, "Start training");
    await see(page, "1 to 10,000,000 games");
    const [notice, tabs] = [
      await page.locator(".notice").boundingBox(),
      await page.locator("nav").boundingBox(),
    ];
    assert.ok(notice.y >= tabs.y + tabs.height);
  },
);

inTab(
  "untruth: Think shows the same search as Play, with its choice first",
  { at: "#/play?game=connect4&name=trained&level=4&position=4455" },
  async (page) => {
    await see(page, "Your move");
    await follow(page, "See what it thinks");
    await see(page, /At depth \d+ it expects/);
    assert.equal(await selected(page, "Search"), "Short");
    assert.match(await page.locator("tbody tr").first().textContent(), /^[36] ★/);
    const tints = await page
      .locator(".chip", { hasText: "≤" })
      .evaluateAll((chips) => chips.map((chip) => chip.style.getPropertyValue("--strength")));
    assert.deepEqual(new Set(tints), new Set(["0"]));
  },
);

inTab(
  "stuck: a double click starts one run, and one that diverges says what to do",
  { at: "#/learn" },
  async (page) => {
    const count = () =>
      page.evaluate(
        async () =>
          (await new (await import("./js/api.js")).Api(new AbortController().signal).runs()).length,
      );
    await choose(page, "Recipe", "Classic (untuned)");
    await field(page, "Learning rate").fill("1000");
    const before = await count();
    await page.getByRole("button", { name: "Start training" }).dblclick();
    await see(page, "Start a new one with a lower learning rate");
    await page.reload();
    await see(page, "Start a new one with a lower learning rate");
    assert.equal(await count(), before + 1);
    assert.equal(await page.getByRole("button", { name: "Resume" }).count(), 0);
  },
);

inTab(
  "stuck: a halted game says so, and a mended file loads",
  { at: "#/play?game=connect4:8x7&name=perfect", expected: /status of 4/ },
  async (page) => {
    await choose(page, "Who begins", "The opponent");
    await page
      .locator(".status", { hasText: "The solver ran out of time" })
      .getByRole("button", { name: "Try again" })
      .waitFor();
    await follow(page, "Review");
    await field(page, "Choose a file").setInputFiles(textFile("club.pdn", ""));
    await see(page, "there is no game in it");
    assert.equal(await field(page, "Choose a file").inputValue(), "");
    await field(page, "Choose a file").setInputFiles(textFile("club.pdn", PDN));
    await see(page, "Blunders");
  },
);

inTab(
  "silence: rules, blunders and errors are explained",
  { at: "#/play?game=checkers&name=hard&position=B:W6,14,32:B1,4", expected: /status of 400/ },
  async (page) => {
    await see(page, "you must capture");
    await cell(page, "1").click();
    await cell(page, "17").click();
    await see(page, "It played");
    assert.equal((await moves(page))[0], "1x10x17");

    await follow(page, "Review");
    await field(page, "Choose a file").setInputFiles(textFile("club.pdn", PDN));
    await see(page, "1 of 3 cannot be replayed");
    await choose(page, "Recorded game", "2. Blunder");
    await press(page, "Next blunder");
    await page.locator(".arrow.chosen").waitFor();

    await page.goto(think({ game: "connect4", position: "start" }));
    await press(page, "Set up pieces");
    await page.getByRole("button", { name: /^Column 4, row 1/ }).click({ clickCount: 2 });
    await press(page, "Done");
    await see(page, "no game that Red begins");
    await press(page, "简体中文");
    await press(page, "完成");
    await see(page, "找不到由红方先走");
  },
);

inTab(
  "looks: long moves and narrow screens fit",
  {
    at: think({ game: "checkers", position: "B:W9,10,11,17,18,19,25,26,27:BK6,K7" }),
    ...PHONE,
    viewport: { width: 320, height: 640 },
  },
  async (page) => {
    await see(page, "it plays");
    await checkAccess(page);
    const fits = (element) => element.scrollWidth <= element.clientWidth;
    assert.ok(await page.locator(".card:has(table)").evaluate(fits));
    await follow(page, "Play from here");
    await see(page, "you must capture");
    for (const seat of await page.locator(".seat").all()) assert.ok(await seat.evaluate(fits));
    await checkAccess(page);
  },
);
