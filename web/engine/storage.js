// The runs' files, in IndexedDB. A file is kept as pieces, so that a log can grow without being copied.

/** @import { Change } from "./engine.js" */

/** Sites on one host share its storage, so each path has a database of its own. */
const NAME = `afterstate ${new URL("..", import.meta.url).pathname}`;
const STORES = ["files", "pieces"];

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/** @returns {Promise<IDBDatabase>} */
const open = () =>
  new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME, 1);
    request.onupgradeneeded = () =>
      STORES.forEach((name) => request.result.createObjectStore(name));
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Gives the results of some requests once their transaction has ended. A worker that went on
 * sooner would keep it open for as long as it is busy, and hold up every write.
 * @param {IDBTransactionMode} mode
 * @param {(files: IDBObjectStore, pieces: IDBObjectStore) => IDBRequest[] | void} ask
 * @returns {Promise<any[]>}
 */
async function transact(mode, ask) {
  const transaction = (await (opened ??= open())).transaction(STORES, mode);
  const [files, pieces] = STORES.map((name) => transaction.objectStore(name));
  const requests = ask(files, pieces) ?? [];
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return requests.map((request) => request.result);
}

/** @type {(path: string, from: number) => IDBKeyRange} */
const piecesOf = (path, from) => IDBKeyRange.bound([path, from], [path, Infinity]);

/**
 * Each file's path, and the time of its last change. A browser that refuses storage has none.
 * @returns {Promise<[string, number][]>}
 */
export async function list() {
  try {
    /** @type {any[][]} */
    const [paths, times] = await transact("readonly", (files) => [
      files.getAllKeys(),
      files.getAll(),
    ]);
    return paths.map((path, index) => [path, times[index]]);
  } catch {
    return [];
  }
}

/** @param {string} path */
export async function read(path) {
  /** @type {{at: number, bytes: Uint8Array}[][]} */
  const [found] = await transact("readonly", (_, pieces) => [pieces.getAll(piecesOf(path, 0))]);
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
  await transact("readwrite", (files, pieces) => {
    for (const { changed: path, kept, gone, bytes } of changes) {
      pieces.delete(piecesOf(path, kept));
      if (gone) {
        files.delete(path);
      } else {
        files.put(Date.now(), path);
        pieces.put({ at: kept, bytes }, [path, kept]);
      }
    }
  });
}
