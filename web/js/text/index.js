// The page's words and numbers, in the browser's language until the user chooses the other.

import { recall, remember } from "../memory.js";
import { en } from "./en.js";
import { zh } from "./zh.js";

const known = [recall("language"), ...navigator.languages];
export let text = known.find((code) => /^(en|zh)\b/.test(code))?.startsWith("zh") ? zh : en;
document.documentElement.lang = text.code;

export function switchLanguage() {
  text = text === en ? zh : en;
  document.documentElement.lang = text.code;
  remember("language", text.code);
}

/** @param {number} count */
export const grouped = (count) => count.toLocaleString(text.code, { maximumFractionDigits: 1 });

/** @param {number} count */
export const compact = (count) =>
  count.toLocaleString(text.code, { notation: "compact", maximumFractionDigits: 1 });

/**
 * @param {number} share
 * @param {number} digits
 */
export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

/** @param {number} score */
export function signed(score) {
  const size = Math.abs(score).toFixed(2);
  return Number(size) ? (score < 0 ? "−" : "+") + size : size;
}
