// The frame of the page: its header, and which view is shown.

import { addressOf, readAddress } from "./address.js";
import { div, fill, html, icon } from "./dom.js";
import { attempt, dismiss, tell } from "./notice.js";
import { recall, remember } from "./memory.js";
import { switchLanguage, text } from "./text/index.js";
import { learn } from "./views/learn.js";
import { play } from "./views/play.js";
import { review } from "./views/review.js";
import { runs } from "./views/runs.js";
import { think } from "./views/think.js";

const VIEWS = { play, think, learn, runs, review };
const NAMES = /** @type {(keyof typeof VIEWS)[]} */ (Object.keys(VIEWS));

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let shown = new AbortController();

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  remember("theme", root.dataset.theme);
}

/** @param {keyof typeof VIEWS} current */
function drawHeader(current) {
  const focused = header.querySelector(":focus")?.id;
  const links = NAMES.map((name) =>
    html(
      "a",
      { id: `to-${name}`, href: addressOf(name), "aria-current": name === current && "page" },
      text.views[name].tab,
    ),
  );
  const translate = () => {
    switchLanguage();
    show();
  };
  const { code, name } = text.otherLanguage;
  fill(
    header,
    div("brand", html("img", { src: "icon.svg", alt: "" }), "afterstate"),
    html("nav", {}, ...links),
    div(
      "row",
      html("button", { id: "language", class: "quiet", lang: code, onclick: translate }, name),
      html(
        "button",
        { class: "quiet square", "aria-label": text.theme, onclick: switchTheme },
        icon("theme"),
      ),
    ),
  );
  if (focused) document.getElementById(focused)?.focus();
}

function show() {
  const { view, query } = readAddress();
  const name = NAMES.find((name) => name === view) ?? "play";
  shown.abort();
  shown = new AbortController();
  dismiss();
  drawHeader(name);

  const { title, lead } = text.views[name];
  const [root, { signal }] = [div(`view ${name}`), shown];
  document.title = `${title} · afterstate`;
  fill(main, div("heading", html("h1", {}, title), html("p", {}, lead)), root);
  attempt(() => VIEWS[name](root, query, signal), root);
}

document.documentElement.dataset.theme = recall("theme");
addEventListener("popstate", show);
// A training in the browser may fail while any view is shown.
addEventListener("refusal", (event) => tell(/** @type {CustomEvent} */ (event).detail));
show();
