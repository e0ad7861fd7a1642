// A slider with buttons, for going back and forth through a game or a run.

import { div, html, icon } from "./dom.js";
import { text } from "./text/index.js";

export class Stepper {
  #slider = html("input", { type: "range", min: 0, max: 0, value: 0 });

  /**
   * @param {string} label
   * @param {(step: number) => unknown} onStep
   */
  constructor(label, onStep) {
    this.onStep = onStep;
    this.#slider.ariaLabel = label;
    this.#slider.addEventListener("input", () => onStep(this.step));
    /** @type {(name: keyof typeof text.steps, by: number) => HTMLElement} */
    const jump = (name, by) =>
      html(
        "button",
        { class: "square", "aria-label": text.steps[name], onclick: () => this.go(this.step + by) },
        icon(name),
      );
    this.element = div(
      "stepper",
      jump("first", -Infinity),
      jump("back", -1),
      this.#slider,
      jump("forward", 1),
      jump("last", Infinity),
    );
  }

  get step() {
    return this.#slider.valueAsNumber;
  }

  get last() {
    return Number(this.#slider.max);
  }

  set last(step) {
    this.#slider.max = String(step);
  }

  /** @param {number} step */
  go(step) {
    this.#slider.valueAsNumber = Math.max(0, Math.min(this.last, step));
    this.onStep(this.step);
  }
}
