// A file of recorded games: step through one, with a player's score for each move.

import { Api, Refusal, latest } from "../api.js";
import { BoardElement, caption, sideName } from "../board.js";
import { Chart } from "../chart.js";
import { button, card, field, remark, select, statusLine } from "../controls.js";
import { div, fill, html } from "../dom.js";
import { acting } from "../notice.js";
import * as pick from "../pickers.js";
import { Stepper } from "../stepper.js";
import { signed, text } from "../text/index.js";

/** Kept while another view is shown. */
const file = {
  name: "",
  game: "",
  /** @type {GameRecord[]} */
  records: [],
  chosen: 0,
  /** @type {Player} */
  judge: { name: "trained", level: pick.SEARCH_LEVEL },
};

/**
 * @param {GameRecord} record
 * @param {number} index
 */
function titleOf({ tags }, index) {
  const values = (/** @type {RegExp} */ names) =>
    tags.filter(([name, value]) => names.test(name) && value).map(([, value]) => value);
  const players = values(/^(black|white|first|second)$/i).join(" – ");
  return `${index + 1}. ${players || values(/^event$/i).join(" ")}`;
}

/** @param {GameRecord} record */
function tagList({ tags }) {
  const filled = tags.filter(([, value]) => value);
  const items = filled.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
  return html("dl", { class: "tags" }, ...items);
}

class Replay {
  #board = new BoardElement();
  #status = statusLine();
  #summary = html("p", { class: "remark", role: "status" }, text.review.judging);
  #stepper = new Stepper(text.move, (ply) => this.#draw(ply));
  /** @type {Note[]} */
  #notes = [];

  /**
   * @param {string[]} moves
   * @param {Board[]} boards one more than the moves
   * @param {AbortSignal} signal
   */
  constructor(moves, boards, signal) {
    this.moves = moves;
    this.boards = boards;
    this.chart = new Chart(signal);
    this.chart.element.hidden = true;
    this.buttons = moves.map((move, ply) => button(move, () => this.#stepper.go(ply + 1), "link"));
    const items = this.buttons.map((one) => html("li", {}, one));
    this.list = html("ol", { class: "move-list" }, ...items);
    this.stage = [this.#board.element, this.#status, this.#stepper.element, this.chart.element];
    this.side = card(text.moves, this.#summary, this.list);
    this.#stepper.last = moves.length;
    this.#draw(0);
  }

  /** @param {Note[]} notes */
  annotate(notes) {
    this.#notes = notes;
    /** @type {[number, number][]} */
    const points = notes.map(({ score }, ply) => [ply + 1, this.boards[ply].turn ? -score : score]);
    const flags = notes.flatMap(({ blunder }, ply) => {
      if (!blunder) return [];
      this.buttons[ply].append("??");
      this.buttons[ply].classList.add("blunder");
      return [{ x: ply + 1, y: points[ply][1], text: "??" }];
    });
    this.#summary.textContent = text.review.blunders(flags.length);
    this.chart.element.hidden = !notes.length;
    this.chart.show(text.review.chart(sideName(this.boards[0], 0)), {
      series: [{ name: "", look: "line line-0", points }],
      across: text.moves,
      range: [-1, 1],
      format: signed,
      flags,
    });
    this.#draw(this.#stepper.step);
  }

  /** @param {number} ply */
  #draw(ply) {
    const [board, note] = [this.boards[ply], this.#notes[ply - 1]];
    let words = ply ? this.moves[ply - 1] : caption(board);
    if (note?.blunder)
      words = text.review.blunder(note.move, note.better, signed(note.better_score));
    else if (note) words = text.review.scored(note.move, signed(note.score));
    this.#status.textContent = words;
    this.#board.show(board);
    this.chart.pointAt(ply);
    this.buttons.forEach((one, index) => (one.ariaCurrent = String(index === ply - 1)));
    this.list.scrollTop = (this.buttons[ply - 1]?.offsetTop ?? 0) - this.list.clientHeight / 2;
  }
}

/** @param {(chosen: File) => unknown} onFile */
function fileInput(onFile) {
  const input = html("input", { type: "file", class: "unseen" });
  input.addEventListener("change", () => input.files?.[0] && onFile(input.files[0]));
  return html("label", { class: "button" }, text.review.choose, input);
}

/** @type {View} */
export async function review(root, _, signal) {
  const [api, fresh] = [new Api(signal), latest(signal)];
  const [stage, tags, moves] = [card(null), div(""), div("stack")];

  async function showRecord() {
    const [current, record] = [fresh(), file.records[file.chosen]];
    fill(tags, tagList(record));
    fill(moves);
    if (!record.moves) {
      const cause = html("p", { class: "trouble", lang: "en" }, record.error);
      return fill(stage, html("h2", {}, text.review.unreadable), cause);
    }
    const asked = { game: file.game, position: record.position, moves: record.moves };
    const replay = new Replay(record.moves, await current.replay(asked), current.signal);
    fill(stage, ...replay.stage);
    fill(moves, replay.side);
    replay.annotate(await current.review({ ...asked, player: file.judge }));
  }

  async function showFile() {
    const roster = await pick.rosterOf(api, file.game);
    file.judge = pick.fitting(roster, file.judge);
    const records = select(
      file.records.map((record, index) => [String(index), titleOf(record, index)]),
      String(file.chosen),
      acting((index) => {
        file.chosen = Number(index);
        return showRecord();
      }),
    );
    const judge = pick.playerPicker({
      label: text.review.judge,
      roster,
      chosen: file.judge,
      careful: true,
      offers: (name) => !["you", "easy", "hard"].includes(name),
      onChoose: (player) => {
        file.judge = player;
        return showRecord();
      },
    });
    const title = div("row spread", html("h2", {}, file.name), fileInput(load));
    const choices = card(null, title, field(text.review.record, records), judge, tags);
    fill(root, div("stage-and-side", stage, div("stack", choices, moves)));
    await showRecord();
  }

  const load = acting(async (/** @type {File} */ chosen) => {
    if (chosen.size > (await api.status()).file_bytes) throw new Refusal("large");
    Object.assign(file, await api.records(chosen), { name: chosen.name, chosen: 0 });
    await showFile();
  });

  /** @param {DragEvent} event */
  function onDrag(event) {
    event.preventDefault();
    root.classList.toggle("dropping", event.type === "dragover");
    const dropped = event.type === "drop" && event.dataTransfer?.files[0];
    if (dropped) load(dropped);
  }

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, onDrag, { signal });
  }
  if (file.records.length) return showFile();
  const vacant = card(text.review.drop, remark(text.review.formats), fileInput(load));
  vacant.classList.add("vacant");
  fill(root, vacant);
}
