// The list of runs, their curves overlaid, and the grade of one.

import { addressOf, keepAddress } from "../address.js";
import { Api, latest } from "../api.js";
import { Chart } from "../chart.js";
import { button, card, field, linkButton, remark, select, table } from "../controls.js";
import { measurePlot, measuresOf } from "../curves.js";
import { div, fill, html } from "../dom.js";
import { takeFiles } from "../files.js";
import { follow } from "../follow.js";
import { Memory } from "../memory.js";
import { acting, attempt, tell } from "../notice.js";
import { gameName } from "../pickers.js";
import { Refusal } from "../refusal.js";
import { grouped, percent, text } from "../text/index.js";
import { erase } from "../transport.js";
import { gradeCard, verdictBadge } from "./grade.js";

const FIRST_CHARTED = 3;
const POLL_GAP = 1000;

const memory = new Memory("runs", {
  opened: "",
  measure: "",
  /** The ticked runs. Each keeps its slot, which gives its line's look. `null` until the user ticks. */
  slots: /** @type {(string | null)[] | null} */ (null),
});
const choices = memory.value;

/** @param {ListedRun} run */
function briefGrade({ state, grade }) {
  if (!grade) return html("span", { class: "badge" }, text.states[state]);
  const [match] = grade.matches;
  if (grade.unbeatable) return verdictBadge(grade);
  if (grade.mistakes !== null) return text.runs.mistakes(grade.mistakes, grade.positions);
  return match && `${percent(match.score, 0)} · ${match.opponent}`;
}

/** @param {Run[]} runs */
function differences(runs) {
  const differs = (/** @type {string} */ key) =>
    runs.some(({ settings }) => settings[key] !== runs[0].settings[key]);
  const rows = Object.keys(runs[0].settings)
    .filter(differs)
    .map((key) => [key, ...runs.map(({ settings }) => settings[key])]);
  if (!rows.length) return runs.length > 1 && remark(text.runs.alike);
  const attributes = {
    class: "differences",
    tabindex: 0,
    role: "group",
    "aria-label": text.runs.differences,
  };
  return html(
    "div",
    attributes,
    table([text.runs.differences, ...runs.map(({ name }) => name)], rows),
  );
}

/**
 * A chart, and the way to show some runs on it.
 * @param {AbortSignal} signal
 */
function overlaid(signal) {
  const [chart, fresh] = [new Chart(signal), latest(signal)];
  const [picker, holder] = [div("stack"), div("stack")];
  /** @param {(string | null)[]} slots */
  async function show(slots) {
    const api = fresh();
    const asked = slots.flatMap((name, slot) =>
      name ? [api.run(name).then((run) => ({ ...run, slot }))] : [],
    );
    const charted = (await Promise.all(asked)).filter(({ state }) => state !== "imported");
    const measures = measuresOf(charted);
    picker.hidden = !measures.length;
    if (!measures.length) return fill(holder, remark(text.runs.tick));
    const measure = measures.find((name) => name === choices.measure) ?? measures[0];
    const options = measures.map(
      (name) => /** @type {[string, string]} */ ([name, text.measures[name]]),
    );
    const onChoose = acting((/** @type {string} */ name) => {
      memory.save({ measure: name });
      return redraw();
    });
    // A list that is open must not be replaced under the user.
    if (picker.dataset.measures !== measures.join())
      fill(picker, field(text.runs.measure, select(options, measure, onChoose)));
    picker.dataset.measures = measures.join();
    fill(holder, chart.element, differences(charted));
    chart.show(text.measures[measure], measurePlot(charted, measure));
  }
  /** @type {(string | null)[]} */
  let shown = [];
  const redraw = (slots = shown) => attempt(() => show((shown = slots)), holder);
  return { element: card(text.runs.curves, picker, holder), show: redraw };
}

class Shelf {
  #rows = div("run-list");
  #detail = div("stack");
  /** @type {ListedRun[]} */
  #all = [];
  /** What the list and the card were last drawn from. */
  #drawn = { list: "", card: "" };

  /**
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   */
  constructor(root, signal) {
    this.root = root;
    this.fresh = latest(signal);
    this.freshCard = latest(signal);
    this.curves = overlaid(signal);
    const api = new Api(signal);
    this.fileButton = takeFiles(root, api, async (file) => {
      memory.save({ opened: (await api.importModel(file)).name });
      await this.follow();
    });
    const adding = div("row spread", remark(text.runs.drop), this.fileButton(text.runs.add));
    this.element = div(
      "list-and-detail",
      div("stack", card(null, this.#rows, adding), this.curves.element),
      this.#detail,
    );
  }

  follow() {
    const api = this.fresh();
    return attempt(() => follow(api, api.runs, (all) => this.#draw(all), POLL_GAP), this.root);
  }

  get #opened() {
    return this.#all.find(({ name }) => name === choices.opened) ?? this.#all[0];
  }

  get #slots() {
    const alike = new Set([
      this.#opened,
      ...this.#all.filter(({ game }) => game === this.#opened.game),
    ]);
    const slots = choices.slots ?? [...alike].slice(0, FIRST_CHARTED).map(({ name }) => name);
    return slots.map((name) => (this.#all.some((run) => run.name === name) ? name : null));
  }

  /** @param {ListedRun[]} all */
  #draw(all) {
    this.#all = all;
    if (!all.length) {
      const first = linkButton(text.runs.first, addressOf("learn"), "primary");
      const vacant = card(
        text.runs.none,
        div("row centred", first, this.fileButton(text.runs.add)),
      );
      vacant.classList.add("vacant");
      return fill(this.root, vacant);
    }
    if (!this.element.isConnected) fill(this.root, this.element);
    const [opened, names] = [this.#opened, JSON.stringify(all.map(({ name }) => name))];
    if (names !== this.#drawn.list)
      fill(
        this.#rows,
        table(
          text.runs.columns,
          all.map((run) => this.#row(run)),
        ),
      );
    // The controls stay, so that a run that trains does not take the keyboard's place away.
    this.#rows.querySelectorAll("tbody tr").forEach((row, index) => {
      const [, name, , games, grade] = row.children;
      name.children[0].ariaCurrent = String(all[index] === opened);
      fill(games, grouped(all[index].games));
      fill(grade, briefGrade(all[index]));
    });
    const shape = JSON.stringify([opened.name, opened.state, opened.files]);
    if (shape !== this.#drawn.card) {
      keepAddress("runs", { run: opened.name });
      fill(this.#detail, gradeCard(opened, this.#eraser(opened), this.freshCard().signal));
    }
    this.#drawn = { list: names, card: shape };
    return this.curves.show(this.#slots);
  }

  /** @param {ListedRun} run */
  #row({ name, game }) {
    const onchange = acting(() => {
      const slots = [...this.#slots, null];
      const own = slots.indexOf(name);
      slots[own < 0 ? slots.indexOf(null) : own] = own < 0 ? name : null;
      memory.save({ slots: slots.slice(0, slots.findLastIndex(Boolean) + 1) });
      return this.curves.show(this.#slots);
    });
    const open = () => {
      memory.save({ opened: name, slots: this.#slots });
      this.#draw(this.#all);
      this.#detail.scrollIntoView({ block: "nearest" });
    };
    const tick = {
      type: "checkbox",
      "aria-label": text.runs.overlay(name),
      checked: this.#slots.includes(name),
      onchange,
    };
    return [html("input", tick), button(name, open, "link"), gameName(game), "", ""];
  }

  /** @param {ListedRun} run */
  #eraser({ name, state }) {
    const onErase = acting(async () => {
      if (confirm(text.runs.reallyErase(name))) await erase?.(name).then(() => this.follow());
    });
    return erase && state !== "training" && button(text.runs.erase, onErase);
  }
}

/** @type {View} */
export async function runs(root, query, signal) {
  const named = query.get("run");
  const isThere = named && (await new Api(signal).runs()).some(({ name }) => name === named);
  if (isThere) memory.save({ opened: named });
  else if (named) tell(new Refusal("noRun", named));
  await new Shelf(root, signal).follow();
}
