import { Engine } from "../engine/engine.js";

/** Each address is written out, so that a bundler finds the file. @type {Record<string, () => URL>} */
const FILES = {
  wasm: () => new URL("../engine/afterstate.wasm", import.meta.url),
  "models/tictactoe.safetensors": () =>
    new URL("../engine/models/tictactoe.safetensors", import.meta.url),
  "models/connect4.safetensors": () =>
    new URL("../engine/models/connect4.safetensors", import.meta.url),
  "models/checkers.safetensors": () =>
    new URL("../engine/models/checkers.safetensors", import.meta.url),
};

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/**
 * @param {string} name
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
async function read(name) {
  const address = FILES[name]();
  // Node fetches no files. This is no import, which a bundler for browsers would refuse.
  const files = /** @type {any} */ (globalThis).process?.getBuiltinModule?.("fs/promises");
  if (files && address.protocol === "file:") return files.readFile(address);
  const response = await fetch(address);
  if (!response.ok) throw new Error(`cannot load ${address}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** @param {import("../engine/engine.js").Reply} reply */
function answerOf({ answer }) {
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** @type {typeof import("./types.d.ts").load} */
export async function load({ game, search = "", model } = {}) {
  if (model !== undefined && !(model instanceof ArrayBuffer || model instanceof Uint8Array)) {
    throw new TypeError("`model` is the bytes of a model file, as a Uint8Array or an ArrayBuffer");
  }
  compiled ??= read("wasm").then((bytes) => WebAssembly.compile(bytes));
  compiled.catch(() => (compiled = undefined));
  const engine = await Engine.start(await compiled);
  const order = { hire: { game, search, has_model: Boolean(model) } };
  const hired = answerOf(
    await engine.ask(order, model && new Uint8Array(model), { all: [], read }),
  );

  /** @type {(analyzes: boolean) => (position?: string, moves?: string[]) => any} */
  const asking =
    (analyzes) =>
    (position = "start", moves = []) => {
      if (![position, ...moves].every((each) => typeof each === "string")) {
        throw new TypeError("a position and its moves are strings");
      }
      return answerOf(engine.tell({ ask: { position, moves, analyzes } }));
    };
  const [board, analyze] = [asking(false), asking(true)];
  return {
    game: hired.game,
    board,
    analyze,
    moves: (position, moves) => board(position, moves).moves,
    choose(position, moves) {
      const { best } = analyze(position, moves);
      if (best === null) throw new Error("the game is over, so there is no move");
      return best;
    },
  };
}
