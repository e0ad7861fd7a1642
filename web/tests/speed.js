// Times the default tic-tac-toe run in Chromium, from the click to the grade, beside the command on one thread.
//
//     AFTERSTATE=target/release/afterstate AFTERSTATE_BUILD=DIR node web/tests/speed.js

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { chromium } from "playwright-core";

import { BINARY, BUILD, host } from "./setting.js";

const [site, folder] = [
  await host(join(BUILD, "site")),
  mkdtempSync(join(tmpdir(), "afterstate-")),
];
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
});

async function seconds(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

for (const round of ["1", "2", "3"]) {
  const page = await browser.newPage({ locale: "en" });
  await page.goto(`${site.address}#/learn`);
  const start = page.getByRole("button", { name: "Start training" });
  await start.waitFor();
  const command = await seconds(() =>
    execFileSync(BINARY, ["train", "--threads", "1", "--out", join(folder, round)]),
  );
  const inPage = await seconds(() =>
    start.click().then(() => page.getByText("Finished").waitFor()),
  );
  console.log(
    `the command ${command.toFixed(2)} s, the page ${inPage.toFixed(2)} s: ${(inPage / command).toFixed(2)} times`,
  );
  await page.context().close();
}
await browser.close();
site.close();
rmSync(folder, { recursive: true });
