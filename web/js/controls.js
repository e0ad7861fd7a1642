// Small labelled controls.

import { classes, div, html } from "./dom.js";

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [look]
 */
export const button = (label, onclick, look) =>
  html("button", { type: "button", class: look, onclick: () => onclick() }, label);

/**
 * @param {string} label
 * @param {string} href
 * @param {string} [look]
 */
export const linkButton = (label, href, look) =>
  html("a", { class: classes("button", look), href }, label);

let fields = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.id = `field-${fields++}`;
  return div("field", html("label", { for: control.id }, label), control);
}

/**
 * @param {[string, string][]} options each value with its label
 * @param {string} chosen
 * @param {(value: string) => unknown} onChoose
 */
export function select(options, chosen, onChoose) {
  return html(
    "select",
    { onchange: (event) => onChoose(event.target.value) },
    ...options.map(([value, label]) =>
      html("option", { value, selected: value === chosen }, label),
    ),
  );
}

/** @param {string} value */
export const textInput = (value) =>
  html("input", { value, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });

/**
 * @param {() => unknown} onSubmit
 * @param {string} look
 * @param {...Child} children
 */
export function form(onSubmit, look, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    onSubmit();
  };
  return html("form", { class: look, onsubmit }, ...children);
}

/**
 * @param {string | null} title
 * @param {...Child} children
 */
export const card = (title, ...children) =>
  html("section", { class: "card" }, title && html("h2", {}, title), ...children);

/** @param {...Child} children */
export const remark = (...children) => html("p", { class: "remark" }, ...children);

/** A line that screen readers speak when it changes. */
export const statusLine = () => html("div", { class: "status", role: "status" });

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const row = (/** @type {Child[]} */ cells) =>
    html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
  const head = html("tr", {}, ...headings.map((name) => html("th", { scope: "col" }, name)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows.map(row)));
}

/** @param {[string, string][]} figures each name with its value */
export const tally = (figures) =>
  html(
    "dl",
    { class: "tally" },
    ...figures.map(([name, value]) => div("", html("dt", {}, name), html("dd", {}, value))),
  );
