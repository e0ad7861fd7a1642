// One instance of the WebAssembly build. `web/wasm/src/lib.rs` is the other side of these messages.

/**
 * A file that keeps its first `kept` bytes and goes on with `bytes`, or is `gone`.
 * @typedef {{changed: string, kept: number, gone: boolean, bytes: Uint8Array}} Change
 * @typedef {{answer: any, bytes: Uint8Array<ArrayBuffer>}} Reply
 * @typedef {{memory: WebAssembly.Memory, inbox(length: number): number, deliver(length: number): void}} Exports
 */

/** The built-in models, which are fetched only when they are wanted. */
export const MODELS = ["tictactoe", "connect4", "checkers"].map(
  (game) => `models/${game}.safetensors`,
);

export class Engine {
  /** @type {Exports | undefined} */
  #exports;
  /** @type {Change[]} */
  #changes = [];
  /** @type {Reply} */
  #reply = { answer: {}, bytes: new Uint8Array() };

  /**
   * @param {WebAssembly.Module} module
   * @param {(changes: Change[]) => unknown} onChanges hears of changes that belong together
   */
  static async start(module, onChanges = () => {}) {
    const engine = new Engine();
    const host = {
      now: () => performance.timeOrigin + performance.now(),
      /** @type {(json: number, jsonLength: number, bytes: number, length: number) => void} */
      send(json, jsonLength, bytes, length) {
        const answer = JSON.parse(new TextDecoder().decode(engine.#view(json, jsonLength)));
        const copy = engine.#view(bytes, length).slice();
        if (answer.changed) engine.#changes.push({ ...answer, bytes: copy });
        else if (answer.commit) onChanges(engine.#changes.splice(0));
        else engine.#reply = { answer, bytes: copy };
      },
    };
    const { exports } = await WebAssembly.instantiate(module, { host });
    engine.#exports = /** @type {Exports} */ (/** @type {unknown} */ (exports));
    return engine;
  }

  get #door() {
    return /** @type {Exports} */ (this.#exports);
  }

  /** @type {(address: number, length: number) => Uint8Array} */
  #view = (address, length) => new Uint8Array(this.#door.memory.buffer, address >>> 0, length);

  /**
   * @param {object} message
   * @param {Uint8Array} bytes
   */
  tell(message, bytes = new Uint8Array()) {
    const json = new TextEncoder().encode(JSON.stringify(message));
    const length = json.length + bytes.length;
    const inbox = this.#view(this.#door.inbox(length), length);
    inbox.set(json);
    inbox.set(bytes, json.length);
    this.#door.deliver(json.length);
    return this.#reply;
  }

  /**
   * Tells a message that may need files, and tells it again until it has had those that it wants.
   * @param {object} message
   * @param {Uint8Array | undefined} bytes
   * @param {{all: [string, number][], read: (path: string) => Promise<Uint8Array>, wanted?: string[]}} files
   */
  async ask(message, bytes, { all, read, wanted = [] }) {
    /** @type {Map<string, Uint8Array>} */
    const loaded = new Map();
    for (;;) {
      await Promise.all(
        [...new Set(wanted)].map(async (path) => loaded.set(path, await read(path))),
      );
      this.tell({ mount: [...MODELS.map((path) => [path, 0]), ...all] });
      loaded.forEach((contents, path) => this.tell({ load: path }, contents));
      const reply = this.tell(message, bytes);
      if (!reply.answer.wanted) return reply;
      wanted = reply.answer.wanted;
    }
  }
}
