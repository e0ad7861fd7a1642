// The routes. All the rules of the games are behind these.

import { Refusal } from "./refusal.js";
import { send } from "./transport.js";

/**
 * @param {string[]} path
 * @param {AbortSignal} signal
 * @param {object} [data] JSON, or a file
 * @param {"json" | "blob"} form of the answer
 */
async function call(path, signal, data, form = "json") {
  const body = data instanceof Blob ? data : data && JSON.stringify(data);
  const response = await send(data ? "POST" : "GET", path, body, signal);
  // A proxy that cannot reach the server answers with a page of its own, which is no JSON.
  const answer = await response[response.ok ? form : "json"]().catch(() => null);
  signal.throwIfAborted();
  if (!answer) throw new Refusal("offline");
  if (!response.ok) throw new Refusal(answer.kind, answer.error);
  return answer;
}

/** The routes, until `signal` is aborted. A call that is cut short never returns an answer. */
export class Api {
  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
  }

  /** @type {() => Promise<{game: string, file_bytes: number}>} */
  status = () => call(["status"], this.signal);
  /** @type {(game: string) => Promise<GameFacts>} */
  game = (game) => call(["games", game], this.signal);
  /** @type {(question: Question) => Promise<Board>} */
  board = (question) => call(["board"], this.signal, question);
  /** @type {(game: string, pieces: (Piece | null)[], turn?: number) => Promise<Board>} */
  arrange = (game, pieces, turn) => call(["arrange"], this.signal, { game, pieces, turn });
  /** @type {(question: Question) => Promise<{move: string, board: Board}>} */
  move = (question) => call(["move"], this.signal, question);
  /** @type {(question: Question) => Promise<Analysis>} */
  analyze = (question) => call(["analyze"], this.signal, question);
  /** @type {(question: Question) => Promise<Truth>} */
  solve = (question) => call(["solve"], this.signal, question);
  /** @type {(file: Blob) => Promise<{game: string, records: GameRecord[]}>} */
  records = (file) => call(["records"], this.signal, file);
  /** @type {(question: Question) => Promise<Board[]>} */
  replay = async (question) => (await call(["replay"], this.signal, question)).boards;
  /** @type {(question: Question) => Promise<{notes: Note[], pdn: string | null}>} */
  review = (question) => call(["review"], this.signal, question);
  /** @type {(question: Question) => Promise<string>} */
  record = async (question) => (await call(["record"], this.signal, question)).text;
  /** @type {(question: Question) => Promise<Grade>} */
  hunt = (question) => call(["hunt"], this.signal, question);
  /** @type {() => Promise<ListedRun[]>} */
  runs = async () => (await call(["runs"], this.signal)).runs;
  /** @type {(name: string) => Promise<Run>} */
  run = (name) => call(["runs", name], this.signal);
  /** @type {(order: object) => Promise<Run>} */
  train = (order) => call(["runs"], this.signal, order);
  /** @type {(name: string, command: "stop" | "resume") => Promise<Run>} */
  tell = (name, command) => call(["runs", name, command], this.signal, {});
  /** @type {(name: string, file: string) => Promise<Blob>} */
  file = (name, file) => call(["runs", name, "files", file], this.signal, undefined, "blob");
  /** @type {(file: File) => Promise<Run>} */
  importModel = (file) => call(["models", file.name], this.signal, file);

  /** @param {number} milliseconds */
  async wait(milliseconds) {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    this.signal.throwIfAborted();
  }
}

/**
 * For work of which only the latest counts: each call cuts short the `Api` of the call before.
 * @param {AbortSignal} signal
 */
export function latest(signal) {
  let current = new AbortController();
  return () => {
    current.abort();
    current = new AbortController();
    return new Api(AbortSignal.any([signal, current.signal]));
  };
}
