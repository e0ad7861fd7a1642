// The one way in which a failure is told. One that halts a view takes the place of its status, and
// stays there with a way on. Any other is a notice under the tabs, which can be dismissed.

import { button } from "./controls.js";
import { div, fill, html } from "./dom.js";
import { Refusal } from "./refusal.js";
import { text } from "./text/index.js";

const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
/** The same request may succeed later. */
const PASSING = ["offline", "unloaded", "busy"];

export const dismiss = () => fill(notice);

/**
 * The engine's words, in the page's language where it has them.
 * @param {string} message
 */
export function engineSays(message) {
  const translated = text.translate(message);
  return html("span", { lang: translated ? null : "en" }, translated ?? message);
}

/**
 * @param {Refusal} refusal
 * @param {Child[]} remedies
 */
function describe({ kind, message }, remedies) {
  const headings = /** @type {Record<string, string>} */ (text.refusal);
  const heading = html("strong", {}, headings[kind] ?? headings.failure);
  return div(
    "notice",
    html("p", {}, heading, message && engineSays(message)),
    div("row", ...remedies),
  );
}

/** @type {(refusal: Refusal, remedy?: Child) => void} */
export const tell = (refusal, remedy) =>
  fill(notice, describe(refusal, [remedy, button(text.dismiss, dismiss)]));

/**
 * Does some work, and tells of its failure.
 * @param {() => unknown} work
 * @param {HTMLElement} [status] what says that the work goes on, if the view cannot do without it
 * @param {(refusal: Refusal) => Child} [otherWay]
 */
export async function attempt(work, status, otherWay) {
  try {
    await work();
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    if (!(error instanceof Refusal)) throw error;
    const again = () => {
      fill(status ?? notice);
      return attempt(work, status, otherWay);
    };
    const retry = button(text.retry, again, "primary");
    if (status) fill(status, describe(error, [otherWay?.(error), retry]));
    else tell(error, PASSING.includes(error.kind) && retry);
  }
}

/**
 * A listener for something that the user does, which makes the last notice out of date.
 * @template {unknown[]} Arguments
 * @param {(...given: Arguments) => unknown} work
 * @returns {(...given: Arguments) => Promise<void>}
 */
export function acting(work) {
  return (...given) => {
    dismiss();
    return attempt(() => work(...given));
  };
}
