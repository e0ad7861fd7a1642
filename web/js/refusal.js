/** A request that failed. `kind` is a word of `text.refusal`, and the message is the engine's. */
export class Refusal extends Error {
  /**
   * @param {string} kind
   * @param {string} message
   */
  constructor(kind, message = "") {
    super(message);
    this.kind = kind;
  }
}
