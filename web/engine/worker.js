// Answers one request at a time, or trains one run. It hands changed files to the page to store,
// since a thread that is busy hears nothing from storage.

import { Engine, MODELS } from "./engine.js";
import * as storage from "./storage.js";

/** @type {Engine | undefined} */
let engine;
/** @type {Map<string, Uint8Array>} */
const fetched = new Map();
const FONT = "DejaVuSans.ttf";

/** @param {string} path */
async function read(path) {
  if (![...MODELS, FONT].includes(path)) return storage.read(path);
  let file = fetched.get(path);
  if (!file) {
    const response = await fetch(new URL(path, import.meta.url));
    if (!response.ok) throw new TypeError(`${path}: ${response.status}`);
    fetched.set(path, (file = new Uint8Array(await response.arrayBuffer())));
  }
  return file;
}

onmessage = async ({ data: { module, message, body } }) => {
  try {
    engine ??= await Engine.start(module, (changes) => postMessage({ changes }));
    const all = await storage.list();
    // A training cannot begin again to get a file, so it has its run's and the chart's font from the start.
    const isOwn = (/** @type {string} */ path) =>
      path.replace(/[^/]*$/, "") === `runs/${message.train}/`;
    const wanted = all.map(([path]) => path).filter(isOwn);
    if (message.train) wanted.push(FONT);
    postMessage(await engine.ask(message, body, { all, read, wanted }));
  } catch (error) {
    postMessage({
      failure: error instanceof TypeError ? "unloaded" : "failure",
      cause: String(error),
    });
  }
};
