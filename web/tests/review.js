import assert from "node:assert/strict";

import { checkAccess, choose, downloaded, field, inTab, press, see, showing } from "./harness.js";

// In the second game, 10-15 walks Black's last man into a capture, and 10-14 would not.
const PDN = `[Black "<b>José</b>"]\r\n[White "<img src=x>"]\r\n1. 11-15 22-18 2. 15x22 25x18 *\r
[Event "Blunder"]\r\n[FEN "B:W19:B10"]\r\n1. 10-15 19x10 0-1\r
[Event "Broken"]\r\n1. 11-20 *\r\n`;

inTab("a PDN file is dropped in and reviewed", { at: "#/review" }, async (page) => {
  await see(page, "Drop a PDN file here");
  await checkAccess(page);
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "club.pdn"));
      return transfer;
    },
    Array.from(Buffer.from(PDN, "latin1")),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });

  await page.locator("dd", { hasText: "<b>José</b>" }).waitFor();
  assert.equal(await page.locator("main b, main img").count(), 0);
  await see(page, "Blunders (marked");
  await press(page, "Forward");
  await see(page, /11-15 (scores|is a blunder)/);

  await choose(page, "Judge", "Material search");
  await choose(page, "Recorded game", "2. Blunder");
  await press(page, "10-15??");
  await see(page, "10-15 is a blunder; 10-14 scores");
  await showing(page, "W:W19:B15");
  assert.match(
    String(await downloaded(page, "Save as annotated PDN")),
    /1\. 10-15\? \{-1\.00; 10-14 scores .*\}\s\( 1\. 10-14/,
  );
  await checkAccess(page);

  await choose(page, "Recorded game", "3. ⚠ Broken");
  await see(page, "This game cannot be replayed.");
  const large = { name: "large.pdn", mimeType: "text/plain", buffer: Buffer.alloc((4 << 20) + 1) };
  await field(page, "Choose a file").setInputFiles(large);
  await see(page, "That file is too large");
});
