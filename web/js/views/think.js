// A player's score for each legal move of any position, beside the solver's verdict.

import { addressOf } from "../address.js";
import { Api, latest } from "../api.js";
import { BoardElement, caption, styleOf } from "../board.js";
import {
  button,
  card,
  field,
  form,
  linkButton,
  remark,
  statusLine,
  table,
  textInput,
} from "../controls.js";
import { div, fill, html, styled } from "../dom.js";
import { Memory } from "../memory.js";
import { lineOfMoves } from "../move-list.js";
import { acting, attempt } from "../notice.js";
import { labelsOf } from "../overlay.js";
import * as pick from "../pickers.js";
import { Refusal } from "../refusal.js";
import { text } from "../text/index.js";
import { editor } from "./editor.js";

const LONGEST_TRAIL = 200;

const memory = new Memory("think", {
  game: "",
  /** @type {Record<string, Player>} for each game */
  players: {},
  /** The positions that were shown, for undoing; the one on show is last. */
  trail: ["start"],
  /** The pieces that are being set up. */
  draft: /** @type {import("./editor.js").Draft | null} */ (null),
});
const study = memory.value;

/**
 * Says that it is the position that was refused, and names the sides as the page does.
 * @param {Promise<Board>} asked
 */
const asPosition = (asked) =>
  asked.catch((error) => {
    if (error.kind !== "input") throw error;
    const colour = (/** @type {string} */ mark) => ({ X: "Red", O: "Yellow" })[mark] ?? mark;
    const hasDiscs = study.game.startsWith("connect4");
    throw new Refusal(
      "position",
      hasDiscs ? error.message.replace(/`[^`]*`|\b[XO]\b/g, colour) : error.message,
    );
  });

/**
 * @param {Map<string, Label>} labels
 * @param {string | null} unknown what stands for a verdict not yet known; `null` without a solver
 */
function scoreTable(labels, unknown) {
  const row = (/** @type {[string, Label]} */ [move, label]) => {
    const { value, truth, chosen } = label;
    const star = chosen && html("span", { role: "img", "aria-label": text.think.choice }, " ★");
    const bar = styled(div(`bar ${value < 0 ? "bad" : "good"}`), { strength: Math.abs(value) });
    const verdict = truth
      ? html("span", { class: `badge ${truth}` }, text.outcomes[truth])
      : unknown;
    const cells = [
      html("span", { class: "move" }, move, star),
      div("scored", bar, html("span", {}, label.text)),
    ];
    return unknown === null ? cells : [...cells, verdict];
  };
  const headings = [text.move, text.score, ...(unknown === null ? [] : [text.think.truth])];
  return table(headings, [...labels].sort((a, b) => (b[1].rank ?? 0) - (a[1].rank ?? 0)).map(row));
}

class Desk {
  #board = new BoardElement();
  #status = statusLine();
  #setUp = div("stack");
  #scores = div("stack");
  #typed = textInput("");
  #undo = button(
    text.undo,
    acting(() => this.#goTo(study.trail.slice(0, -1))),
  );
  #edit = button(text.think.edit, () => this.#startEditing());
  #share = button(text.think.share, () => this.#copyAddress());
  #restart = button(
    text.restart,
    acting(() => this.#goTo(["start"])),
  );
  #playOn = linkButton(text.playFromHere, "");
  #actions = div("row centred", this.#undo, this.#restart, this.#edit, this.#playOn, this.#share);
  #hasSolver = false;
  /** @type {Board | undefined} */
  #shown;
  stage = card(null);

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.api = new Api(signal);
    this.fresh = latest(signal);
    const paste = form(
      acting(() => this.#goTo([...study.trail, this.#typed.value.trim() || "start"])),
      "with-button",
      field(text.think.position, this.#typed),
      html("button", {}, text.think.show),
    );
    this.side = div(
      "stack",
      card(null, this.#setUp, paste),
      card(text.think.scores, this.#scores, remark(text.think.help)),
    );
  }

  /**
   * @param {string} game
   * @param {{position?: string, player?: Player, isStep?: boolean}} wanted
   */
  async open(game, { position, player, isStep = false }) {
    const roster = await pick.rosterOf(this.api, game);
    if (roster.facts.game !== study.game)
      Object.assign(study, { game: roster.facts.game, trail: ["start"], draft: null });
    const chosen = pick.fitting(roster, player ?? study.players[study.game] ?? {});
    // The lower levels differ only by their random moves.
    chosen.level &&= Math.max(chosen.level, pick.PLAIN_LEVEL);
    study.players[study.game] = chosen;
    this.#hasSolver = roster.facts.players.includes("perfect");
    const onChoose = (/** @type {Player} */ other) => {
      study.players[study.game] = other;
      if (this.#shown) this.#show(this.#shown, false);
    };
    pick.redraw(
      this.#setUp,
      pick.gamePicker(study.game, (other) => this.open(other, { isStep: true })),
      pick.playerPicker({ label: text.player, roster, chosen, onChoose, careful: true }),
    );
    this.#shown = undefined;
    if (position) await attempt(() => this.#goTo([position], false));
    if (!this.#shown)
      this.#show(await this.api.board({ game: study.game, position: study.trail.at(-1) }), isStep);
  }

  /** @param {string[]} trail */
  async #goTo(trail, isStep = true) {
    const board = await asPosition(this.api.board({ game: study.game, position: trail.at(-1) }));
    [study.trail, study.draft] = [trail.slice(-LONGEST_TRAIL), null];
    this.#show(board, isStep);
  }

  #play = acting(async (/** @type {string} */ move) => {
    const asked = { game: study.game, position: study.trail.at(-1), moves: [move] };
    // If the move does not get through, the board must take another.
    const { position } = await this.api.board(asked).finally(() => this.#drawBoard());
    await this.#goTo([...study.trail, position]);
  });

  /**
   * @param {Board} board
   * @param {boolean} isStep
   */
  #show(board, isStep) {
    const asked = { game: study.game, position: board.position };
    const [player, api] = [study.players[study.game], this.fresh()];
    this.#shown = board;
    memory.mark(addressOf("think", { ...asked, ...player }), isStep);
    this.#playOn.href = addressOf("play", { ...asked, ...player });
    this.#typed.value = board.position;
    fill(this.#scores);
    if (study.draft && board.picture)
      return this.#drawEditor({ ...board, picture: board.picture }, study.draft);
    this.#drawBoard();
    if (board.status !== "open") return;

    const judge = async () => {
      this.#status.textContent = caption(board);
      const analysis = await api.analyze({ ...asked, player });
      this.#status.textContent = `${caption(board)} · ${text.think.plays(analysis.best ?? "")}`;
      this.#drawScores(analysis, undefined, this.#hasSolver ? text.think.solving : null);
      if (!this.#hasSolver) return;
      const truth = await api.solve(asked).catch((error) => {
        if (!api.signal.aborted) this.#drawScores(analysis, undefined, null);
        throw error;
      });
      this.#drawScores(analysis, truth, text.think.unsolved);
    };
    attempt(judge, this.#status);
  }

  /** @param {Map<string, Label>} [labels] */
  #drawBoard(labels) {
    const board = this.#shown;
    if (!board) return;
    if (!this.stage.contains(this.#actions)) {
      const hadFocus = this.stage.contains(document.activeElement);
      fill(this.stage, this.#board.element, this.#status, this.#actions);
      if (hadFocus) this.#edit.focus();
    }
    this.#board.show(board, { onMove: this.#play, labels });
    if (!labels) this.#status.textContent = caption(board);
    this.#undo.disabled = study.trail.length === 1;
    this.#edit.hidden = styleOf(board) === "labels";
    this.#playOn.hidden = board.status !== "open";
    this.#share.textContent = text.think.share;
  }

  /**
   * @param {Analysis} analysis
   * @param {Truth | undefined} truth
   * @param {string | null} unknown
   */
  #drawScores(analysis, truth, unknown) {
    const [labels, { depth, line }] = [labelsOf(analysis, truth), analysis];
    const hasBounds = analysis.moves.some((one) => one.at_most || (depth && one.score === null));
    this.#drawBoard(labels);
    fill(
      this.#scores,
      line && html("p", {}, html("strong", {}, text.think.expects(depth ?? 0)), lineOfMoves(line)),
      scoreTable(labels, unknown),
      hasBounds && remark(text.think.bounds),
    );
  }

  #startEditing() {
    if (!this.#shown?.picture) return;
    study.draft = {
      pieces: this.#shown.picture.cells.map(({ piece }) => piece),
      turn: this.#shown.turn,
    };
    this.#show(this.#shown, false);
    this.stage.querySelector("button")?.focus();
  }

  /**
   * @param {DrawnBoard} board
   * @param {import("./editor.js").Draft} draft
   */
  #drawEditor(board, draft) {
    const mark = () => memory.mark(location.hash, false);
    const onDone = async (/** @type {number | undefined} */ turn) => {
      const { position } = await asPosition(this.api.arrange(study.game, draft.pieces, turn));
      study.draft = null;
      mark();
      await this.#goTo([...study.trail, position]);
    };
    const onCancel = acting(() => this.#goTo(study.trail, false));
    fill(this.stage, ...editor(board, draft, { onChange: mark, onDone, onCancel }));
  }

  async #copyAddress() {
    try {
      await navigator.clipboard.writeText(location.href);
      this.#share.textContent = text.think.copied;
    } catch {
      // Browsers keep the clipboard from a page that came from another machine without TLS.
      this.#share.textContent = text.think.copyYourself;
    }
  }
}

/** @type {View} */
export async function think(root, query, signal) {
  memory.revisit();
  const [desk, game] = [new Desk(signal), await pick.gameIn(query, study.game, signal)];
  const position = query.get("position") ?? (query.has("game") ? "start" : undefined);
  fill(root, div("stage-and-side", desk.stage, desk.side));
  await desk.open(game, { position, player: pick.playerIn(query) });
}
