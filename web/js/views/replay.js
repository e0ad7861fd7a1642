// One recorded game: its board, its moves, and a judge's notes on them.

import { addressOf } from "../address.js";
import { BoardElement, caption, sideName } from "../board.js";
import { Chart } from "../chart.js";
import { button, card, linkButton, statusLine } from "../controls.js";
import { div, fill, html } from "../dom.js";
import { lineOfMoves, moveList } from "../move-list.js";
import { Stepper } from "../stepper.js";
import { signed, text } from "../text/index.js";

export class Replay {
  #board = new BoardElement();
  #status = statusLine();
  #stepper = new Stepper(text.move, (ply) => this.#draw(ply));
  #next = button(text.review.nextBlunder, () => this.#goToBlunder());
  #playOn = linkButton(text.playFromHere, "");
  summary = html("div", { class: "remark", role: "status" });
  /** @type {(Note | undefined)[]} for each move */
  #notes = [];

  /**
   * @param {{game: string, moves: string[], boards: Board[]}} record it has one more board than moves
   * @param {number} ply
   * @param {(ply: number) => unknown} onPly
   * @param {AbortSignal} signal
   */
  constructor(record, ply, onPly, signal) {
    this.record = record;
    this.onPly = onPly;
    this.chart = new Chart(signal);
    this.chart.element.hidden = this.#next.hidden = true;
    this.buttons = record.moves.map((move, index) =>
      button(move, () => this.#reveal(index + 1), "link"),
    );
    this.list = moveList(
      this.buttons,
      record.boards.map(({ turn }) => turn),
    );
    const actions = div("row centred", this.#next, this.#playOn);
    this.stage = [
      this.#board.element,
      this.#status,
      this.#stepper.element,
      actions,
      this.chart.element,
    ];
    this.side = card(text.moves, this.summary, this.list);
    this.#stepper.last = record.moves.length;
    this.#stepper.go(ply);
  }

  /** @param {Note[]} notes of the moves that the judge could judge */
  annotate(notes) {
    const { moves, boards } = this.record;
    notes.forEach((note) => (this.#notes[note.index] = note));
    const pointOf = (/** @type {Note} */ { index, score }) => ({
      x: index + 1,
      y: boards[index].turn ? -score : score,
    });
    const blunders = notes.filter(({ blunder }) => blunder);
    for (const { index } of blunders) {
      this.buttons[index].append("??");
      this.buttons[index].classList.add("blunder");
    }
    const unjudged = moves.length - notes.length;
    fill(
      this.summary,
      text.review.blunders(blunders.length),
      unjudged > 0 && text.review.unjudged(unjudged),
    );
    [this.chart.element.hidden, this.#next.hidden] = [!notes.length, !blunders.length];
    this.chart.show(text.review.chart(sideName(boards[0], 0)), {
      series: [
        { name: "", look: "line line-0", points: notes.map(pointOf).map(({ x, y }) => [x, y]) },
      ],
      across: text.review.plies,
      range: [-1, 1],
      format: signed,
      flags: blunders.map((note) => ({ ...pointOf(note), text: "??" })),
    });
    this.#draw(this.#stepper.step);
  }

  #goToBlunder() {
    const plies = this.#notes.flatMap((note, index) => (note?.blunder ? [index + 1] : []));
    this.#stepper.go(plies.find((ply) => ply > this.#stepper.step) ?? plies[0]);
  }

  /**
   * On a phone the list lies below the board.
   * @param {number} ply
   */
  #reveal(ply) {
    this.#stepper.go(ply);
    this.#status.scrollIntoView({ block: "nearest" });
    this.#board.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} ply */
  #draw(ply) {
    const { game, moves, boards } = this.record;
    const [board, note] = [boards[ply], this.#notes[ply - 1]];
    let words = ply ? moves[ply - 1] : caption(board);
    if (note?.blunder)
      words = text.review.blunder(note.move, note.better, signed(note.better_score));
    else if (note) words = text.review.scored(note.move, signed(note.score));
    const line = note?.blunder && note.line && html("small", {}, lineOfMoves(note.line));
    fill(this.#status, words, line);
    const better = note?.blunder
      ? boards[ply - 1].moves.find(({ move }) => move === note.better)
      : undefined;
    this.#board.show(board, {
      advice: better && { path: better.path, label: { text: "★", value: 1, chosen: true } },
    });
    this.chart.pointAt(ply);
    this.#playOn.href = addressOf("play", { game, position: board.position });
    this.#playOn.hidden = board.status !== "open";
    this.buttons.forEach((one, index) => (one.ariaCurrent = String(index === ply - 1)));
    this.list.scrollTop =
      (this.buttons[ply - 1]?.parentElement?.offsetTop ?? 0) - this.list.clientHeight / 2;
    this.onPly(ply);
  }
}
