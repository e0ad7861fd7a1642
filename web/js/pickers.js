// Choosing a game, and choosing a player of it.

import { Api } from "./api.js";
import { field, form, select, textInput } from "./controls.js";
import { div, html } from "./dom.js";
import { acting, tell } from "./notice.js";
import { Refusal } from "./refusal.js";
import { text } from "./text/index.js";

const GAMES = ["tictactoe", "connect4", "checkers", "mnk:4,4,3", "mnk:8,8,5", "connect4:5x4"];
const OTHER = "other";
export const PLAIN_LEVEL = 3;
export const SEARCH_LEVEL = 4;

/** @typedef {{facts: GameFacts, runs: string[]}} Roster a game, and the runs that can play it */

/** The game that the server was started with, which may be the user's own. */
let home = "";

/**
 * @param {Api} api
 * @param {string} game empty for the server's
 */
export async function factsOf(api, game) {
  home ||= (await api.status()).game;
  return api.game(game || home);
}

/**
 * @param {Api} api
 * @param {string} game
 * @returns {Promise<Roster>}
 */
export async function rosterOf(api, game) {
  const [facts, runs] = await Promise.all([factsOf(api, game), api.runs()]);
  const hasModel = (/** @type {ListedRun} */ run) => run.files.includes("model.safetensors");
  const able = runs.filter((run) => run.game === facts.game && hasModel(run));
  return { facts, runs: able.map((run) => run.name) };
}

/**
 * The game that an address names, or else the `remembered` one. If that is no game here, as another
 * server's own is not, the view opens without it. A wrong address is told of.
 * @param {URLSearchParams} query
 * @param {string} remembered
 * @param {AbortSignal} signal
 */
export async function gameIn(query, remembered, signal) {
  const named = query.get("game");
  if (!named && (!remembered || [home, ...GAMES].includes(remembered))) return remembered;
  try {
    return (await new Api(signal).game(named ?? remembered)).game;
  } catch (error) {
    if (!(error instanceof Refusal && error.kind === "input")) throw error;
    if (named) tell(error);
    return "";
  }
}

/**
 * The player that an address names.
 * @param {URLSearchParams} query
 * @returns {Player | undefined}
 */
export function playerIn(query) {
  const [name, run, level] = ["name", "run", "level"].map((key) => query.get(key) ?? undefined);
  if (name || run || level) return { name, run, level: level ? Number(level) : undefined };
}

/**
 * The wanted player. If it cannot play this game, that is told, and the best at hand takes its place.
 * @param {Roster} roster
 * @param {Player} wanted
 * @returns {Player}
 */
export function fitting({ facts, runs }, { name, run, level = PLAIN_LEVEL }) {
  const isLevel = [1, 2, 3, 4, 5].includes(level);
  if (run && !runs.includes(run)) tell(new Refusal("noRun", run));
  else if (name && !facts.players.includes(name)) tell(new Refusal("noPlayer", name));
  else if (!isLevel) tell(new Refusal("noLevel"));
  if (!isLevel) level = PLAIN_LEVEL;
  if (run && runs.includes(run)) return { run, level };
  if (name && name !== "trained" && facts.players.includes(name)) return { name };
  if (facts.players.includes("trained")) return { name: "trained", level };
  return facts.game === home && runs.length ? { run: runs[0], level } : { name: "mcts" };
}

/** @param {string} game */
export function gameName(game) {
  const [family, size = ""] = game.split(":");
  const [columns, rows, line] = size.split(/[,x]/);
  if (family === "mnk") return text.inARow(columns, rows, line);
  if (!Object.hasOwn(text.games, family)) return game;
  const name = /** @type {Record<string, string>} */ (text.games)[family];
  return size ? `${name} ${columns}×${rows}` : name;
}

/** @param {Player} player */
export const playerName = ({ name = "", run }) =>
  run ?? /** @type {Record<string, string>} */ (text.players)[name];

/**
 * The board that a game picker shows as typed, which the user may not have confirmed.
 * @param {HTMLElement} holder
 */
export const typedGame = (holder) =>
  /** @type {HTMLInputElement | null} */ (
    holder.querySelector("form:not([hidden]) input")
  )?.value.trim();

/**
 * @param {string} chosen
 * @param {(game: string) => unknown} onChoose
 */
export function gamePicker(chosen, onChoose) {
  const typed = textInput("mnk:5,5,4");
  const use = html("button", {}, text.use);
  const other = form(
    acting(() => onChoose(typed.value.trim() || chosen)),
    "with-button",
    field(text.otherBoardHelp, typed),
    use,
  );
  other.hidden = true;
  /** @type {[string, string][]} */
  const options = [...new Set([home, ...GAMES, chosen])].map((game) => [game, gameName(game)]);
  const list = select([...options, [OTHER, text.otherBoard]], chosen, (game) => {
    other.hidden = game !== OTHER;
    if (game !== OTHER) acting(onChoose)(game);
  });
  return div("stack", field(text.game, list), other);
}

/**
 * @param {object} options
 * @param {string} options.label
 * @param {Roster} options.roster
 * @param {Player} options.chosen
 * @param {(player: Player) => unknown} options.onChoose
 * @param {(name: string) => boolean} [options.offers] which of `you` and the game's players to list
 * @param {boolean} [options.careful] whether to leave out the levels that make random moves
 */
export function playerPicker({ label, roster, chosen, onChoose, offers, careful }) {
  const names = ["you", ...roster.facts.players].filter(offers ?? ((name) => name !== "you"));
  /** @type {Player[]} */
  const players = [...names.map((name) => ({ name })), ...roster.runs.map((run) => ({ run }))];
  const isChosen = (/** @type {Player} */ { name, run }) =>
    name === chosen.name && run === chosen.run;

  const changed = acting(() => {
    const player = players[Number(who.value)];
    levelField.hidden = !player.run && player.name !== "trained";
    return onChoose(levelField.hidden ? player : { ...player, level: Number(level.value) });
  });
  const who = select(
    players.map((player, index) => [String(index), playerName(player)]),
    String(players.findIndex(isChosen)),
    changed,
  );
  const [levels, lowest] = careful ? [text.searches, PLAIN_LEVEL] : [text.levels, 1];
  const level = select(
    levels.map((name, index) => [String(lowest + index), name]),
    String(chosen.level ?? PLAIN_LEVEL),
    changed,
  );
  const levelField = field(careful ? text.search : text.level, level);
  levelField.hidden = !chosen.level;
  return div("pair", field(label, who), levelField);
}

/**
 * Redraws some controls, and keeps the keyboard's place among them.
 * @param {HTMLElement} holder
 * @param {...HTMLElement} controls
 */
export function redraw(holder, ...controls) {
  const lists = () => [...holder.querySelectorAll("select")];
  const place = lists().findIndex((list) => list === document.activeElement);
  holder.replaceChildren(...controls);
  lists()[place]?.focus();
}
