// What Play remembers: for each game, the players, their score and the game in progress.

import { Memory } from "../memory.js";

/** @typedef {ReturnType<typeof newMatch>} Sitting */

const newMatch = () => ({
  /** @type {Player[]} the player, who may be the user, and the opponent; `{}` is the best at hand */
  players: [{ name: "you" }, {}],
  begins: "toss",
  /** Which of `players` has the first side; `null` until a game has begun. */
  first: /** @type {number | null} */ (null),
  start: "start",
  /** @type {string[]} */
  moves: [],
  /** @type {Side[]} who made each of them, since a side may move twice running */
  movers: [],
  /** @type {string[]} the moves of a game that beats the opponent, for the user to follow */
  lesson: [],
  /** @type {("wins" | "draws" | "losses")[]} of the earlier games, for the player */
  results: [],
  isPaused: false,
});

export const memory = new Memory("play", {
  game: "",
  matches: /** @type {Record<string, Sitting>} */ ({}),
});

/** @param {string} game */
export const matchOf = (game) => (memory.value.matches[game] ??= newMatch());

export const isUser = (/** @type {Player} */ player) => player.name === "you";

/** @type {(match: Sitting, side: number) => Player} */
export const playerOf = (match, side) => match.players[side ^ (match.first ?? 0)];

/** @param {Sitting} match */
export const myLastPly = (match) =>
  match.moves.findLastIndex((_, ply) => isUser(playerOf(match, match.movers[ply])));

/**
 * @param {Sitting} match
 * @param {Board | undefined} board
 * @returns {Sitting["results"]}
 */
export function resultOf(match, board) {
  if (!board || board.status === "open") return [];
  return [board.winner === null ? "draws" : board.winner === match.first ? "wins" : "losses"];
}

/**
 * The next move of the lesson, while the game has kept to it.
 * @param {Sitting} match
 */
export const taught = ({ moves, lesson }) =>
  moves.every((move, ply) => move === lesson[ply]) ? lesson[moves.length] : undefined;
