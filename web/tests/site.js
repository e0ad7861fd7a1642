// What only the static site does: it keeps runs in the browser.

import { follow, inTab, press, see, start, tally } from "./harness.js";

inTab(
  "a training goes on after a reload, and its run can be deleted",
  { at: "#/play", only: "site" },
  async (page) => {
    await start(page, "Classic (untuned)", { Games: "10000000" });
    await see(page, /After [1-9]/);
    await page.reload();
    await see(page, /After [1-9]/);
    const [before] = await tally(page);
    await page.waitForFunction(
      (games) =>
        Number(document.querySelector(".tally dd").textContent.replaceAll(",", "")) > games,
      before,
    );
    await press(page, "Stop");
    await see(page, "Stopped");
    await follow(page, "Runs");
    page.once("dialog", (dialog) => dialog.accept());
    await press(page, "Delete");
    await see(page, "There are no runs yet");
  },
);

inTab("a full store stops the run, and says so", { at: "#/play", only: "site" }, async (page) => {
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", {
    origin: new URL(page.url()).origin,
    quotaSize: 2_000_000,
  });
  await start(page, "Classic (untuned)", { Games: "10000000" });
  await see(page, "storage is full");
  await see(page, "Stopped");
  await page.getByRole("button", { name: "Resume" }).waitFor();
});
