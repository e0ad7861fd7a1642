// A training, drawn as it goes.

import { addressOf, keepAddress } from "../address.js";
import { Api, latest } from "../api.js";
import { Chart } from "../chart.js";
import { button, card, linkButton, remark, tally } from "../controls.js";
import { measurePlot, measuresOf, resultsPlot } from "../curves.js";
import { div, fill, html } from "../dom.js";
import { follow } from "../follow.js";
import { Memory } from "../memory.js";
import { acting, attempt, engineSays } from "../notice.js";
import { gameName } from "../pickers.js";
import { grouped, percent, text } from "../text/index.js";
import { playLink, verdictBadge } from "./grade.js";
import { orderForm } from "./order.js";
import { Rewind } from "./rewind.js";

const memory = new Memory("learn", { run: "" });

/**
 * @param {Run} run
 * @returns {[string, string][]}
 */
function figuresOf({ games, seconds, curve }) {
  const { mistakes = null, positions = null, score = null } = curve.at(-1) ?? {};
  return [
    [text.gamesPlayed, grouped(games)],
    [text.learn.seconds, grouped(seconds)],
    score === null
      ? [text.mistakesIn(positions), mistakes === null ? "–" : grouped(mistakes)]
      : [text.measures.score, percent(score, 0)],
  ];
}

/** @param {Run} run */
function stateOf({ state, share, preparing, curve }) {
  if (state !== "training") return text.states[state];
  if (!curve.length) return text.learn.preparing(preparing ? percent(preparing, 0) : "");
  return share === 1 ? text.learn.grading : text.states.training;
}

class Monitor {
  #badges = html("div", { class: "row", role: "status" });
  #links = div("row");
  #progress = html("progress", { "aria-label": text.learn.progress });
  #figures = div("stack");
  #toggle = button(
    "",
    acting(() => this.#stopOrResume()),
  );
  #state = "";
  #isTraining = false;

  /**
   * @param {Run} run
   * @param {AbortSignal} signal
   */
  constructor(run, signal) {
    this.name = run.name;
    this.api = new Api(signal);
    this.fresh = latest(signal);
    this.charts = [new Chart(signal), new Chart(signal)];
    this.rewind = new Rewind(signal, (games) => this.charts.forEach((one) => one.pointAt(games)));
    const title = div("row", html("h2", {}, `${gameName(run.game)} · ${run.name}`), this.#badges);
    this.element = card(
      null,
      div("row spread", title, div("row", this.#toggle, this.#links)),
      this.#progress,
      this.#figures,
      div("halves", ...this.charts.map((chart) => chart.element)),
      remark(text.learn.chartHelp),
    );
  }

  follow() {
    const api = this.fresh();
    return attempt(
      () =>
        follow(
          api,
          () => api.run(this.name),
          (run) => this.draw(run),
        ),
      this.#figures,
    );
  }

  async #stopOrResume() {
    await this.api.tell(this.name, this.#isTraining ? "stop" : "resume");
    await this.follow();
  }

  /** @param {Run} run */
  draw(run) {
    const [stateName, trouble] = [stateOf(run), run.error ?? run.warning];
    if (stateName !== this.#state) this.#drawState(run, stateName);
    this.#progress.value = run.share ?? 0;
    const words = run.diverged ? text.learn.diverged : trouble && engineSays(trouble);
    fill(this.#figures, tally(figuresOf(run)), words && html("p", { class: "trouble" }, words));

    const [measure = "mistakes"] = measuresOf([run]);
    this.charts[0].show(
      text.measures[measure],
      measurePlot([{ ...run, name: "", slot: 0 }], measure),
    );
    this.charts[1].show(text.learn.results, resultsPlot(run));
    this.rewind.update(run);
  }

  /**
   * @param {Run} run
   * @param {string} stateName
   */
  #drawState(run, stateName) {
    [this.#state, this.#isTraining] = [stateName, run.state === "training"];
    fill(this.#badges, html("span", { class: "badge" }, stateName), verdictBadge(run.grade));
    this.#toggle.hidden = ["finished", "imported"].includes(run.state) || run.diverged;
    this.#toggle.textContent = this.#isTraining ? text.learn.stop : text.learn.resume;
    const grade = linkButton(text.learn.seeGrade, addressOf("runs", { run: run.name }));
    fill(this.#links, run.grade && grade, !this.#isTraining && playLink(run));
  }
}

/** @type {View} */
export async function learn(root, query, signal) {
  const [api, fresh] = [new Api(signal), latest(signal)];
  const invitation = card(text.learn.waiting, remark(text.learn.invitation));
  invitation.classList.add("vacant");
  const stage = div("stack", invitation);

  /** @param {Run} run */
  function watch(run) {
    const monitor = new Monitor(run, fresh().signal);
    memory.save({ run: run.name });
    keepAddress("learn", { run: run.name });
    fill(stage, monitor.element, monitor.rewind.element);
    monitor.draw(run);
    monitor.follow();
    return monitor;
  }

  const onStart = (/** @type {Run} */ run) =>
    watch(run).element.scrollIntoView({ block: "nearest" });
  fill(root, div("side-and-stage", await orderForm(api, onStart), stage));
  const [runs, named] = [await api.runs(), query.get("run")];
  const remembered = runs.find(({ name }) => name === memory.value.run);
  const name = named ?? (remembered ?? runs.find(({ state }) => state === "training"))?.name;
  if (name) await attempt(async () => watch(await api.run(name)));
}
