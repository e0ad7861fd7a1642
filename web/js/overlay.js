// What is drawn over a board: each move's score, and an arrow for a move that travels.

import { classes, div, html, styled, svg } from "./dom.js";
import { percent, signed, text } from "./text/index.js";

/** @typedef {{x: number, y: number}} Spot in cells from the top left */

/** @param {MoveScore} scored */
export function scoreText({ score, at_most, probability }) {
  if (score !== null) return (at_most ? "≤" : "") + signed(score);
  return probability === undefined ? "?" : percent(probability, 0);
}

/**
 * @param {Analysis} analysis
 * @param {Truth} [truth]
 * @returns {Map<string, Label>}
 */
export function labelsOf({ moves, best }, truth) {
  return new Map(
    moves.map((scored, index) => [
      scored.move,
      {
        text: scoreText(scored),
        // A bound says little of how good a move is.
        value: scored.at_most
          ? 0
          : Math.max(-1, Math.min(1, scored.score ?? scored.probability ?? 0)),
        rank: scored.move === best ? Infinity : (scored.score ?? scored.probability ?? -9),
        isBound: scored.at_most,
        chosen: scored.move === best,
        truth: truth?.moves[index]?.outcome,
      },
    ]),
  );
}

/**
 * @param {Spot} from
 * @param {Spot} to
 * @param {number} share
 */
const between = (from, to, share) => ({
  x: from.x + share * (to.x - from.x),
  y: from.y + share * (to.y - from.y),
});

/**
 * @param {Spot[]} spots
 * @param {Label} label
 */
function arrow(spots, { chosen }) {
  const [from, end] = spots.slice(-2);
  // It stops short, so that two arrows to one square stay apart.
  const to = between(end, from, 0.26 / Math.hypot(end.x - from.x, end.y - from.y));
  const points = [...spots.slice(0, -1), to].map(({ x, y }) => `${x},${y}`).join(" ");
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg(
    "g",
    { class: classes("arrow", chosen && "chosen") },
    svg("polyline", { points }),
    svg("path", {
      d: "M.16 0L-.14 .17V-.17z",
      transform: `translate(${to.x} ${to.y}) rotate(${angle})`,
    }),
  );
}

/**
 * @param {Spot[]} spots
 * @param {Label} label
 */
function chip(spots, label) {
  const [to, from = to] = spots.toReversed();
  const { x, y } = between(from, to, 0.5);
  // Two moves from one square lie side by side, so one is set higher than the other.
  const lift = 0.13 * Math.sign(to.x - from.x) * Math.sign(to.y - from.y);
  const tint = label.value < 0 ? "bad" : "good";
  const look = classes(
    "chip",
    tint,
    label.chosen && "chosen",
    label.isBound && "bound",
    from !== to && "travelling",
  );
  const truth = label.truth && html("small", {}, text.outcomes[label.truth]);
  return styled(div(look, label.text, truth), { x, y: y + lift, strength: Math.abs(label.value) });
}

/**
 * @param {Picture} picture
 * @param {{spots: Spot[], label: Label}[]} moves
 */
export function overlay({ columns, rows }, moves) {
  const travelling = moves.filter(({ spots }) => spots.length > 1);
  const arrows = travelling.map(({ spots, label }) => arrow(spots, label));
  const chips = moves.map(({ spots, label }) => chip(spots, label));
  return [svg("svg", { viewBox: `0 0 ${columns} ${rows}` }, ...arrows), ...chips];
}
