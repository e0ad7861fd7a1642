// A game between the user and a player, or between two players.

import { addressOf, keepAddress } from "../address.js";
import { Api, latest } from "../api.js";
import { BoardElement, caption, pieceElement, sideName, styleOf } from "../board.js";
import { button, card, field, linkButton, remark, select, statusLine, tally } from "../controls.js";
import { classes, div, fill, html } from "../dom.js";
import { download } from "../files.js";
import { moveList } from "../move-list.js";
import { acting, attempt } from "../notice.js";
import * as pick from "../pickers.js";
import { Refusal } from "../refusal.js";
import { text } from "../text/index.js";
import { isUser, matchOf, memory, myLastPly, playerOf, resultOf, taught } from "./match.js";

/** @import { Sitting } from "./match.js" */

/** A move is not shown sooner than this, so that the eye can follow it. */
const PACE = { reply: 250, watching: 600 };

const anySeed = () => Math.floor(Math.random() * 2 ** 32);
const starred = (/** @type {string} */ move) =>
  new Map([[move, { text: "★", value: 1, chosen: true }]]);

/**
 * @param {Sitting} match
 * @param {Board} board
 */
function statusOf(match, board) {
  if (board.status === "drawn") return caption(board);
  const player = playerOf(match, board.winner ?? board.turn);
  if (board.winner !== null) {
    const winner = `${pick.playerName(player)} (${sideName(board, board.winner)})`;
    return isUser(player) ? text.play.youWin : text.hasWon(winner);
  }
  if (match.isPaused) return text.play.paused;
  if (!isUser(player)) return text.play.thinking(pick.playerName(player));
  const [last, lesson] = [match.moves.at(-1), taught(match)];
  const wasIts = last && match.movers[match.moves.length - 1] !== board.turn;
  const prompt = board.rule === "capture" ? text.play.mustCapture : text.play.yourMove;
  return [wasIts && text.play.played(last), lesson ? text.play.follow(lesson) : prompt]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Sitting} match
 * @param {Board} board
 * @param {Side} side
 */
function seat(match, board, side) {
  const player = playerOf(match, side);
  const level = player.level && text.levels[player.level - 1];
  return div(
    classes("seat", board.status === "open" && board.turn === side && "active"),
    pieceElement(styleOf(board), { side, king: false }),
    html("span", {}, pick.playerName(player), html("small", {}, level || sideName(board, side))),
  );
}

class Table {
  #board = new BoardElement();
  #seats = div("seats");
  #status = statusLine();
  #setUp = div("stack");
  #score = div("stack");
  #moves = div("stack");
  #undo = button(
    text.undo,
    acting(() => this.#takeBack()),
  );
  #hint = button(
    text.play.hint,
    acting(() => this.#showHint()),
  );
  #pause = button(
    text.play.pause,
    acting(() => this.#goOn({ isPaused: !this.#match.isPaused })),
  );
  #inspect = linkButton(text.play.inspect, "");
  /** @type {Board | undefined} */
  #shown;
  /** @type {Player} the best at hand, for hints */
  #adviser = {};

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.api = new Api(signal);
    this.fresh = latest(signal);
    const again = button(
      text.play.newGame,
      acting(() => this.#newGame()),
      "primary",
    );
    const actions = div("row centred", again, this.#undo, this.#hint, this.#pause, this.#inspect);
    this.stage = card(null, this.#seats, this.#board.element, this.#status, actions);
    const save = button(
      text.play.save,
      acting(() => this.#save()),
    );
    this.side = div(
      "stack",
      card(null, this.#setUp),
      card(null, this.#score),
      card(
        null,
        div("row spread", html("h2", {}, text.moves), save),
        this.#moves,
        remark(text.play.keys),
      ),
    );
  }

  get #match() {
    return matchOf(memory.value.game);
  }

  /**
   * @param {string} game
   * @param {URLSearchParams} query may name an opponent, and a position or a lesson to begin with
   */
  async open(game, query = new URLSearchParams()) {
    const roster = await pick.rosterOf(this.api, game);
    memory.value.game = game = roster.facts.game;
    const [match, opponent] = [this.#match, pick.playerIn(query)];
    const [position, lesson] = [query.get("position"), query.get("line")];
    if (opponent || position) match.players = [{ name: "you" }, opponent ?? match.players[1]];
    match.players = match.players.map((one, place) =>
      isUser(one) && !place ? one : pick.fitting(roster, one),
    );
    this.#adviser = pick.fitting(roster, { level: pick.SEARCH_LEVEL });
    this.#shown = undefined;
    this.#drawSetUp(roster);
    keepAddress("play");

    if (lesson)
      return this.#newGame({
        lesson: lesson.split(" "),
        first: Number(query.get("seat") === "first"),
      });
    /** @type {Board | undefined} */
    let start;
    if (position) await attempt(async () => (start = await this.api.board({ game, position })));
    if (start) return this.#newGame({ start: start.position, first: start.turn });
    return opponent || match.first === null ? this.#newGame() : this.#goOn();
  }

  /** @param {pick.Roster} roster */
  #drawSetUp(roster) {
    const match = this.#match;
    const picker = (/** @type {string} */ label, /** @type {number} */ place) =>
      pick.playerPicker({
        label,
        roster,
        chosen: match.players[place],
        offers: (name) => name !== "you" || place === 0,
        onChoose: (player) =>
          this.#goOn({ players: match.players.with(place, player), lesson: [], isPaused: false }),
      });
    // A game that has hardly begun begins again. Any other goes on.
    const onBegins = acting((/** @type {string} */ begins) => {
      const isYoung = isUser(match.players[0]) ? myLastPly(match) < 0 : !match.moves.length;
      match.begins = begins;
      return isYoung && match.start === "start" ? this.#newGame() : memory.save();
    });
    pick.redraw(
      this.#setUp,
      pick.gamePicker(memory.value.game, (game) => this.open(game)),
      picker(text.player, 0),
      picker(text.play.opponent, 1),
      field(text.play.begins, select(Object.entries(text.play.beginners), match.begins, onBegins)),
    );
  }

  /** @param {Partial<Sitting>} changes */
  #newGame(changes = {}) {
    const { begins, results } = this.#match;
    const first = Number(begins === "toss" ? Math.random() < 0.5 : begins === "opponent");
    results.push(...resultOf(this.#match, this.#shown));
    this.#shown = undefined;
    return this.#goOn({
      first,
      start: "start",
      moves: [],
      movers: [],
      lesson: [],
      isPaused: false,
      ...changes,
    });
  }

  #takeBack() {
    const match = this.#match;
    const isPaused = !isUser(match.players[0]);
    return this.#goOn({ isPaused, moves: match.moves.slice(0, isPaused ? -1 : myLastPly(match)) });
  }

  /** @param {Player} [player] */
  #question(player) {
    const { start: position, moves } = this.#match;
    return { game: memory.value.game, position, moves, player, seed: anySeed() };
  }

  async #showHint() {
    const { move } = await this.fresh().move(this.#question(this.#adviser));
    if (!this.#shown) return;
    this.#draw(this.#shown, starred(move));
    this.#status.textContent = text.play.hinted(move);
  }

  /** The names are those of the command line, so that `play --resume` can go on. */
  async #save() {
    const nameOf = (/** @type {number} */ side) => {
      const { name, run, level } = playerOf(this.#match, side);
      return (run ? `runs/${run}` : name) + (level ? `@level=${level}` : "");
    };
    const { game } = memory.value;
    const record = await this.api.record({
      ...this.#question(),
      tags: [
        ["First", nameOf(0)],
        ["Second", nameOf(1)],
      ],
    });
    download(`${game.replace(/\W/g, "-")}.${game === "checkers" ? "pdn" : "json"}`, record);
  }

  /**
   * Shows the board, and lets the players move until it is the user's turn.
   * @param {Partial<Sitting>} changes
   * @param {Player} [standIn] makes the next move, whoever's it is
   * @returns {Promise<void>}
   */
  #goOn(changes = {}, standIn) {
    const match = Object.assign(this.#match, changes);
    this.#hint.disabled = true;
    memory.save();
    const playOn = async () => {
      const api = this.fresh();
      let board = await api.board(this.#question());
      this.#draw(board);
      while (board.status === "open" && !isUser(playerOf(match, board.turn)) && !match.isPaused) {
        const answer = await this.#ask(api, standIn ?? playerOf(match, board.turn));
        [match.moves, standIn] = [[...match.moves, answer.move], undefined];
        this.#draw((board = answer.board));
      }
    };
    /** @param {Refusal} refusal */
    const otherWay = ({ kind }) =>
      kind === "unsolved" &&
      button(text.play.standIn, () => this.#goOn({}, this.#adviser), "primary");
    return attempt(playOn, this.#status, otherWay);
  }

  /**
   * @param {Api} api
   * @param {Player} player
   */
  async #ask(api, player) {
    const pace = isUser(this.#match.players[0]) ? PACE.reply : PACE.watching;
    const [answer] = await Promise.all([api.move(this.#question(player)), api.wait(pace)]).catch(
      (error) => {
        throw error.kind === "limit" && player.name === "perfect" ? new Refusal("unsolved") : error;
      },
    );
    return answer;
  }

  /**
   * @param {Board} board
   * @param {Map<string, Label>} [labels]
   */
  #draw(board, labels) {
    const match = this.#match;
    const [isPlaying, moves, lesson] = [isUser(match.players[0]), match.moves, taught(match)];
    const isMyTurn = board.status === "open" && isUser(playerOf(match, board.turn));
    const onMove = acting((/** @type {string} */ move) => this.#goOn({ moves: [...moves, move] }));
    const flipped = styleOf(board) === "checkers" && match.first === 0;
    [this.#shown, match.movers[moves.length]] = [board, board.turn];
    memory.save();
    labels ??= isMyTurn && lesson ? starred(lesson) : undefined;
    this.#board.show(board, { onMove: isMyTurn ? onMove : undefined, labels, flipped });
    this.#status.textContent = statusOf(match, board);
    fill(this.#seats, seat(match, board, 0), seat(match, board, 1));

    this.#undo.disabled = isPlaying ? myLastPly(match) < 0 : !moves.length;
    this.#hint.disabled = !isMyTurn;
    [this.#hint.hidden, this.#pause.hidden] = [!isPlaying, isPlaying];
    this.#pause.textContent = match.isPaused ? text.play.goOn : text.play.pause;
    const thinker = isPlaying ? match.players[1] : playerOf(match, board.turn);
    this.#inspect.href = addressOf("think", {
      game: memory.value.game,
      position: board.position,
      ...thinker,
    });

    const results = [...match.results, ...resultOf(match, board)];
    const count = (/** @type {string} */ kind) => results.filter((one) => one === kind).length;
    const reset = button(
      text.play.reset,
      acting(() => this.#goOn({ results: [] })),
      "link faint",
    );
    fill(
      this.#score,
      div(
        "row spread",
        html("h2", {}, isPlaying ? text.play.yourTally : text.play.tally),
        match.results.length > 0 && reset,
      ),
      tally(Object.entries(text.results).map(([kind, label]) => [label, String(count(kind))])),
    );
    const list = moveList(moves, match.movers);
    fill(this.#moves, moves.length ? list : remark(text.play.noMoves));
    list.scrollTop = list.scrollHeight;
  }
}

/** @type {View} */
export async function play(root, query, signal) {
  const table = new Table(signal);
  fill(root, div("stage-and-side", table.stage, table.side));
  await table.open(await pick.gameIn(query, memory.value.game, signal), query);
}
