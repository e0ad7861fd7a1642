import assert from "node:assert/strict";

import {
  PHONE,
  cell,
  checkAccess,
  choose,
  downloaded,
  inTab,
  moves,
  press,
  see,
  showing,
  tally,
} from "./harness.js";

/** Takes the pauses out of the players' moves, and makes the page's tosses and seeds repeat. */
const hurry = (page) =>
  page.evaluate(() => {
    const wait = window.setTimeout;
    let state = 1;
    window.setTimeout = (work) => wait(work);
    Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  });

/** Presses the first playable cell until the game is over. */
const playOut = (page) =>
  page.waitForFunction(() => {
    document.querySelector(".cell.legal")?.click();
    return /win|draw/.test(document.querySelector(".status").textContent);
  });

inTab("tic-tac-toe by keyboard, with undo, a hint and a score", { at: "#/play" }, async (page) => {
  await hurry(page);
  await choose(page, "Opponent", "Perfect (solver)");
  await choose(page, "Who begins", "The player");
  await page.waitForFunction(() => document.querySelectorAll(".cell.legal").length === 9);

  await cell(page, "0,0").focus();
  for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await see(page, "It played");
  const [mine, its] = await moves(page);
  assert.equal(mine, "1,1");
  assert.match(its, /^[02],[02]$/, "only a corner holds the draw");
  assert.equal(await cell(page, its).getAttribute("aria-label"), `Cell ${its}, O, last move`);

  await press(page, "Undo");
  await showing(page, ".../.../... x");
  await press(page, "Hint");
  await see(page, /Hint: \d,\d/);
  await checkAccess(page);

  await playOut(page);
  const [wins, draws, losses] = await tally(page);
  assert.deepEqual([wins, draws + losses], [0, 1]);
  await press(page, "New game");
  await showing(page, ".../.../... x");
  assert.deepEqual(await tally(page), [wins, draws, losses]);
});

inTab("Connect Four by touch", { at: "#/play?game=connect4&name=hard", ...PHONE }, async (page) => {
  await hurry(page);
  await choose(page, "Who begins", "The player");
  await showing(page, "start");
  await see(page, /^Your move$/);
  await cell(page, "3").tap();
  await page.getByRole("button", { name: /^Column 3, row 1, Red/ }).waitFor();
  await playOut(page);
  assert.ok((await moves(page)).length >= 7);
  await checkAccess(page);
});

inTab("a whole game of checkers", { at: "#/play?game=checkers&name=material" }, async (page) => {
  await hurry(page);
  await choose(page, "Who begins", "The player");
  await see(page, /^Your move$/);
  await playOut(page);
  assert.deepEqual(await tally(page), [0, 0, 1], "the first legal move is no match for a search");
  assert.ok((await moves(page)).some((move) => move.includes("x")));
  assert.match(
    String(await downloaded(page, "Save the game")),
    /\[Black "you"\]\n\[White "material"\]\n\[Result "0-1"\]/,
  );
  await checkAccess(page);
});

inTab("two players play each other on a typed board", { at: "#/play" }, async (page) => {
  await hurry(page);
  await choose(page, "Game", "Another board…");
  await page.getByLabel("mnk:columns").fill("mnk:4,3,3");
  await press(page, "Use");
  await cell(page, "2,3").waitFor();
  await choose(page, "Who begins", "The player");
  await choose(page, "Opponent", "Hard (rules)");
  await choose(page, "Player", "Perfect (solver)");
  await see(page, "Perfect (solver) (X) wins");
  assert.deepEqual(await tally(page), [1, 0, 0]);
});

inTab(
  "a search stands in when the solver runs out of time",
  { at: "#/play?game=connect4:8x7&name=perfect", expected: /status of 422/ },
  async (page) => {
    await choose(page, "Who begins", "The opponent");
    await press(page, "Let a search make this move");
    await see(page, /It played \d/);
  },
);

inTab(
  "a lost connection is told, and the game goes on after it",
  { at: "#/play?name=easy", expected: /ERR_INTERNET_DISCONNECTED/, only: "server" },
  async (page) => {
    await choose(page, "Who begins", "The player");
    await page.waitForFunction(() => document.querySelectorAll(".cell.legal").length === 9);
    await page.context().setOffline(true);
    await cell(page, "2,2").click();
    await see(page, "The server does not answer");
    await checkAccess(page);
    await page.context().setOffline(false);
    await press(page, "Try again");
    await see(page, "It played");
    assert.equal((await moves(page))[0], "2,2");
  },
);
