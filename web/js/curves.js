// A run's curve as the plots that charts draw.

import { compact, percent, text } from "./text/index.js";

/** @import { Plot } from "./chart.js" */

/** @type {Pick<Plot, "range" | "format">} */
const SHARES = { range: [0, 1], format: (share) => percent(share, 0) };
const COLOURS = 6;

/**
 * The share of an interval's games that had one of the first `count` results.
 * @param {Milestone} milestone
 * @param {number} count
 */
function shareOf({ results }, count) {
  const sum = (/** @type {number[]} */ counts) => counts.reduce((a, b) => a + b, 0);
  return sum(results) ? sum(results.slice(0, count)) / sum(results) : null;
}

const MEASURES = {
  mistakes: (/** @type {Milestone} */ milestone) => milestone.mistakes,
  score: (/** @type {Milestone} */ milestone) => milestone.score,
  wins: (/** @type {Milestone} */ milestone) => shareOf(milestone, 1),
};

/** @typedef {keyof typeof MEASURES} Measure */

/**
 * @param {Milestone[]} curve
 * @param {(milestone: Milestone) => number | null} measure
 * @returns {[number, number][]}
 */
const pointsOf = (curve, measure) =>
  curve.flatMap((milestone) => {
    const value = measure(milestone);
    return value === null ? [] : [[milestone.games, value]];
  });

/**
 * What these runs have measured, the most telling first.
 * @param {Run[]} runs
 */
export const measuresOf = (runs) =>
  /** @type {Measure[]} */ (Object.keys(MEASURES)).filter((name) =>
    runs.some(({ curve }) => pointsOf(curve, MEASURES[name]).length),
  );

/**
 * @param {(Run & {slot: number})[]} runs a slot gives a line its colour and its dashes
 * @param {Measure} measure
 * @returns {Plot}
 */
export function measurePlot(runs, measure) {
  const series = runs.map(({ name, curve, slot }) => ({
    name,
    look: `line line-${slot % COLOURS} dashes-${(slot + Math.floor(slot / COLOURS)) % COLOURS}`,
    points: pointsOf(curve, MEASURES[measure]),
  }));
  const axis = measure === "mistakes" ? { format: compact } : SHARES;
  return { series, across: text.gamesPlayed, mayBeLogarithmic: measure !== "wins", ...axis };
}

/**
 * Wins, draws and losses, stacked. The tallest area comes first, since the others cover it.
 * @param {Run} run
 * @returns {Plot}
 */
export function resultsPlot({ curve, by_seat }) {
  const series = /** @type {const} */ (["losses", "draws", "wins"]).map((name, index) => {
    const points = pointsOf(curve, (milestone) => shareOf(milestone, 3 - index));
    if (points.length) points.unshift([0, points[0][1]]);
    return {
      name: (by_seat ? text.learn.seatResults : text.results)[name],
      look: `area ${name}`,
      points,
    };
  });
  return { series, across: text.gamesPlayed, ...SHARES };
}
