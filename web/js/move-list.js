// A game's moves, numbered as in a book: a row for a move of each side.

import { html } from "./dom.js";
import { text } from "./text/index.js";

/**
 * @param {Child[]} moves
 * @param {Side[]} movers
 */
export function moveList(moves, movers) {
  let row = 0;
  const items = moves.map((move, ply) => {
    const beginsRow = !ply || movers[ply] <= movers[ply - 1];
    row += Number(beginsRow);
    return html("li", { class: `side-${movers[ply]}`, "data-number": beginsRow && row }, move);
  });
  return html("ol", { class: "move-list", tabindex: 0, "aria-label": text.moves }, ...items);
}

/**
 * Some moves in a row. None is broken at its hyphen.
 * @param {string[]} moves
 */
export const lineOfMoves = (moves) =>
  html(
    "span",
    { class: "line-of-moves" },
    ...moves.flatMap((move) => [html("span", {}, move), " "]),
  );
