// Lines and areas in SVG. They are drawn at the size that they are shown, so text stays legible.

import { div, fill, html, svg } from "./dom.js";
import { compact } from "./text/index.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {string} look its classes in chart.css; an `area` is filled down to the axis
 * @property {[number, number][]} points
 *
 * @typedef {object} Plot
 * @property {Series[]} series
 * @property {string} across what the horizontal axis counts
 * @property {(value: number) => string} format for the vertical axis
 * @property {[number, number]} [range] from zero to the highest value, if left out
 * @property {boolean} [mayBeLogarithmic] whether an axis of counts is so, if they span a wide ratio
 * @property {{x: number, y: number, text: string}[]} [flags]
 */

const HEIGHT = 210;
const NARROWEST_RATIO = 20;
const WIDEST_RATIO = 4000;
const MARGIN = { left: 46, right: 16, top: 12, bottom: 40 };

/**
 * A round step of at least 1 that covers a span in at most `count` steps.
 * @param {number} span
 * @param {number} count
 */
function roundStep(span, count) {
  const least = Math.max(1, span / count);
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @type {(from: number, to: number, step: number) => number[]} */
const ticks = (from, to, step) =>
  Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => from + index * step);

/** @type {(series: Series[], axis: 0 | 1) => number} */
const highest = (series, axis) =>
  series.flatMap(({ points }) => points).reduce((top, point) => Math.max(top, point[axis]), 1);

/**
 * An axis: its marks, and the share of its length at which a value lies.
 * @typedef {{marks: number[], place: (value: number) => number}} Axis
 * @type {(low: number, high: number, step: number) => Axis}
 */
const linear = (low, high, step) => ({
  marks: ticks(low, high, step),
  place: (value) => (value - low) / (high - low),
});

/**
 * For counts that span a wide ratio, where a linear axis would hide the early climb and the last few
 * mistakes. Zero lies at its end.
 * @param {Series[]} series
 * @param {0 | 1} axis
 * @param {number} mostMarks
 * @returns {Axis | undefined}
 */
function logarithmic(series, axis, mostMarks) {
  const values = series.flatMap(({ points }) => points.map((point) => point[axis]));
  const high = highest(series, axis);
  const low = Math.max(high / WIDEST_RATIO, Math.min(...values.filter((value) => value > 0)));
  if (!(high > NARROWEST_RATIO * low)) return undefined;
  const place = (/** @type {number} */ value) => Math.log1p(value / low) / Math.log1p(high / low);
  const powers = ticks(Math.ceil(Math.log10(low)), Math.log10(high), 1).map((power) => 10 ** power);
  return { marks: [0, ...powers.filter((power) => place(power) * mostMarks > 0.7)], place };
}

/** @param {Series} series */
function key({ name, look }) {
  const shape = svg("path", {
    class: look,
    d: look.includes("area") ? "M0 0h24v12H0z" : "M0 6h24",
  });
  return html("li", {}, svg("svg", { width: 24, height: 12, "aria-hidden": "true" }, shape), name);
}

export class Chart {
  #title = html("figcaption");
  #canvas = svg("svg", { role: "img", height: HEIGHT });
  #legend = html("ul", { class: "legend" });
  element = html("figure", { class: "chart" }, this.#title, div("", this.#canvas), this.#legend);
  /** @type {Plot | undefined} */
  #plot;
  /** @type {number | undefined} */
  #cursor;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const observer = new ResizeObserver(() => this.#draw());
    observer.observe(this.#canvas);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /**
   * @param {string} title
   * @param {Plot} plot
   */
  show(title, plot) {
    this.#plot = plot;
    this.#title.textContent = title;
    const ends = plot.series.flatMap(({ name, look, points }) =>
      look.includes("area") ? [] : points.slice(-1).map(([, y]) => `${name} ${plot.format(y)}`),
    );
    this.#canvas.ariaLabel = [title, ...ends].join("; ");
    fill(this.#legend, ...plot.series.filter(({ name }) => name).map(key));
    this.#draw();
  }

  /** @param {number} x */
  pointAt(x) {
    this.#cursor = x;
    this.#draw();
  }

  #draw() {
    const width = this.#canvas.clientWidth;
    if (!this.#plot || !width) return;
    const { series, across, format, range, mayBeLogarithmic, flags = [] } = this.#plot;
    const step = range ? (range[1] - range[0]) / 4 : roundStep(highest(series, 1), 4);
    const [low, high] = range ?? [0, step * Math.ceil(highest(series, 1) / step)];
    const [end, right, floor] = [highest(series, 0), width - MARGIN.right, HEIGHT - MARGIN.bottom];
    const along =
      (mayBeLogarithmic && logarithmic(series, 0, width / 40)) ||
      linear(0, end, roundStep(end, width / 80));
    const up =
      (mayBeLogarithmic && !range && logarithmic(series, 1, 10)) || linear(low, high, step);
    const x = (/** @type {number} */ value) =>
      MARGIN.left + along.place(value) * (right - MARGIN.left);
    const y = (/** @type {number} */ value) => floor - up.place(value) * (floor - MARGIN.top);

    const levels = up.marks.flatMap((value) => [
      svg("path", { class: "rule", d: `M${x(0)} ${y(value)}H${right}` }),
      svg("text", { class: "level", x: x(0) - 8, y: y(value) + 4 }, format(value)),
    ]);
    const stops = along.marks.map((value) =>
      svg("text", { x: x(value), y: floor + 17 }, compact(value)),
    );
    const shapes = series.map(({ look, points }) => {
      if (!points.length) return null;
      const line = points.map((point) => `${x(point[0])} ${y(point[1])}`).join("L");
      const base = look.includes("area") ? `V${floor}H${x(points[0][0])}z` : "";
      return svg("path", { class: look, d: `M${line}${base}` });
    });
    const flagged = flags.flatMap((flag) => [
      svg("circle", { class: "flag", cx: x(flag.x), cy: y(flag.y), r: 4 }),
      svg(
        "text",
        { class: "flag", x: x(flag.x), y: y(flag.y) + (flag.y > 0 ? 18 : -9) },
        flag.text,
      ),
    ]);
    const cursor =
      this.#cursor !== undefined &&
      svg("path", {
        class: "cursor",
        d: `M${x(Math.min(end, this.#cursor))} ${MARGIN.top}V${floor}`,
      });
    const name = svg("text", { x: (MARGIN.left + right) / 2, y: HEIGHT - 4 }, across);
    fill(this.#canvas, ...levels, ...stops, ...shapes, ...flagged, cursor, name);
  }
}
