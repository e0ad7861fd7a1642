// The list of runs, their curves overlaid, and the grade of one.

import { addressOf, keepAddress } from "../address.js";
import { Api, latest } from "../api.js";
import { Chart } from "../chart.js";
import { button, card, field, linkButton, remark, select, table } from "../controls.js";
import { measurePlot, measuresOf } from "../curves.js";
import { div, fill, html } from "../dom.js";
import { acting } from "../notice.js";
import { gameName } from "../pickers.js";
import { grouped, percent, text } from "../text/index.js";
import { gradeCard, verdictBadge } from "./grade.js";

const FIRST_CHARTED = 3;

/** @param {ListedRun} run */
function briefGrade({ state, grade }) {
  if (!grade) return html("span", { class: "badge" }, text.states[state]);
  const [match] = grade.matches;
  if (grade.unbeatable) return verdictBadge(grade);
  if (grade.mistakes !== null) return text.runs.mistakes(grouped(grade.mistakes));
  return match && `${percent(match.score, 0)} · ${match.opponent}`;
}

/**
 * A chart, and the way to show some runs on it.
 * @param {AbortSignal} signal
 */
function overlaid(signal) {
  const [chart, fresh, holder] = [new Chart(signal), latest(signal), div("stack")];
  let wanted = "";
  /** @param {string[]} names */
  async function show(names) {
    const charted = await Promise.all(names.map(fresh().run));
    const measures = measuresOf(charted);
    if (!measures.length) return fill(holder, remark(text.runs.tick));
    const draw = () => {
      const measure = measures.find((name) => name === wanted) ?? measures[0];
      chart.show(text.measures[measure], measurePlot(charted, measure));
    };
    const options = measures.map(
      (name) => /** @type {[string, string]} */ ([name, text.measures[name]]),
    );
    const choice = select(options, wanted, (name) => {
      wanted = name;
      draw();
    });
    fill(holder, field(text.runs.measure, choice), chart.element);
    draw();
  }
  return { element: card(text.runs.curves, holder), show };
}

/** @type {View} */
export async function runs(root, query, signal) {
  const all = await new Api(signal).runs();
  if (!all.length) {
    const vacant = card(text.runs.none, linkButton(text.runs.first, addressOf("learn"), "primary"));
    vacant.classList.add("vacant");
    return fill(root, vacant);
  }

  const opened = all.find((run) => run.name === query.get("run")) ?? all[0];
  const alike = [opened, ...all.filter((run) => run.game === opened.game)];
  const charted = new Set([...new Set(alike)].slice(0, FIRST_CHARTED).map((run) => run.name));
  const [curves, detail, fresh] = [overlaid(signal), div("stack"), latest(signal)];

  /** @param {ListedRun} run */
  function open(run) {
    keepAddress("runs", { run: run.name });
    names.forEach((name, index) => (name.ariaCurrent = String(all[index] === run)));
    fill(detail, gradeCard(run, fresh().signal));
  }

  /** @param {string} name */
  function tick(name) {
    const onchange = acting(() => {
      if (!charted.delete(name)) charted.add(name);
      return curves.show([...charted]);
    });
    const label = text.runs.overlay(name);
    return html("input", {
      type: "checkbox",
      "aria-label": label,
      checked: charted.has(name),
      onchange,
    });
  }

  const choose = (/** @type {ListedRun} */ run) => () => {
    open(run);
    detail.scrollIntoView({ block: "nearest" });
  };
  const names = all.map((run) => button(run.name, choose(run), "link"));
  const rows = all.map((run, index) => [
    tick(run.name),
    names[index],
    gameName(run.game),
    grouped(run.games),
    briefGrade(run),
  ]);
  const list = card(null, div("run-list", table(text.runs.columns, rows)));
  fill(root, div("list-and-detail", div("stack", list, curves.element), detail));
  open(opened);
  await curves.show([...charted]);
}
