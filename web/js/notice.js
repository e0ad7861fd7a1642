// The one place where failures are told.

import { Refusal } from "./api.js";
import { button } from "./controls.js";
import { div, fill, html } from "./dom.js";
import { text } from "./text/index.js";

const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));

export const dismiss = () => fill(notice);

/**
 * @param {Refusal} refusal
 * @param {Child} remedy
 */
export function tell({ kind, message }, remedy = null) {
  const headings = /** @type {Record<string, string>} */ (text.refusal);
  const words = html(
    "p",
    {},
    html("strong", {}, headings[kind] ?? headings.failure),
    message && html("span", { lang: "en" }, message),
  );
  fill(notice, div("notice", words, div("row", remedy, button(text.dismiss, dismiss))));
}

/**
 * Does some work, and tells of its failure. After one that may pass, it offers to try again.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    if (!(error instanceof Refusal)) throw error;
    const mayPass = ["offline", "busy"].includes(error.kind);
    tell(error, mayPass && button(text.retry, acting(work), "primary"));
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
