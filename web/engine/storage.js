// The runs' files, in IndexedDB. A file is kept as pieces, so that a log can grow without being copied.

/** @import { Change } from "./engine.js" */

/** Sites on one host share its storage, so each path has a database of its own. */
const NAME = `afterstate ${new URL("..", import.meta.url).pathname}`;
const STORES = ["files", "pieces"];

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/** @param {IDBTransactionMode} mode */
async function begin(mode) {
  if (!opened) {
    const request = indexedDB.open(NAME, 1);
    request.onupgradeneeded = () =>
      STORES.forEach((name) => request.result.createObjectStore(name));
    opened = resultOf(request);
  }
  const transaction = (await opened).transaction(STORES, mode);
  const [files, pieces] = STORES.map((name) => transaction.objectStore(name));
  return { transaction, files, pieces };
}

/** @type {(path: string, from: number) => IDBKeyRange} */
const piecesOf = (path, from) => IDBKeyRange.bound([path, from], [path, Infinity]);

/**
 * Each file's path, and the time of its last change. A browser that refuses storage has none.
 * @returns {Promise<[string, number][]>}
 */
export async function list() {
  try {
    const { files } = await begin("readonly");
    const [paths, times] = await Promise.all([
      resultOf(files.getAllKeys()),
      resultOf(files.getAll()),
    ]);
    return paths.map((path, index) => [String(path), times[index]]);
  } catch {
    return [];
  }
}

/** @param {string} path */
export async function read(path) {
  const { pieces } = await begin("readonly");
  /** @type {{at: number, bytes: Uint8Array}[]} */
  const found = await resultOf(pieces.getAll(piecesOf(path, 0)));
  const last = found.at(-1);
  const whole = new Uint8Array(last ? last.at + last.bytes.length : 0);
  // A file that was cut short has a piece that reaches past the start of the next.
  for (const { at, bytes } of found) whole.set(bytes.subarray(0, whole.length - at), at);
  return whole;
}

/**
 * Makes all of the changes, or none.
 * @param {Change[]} changes
 */
export async function write(changes) {
  const { transaction, files, pieces } = await begin("readwrite");
  for (const { changed: path, kept, gone, bytes } of changes) {
    pieces.delete(piecesOf(path, kept));
    if (gone) {
      files.delete(path);
    } else {
      files.put(Date.now(), path);
      pieces.put({ at: kept, bytes }, [path, kept]);
    }
  }
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}
