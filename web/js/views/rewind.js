// A board with the scores that a run's network gave at each moment of its training.

import { latest } from "../api.js";
import { BoardElement, caption } from "../board.js";
import { button, card, remark } from "../controls.js";
import { div, html } from "../dom.js";
import { Memory } from "../memory.js";
import { acting, attempt } from "../notice.js";
import { labelsOf } from "../overlay.js";
import { Stepper } from "../stepper.js";
import { text } from "../text/index.js";

/** The step is `null` while the slider follows the run. */
const memory = new Memory(
  "rewind",
  {
    run: "",
    moves: /** @type {string[]} */ ([]),
    step: /** @type {number | null} */ (null),
  },
  "tab",
);

export class Rewind {
  #board = new BoardElement();
  #when = html("p", { class: "when" });
  #caption = div("remark");
  #stepper = new Stepper(text.learn.moment, () => attempt(() => this.#draw(), this.#caption));
  /** @type {string[]} */
  #moves = [];
  /** @type {Run | undefined} */
  #run;
  /** @type {Truth | undefined} of the position on show */
  #truth;
  #drawings = 0;

  /**
   * @param {AbortSignal} signal
   * @param {(games: number) => unknown} onMoment
   */
  constructor(signal, onMoment) {
    this.fresh = latest(signal);
    this.onMoment = onMoment;
    const undo = button(text.undo, () => this.#goTo(this.#moves.slice(0, -1)));
    const restart = button(text.restart, () => this.#goTo([]));
    const controls = div(
      "stack",
      div("", this.#when, this.#caption),
      this.#stepper.element,
      remark(text.learn.rewindHelp),
      div("row", undo, restart),
    );
    this.element = card(text.learn.rewind, div("halves", this.#board.element, controls));
  }

  /**
   * It follows a run as it grows, unless the user has gone back.
   * @param {Run} run
   */
  update(run) {
    // On a slow machine, a new moment must not cut short the drawing of the one before.
    if (this.#drawings && run.state === "training") return;
    const isNew = run.moments.at(-1) !== this.#run?.moments.at(-1);
    const isFollowing = this.#stepper.step === this.#stepper.last;
    const place = !this.#run && memory.value.run === run.name ? memory.value : undefined;
    this.#run = run;
    this.element.hidden = !run.moments.length;
    this.#stepper.last = Math.max(0, run.moments.length - 1);
    this.#moves = place?.moves ?? this.#moves;
    if (run.moments.length && isNew && isFollowing) this.#stepper.go(place?.step ?? Infinity);
  }

  #goTo = acting((/** @type {string[]} */ moves) => {
    [this.#moves, this.#truth] = [moves, undefined];
    return attempt(() => this.#draw(), this.#caption);
  });

  async #draw() {
    this.#drawings++;
    await this.#ask().finally(() => this.#drawings--);
  }

  async #ask() {
    if (!this.#run) return;
    const [api, { name, game, moments, curve }] = [this.fresh(), this.#run];
    const [moment, moves] = [moments[this.#stepper.step], this.#moves];
    const { step, last } = this.#stepper;
    memory.save({ run: name, moves, step: step < last ? step : null });
    this.onMoment(moment);
    // Only a game that was walked whole is sure to be solved at once.
    const isSmall = curve.some(({ unbeatable }) => unbeatable !== null);
    const [board, analysis, truth] = await Promise.all([
      api.board({ game, moves }),
      api.analyze({ game, moves, player: { run: name, moment } }),
      isSmall ? (this.#truth ?? api.solve({ game, moves })) : undefined,
    ]);
    this.#truth = truth;
    const onMove = (/** @type {string} */ move) => this.#goTo([...moves, move]);
    this.#board.show(board, { labels: labelsOf(analysis, truth), onMove });
    this.#when.textContent = text.learn.after(moment);
    const { mistakes = null, positions = null } = curve.find(({ games }) => games === moment) ?? {};
    const count = mistakes === null ? "" : ` · ${text.runs.mistakes(mistakes, positions)}`;
    this.#caption.textContent = caption(board) + count;
  }
}
