// The static site's `js/transport.js`: requests go to workers in place of a server.

import * as storage from "./storage.js";
import { Memory } from "../js/memory.js";
import { Refusal } from "../js/refusal.js";

/** @import { Change, Reply } from "./engine.js" */

const MOST_IDLE_WORKERS = 3;
/** A request that nobody waits for gets this long to end, before its worker is ended. */
const GRACE = 200;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {Worker[]} */
const idle = [];
/** @type {Map<string, {stop: AbortController, ended: Promise<unknown>}>} this tab's trainings */
const trainings = new Map();
/** They begin again after a reload. */
const unfinished = new Memory("trainings", { runs: /** @type {string[]} */ ([]) }, "tab");
const otherTabs = new BroadcastChannel(import.meta.url);
const LOCK = `${import.meta.url} `;
/** Requests that change runs go one at a time, so that two cannot take one name. */
let changing = Promise.resolve();

async function compile() {
  try {
    const response = await fetch(new URL("afterstate.wasm", import.meta.url));
    // Not every host names the file's type, which streaming would need.
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch (error) {
    compiled = undefined;
    throw new Refusal("unloaded", error instanceof TypeError ? "" : String(error));
  }
}

/**
 * Has a worker answer a message, and stores the files that it changes.
 * @param {object} message
 * @param {Uint8Array | undefined} body
 * @param {AbortSignal} signal ends the worker, which is the only way to stop it
 * @returns {Promise<Reply>}
 */
async function work(message, body, signal) {
  const module = await (compiled ??= compile());
  signal.throwIfAborted();
  const worker =
    idle.pop() ?? new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  let stored = Promise.resolve();
  try {
    const reply = await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => setTimeout(() => reject(signal.reason), GRACE));
      worker.onerror = () => reject(new Refusal("unloaded"));
      worker.onmessage = ({ data }) => {
        if (data.failure) return reject(new Refusal(data.failure, data.cause));
        if (!data.changes) return resolve(data);
        stored = stored.then(() => store(data.changes));
        stored.catch(reject);
      };
      worker.postMessage({ module, message, body });
    });
    if (idle.length < MOST_IDLE_WORKERS && !("train" in message)) idle.push(worker);
    else worker.terminate();
    return reply;
  } catch (error) {
    worker.terminate();
    throw error;
  } finally {
    await stored;
  }
}

/** @param {Change[]} changes */
const store = (changes) =>
  storage.write(changes).catch((error) => {
    throw new Refusal(error?.name === "QuotaExceededError" ? "full" : "unstored");
  });

/** @param {string} run */
function train(run) {
  const stop = new AbortController();
  const go = () => work({ train: run }, undefined, stop.signal);
  // Only a page from a secure origin has locks.
  const ended = (navigator.locks?.request(LOCK + run, { signal: stop.signal }, go) ?? go())
    .catch(
      (error) =>
        stop.signal.aborted || dispatchEvent(new CustomEvent("refusal", { detail: error })),
    )
    .finally(() => {
      trainings.delete(run);
      unfinished.save({ runs: [...trainings.keys()] });
    });
  trainings.set(run, { stop, ended });
  unfinished.save({ runs: [...trainings.keys()] });
}

async function allTraining() {
  const { held = [] } = (await navigator.locks?.query()) ?? {};
  const locked = held.flatMap(({ name }) =>
    name?.startsWith(LOCK) ? [name.slice(LOCK.length)] : [],
  );
  return [...new Set([...trainings.keys(), ...locked])];
}

/** @type {Send} */
async function carryOut(method, path, body, signal) {
  const training = await allTraining();
  const bytes = body === undefined ? body : new Uint8Array(await new Blob([body]).arrayBuffer());
  const { answer, bytes: given } = await work(
    { request: { method, path, training } },
    bytes,
    signal,
  );
  for (const run of answer.training) if (!training.includes(run)) train(run);
  for (const run of training.filter((run) => !answer.training.includes(run))) {
    otherTabs.postMessage(run);
    trainings.get(run)?.stop.abort();
    await trainings.get(run)?.ended;
  }
  return new Response(given, {
    status: answer.status,
    headers: { "Content-Type": answer.type ?? "application/json" },
  });
}

/** @type {Send} */
export function send(method, path, body, signal) {
  if (method === "GET" || !["runs", "models"].includes(path[0]))
    return carryOut(method, path, body, signal);
  const answer = changing.then(() => carryOut(method, path, body, new AbortController().signal));
  changing = answer.then(
    () => {},
    () => {},
  );
  return answer;
}

/** @type {((run: string) => Promise<void>) | undefined} */
export const erase = async (run) => {
  const own = (await storage.list()).filter(([path]) => path.startsWith(`runs/${run}/`));
  await store(
    own.map(([path]) => ({ changed: path, kept: 0, gone: true, bytes: new Uint8Array() })),
  );
};

otherTabs.onmessage = ({ data: run }) => trainings.get(run)?.stop.abort();
unfinished.value.runs.forEach(train);
