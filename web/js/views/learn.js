// A training, drawn as it goes.

import { addressOf, keepAddress } from "../address.js";
import { Api, latest } from "../api.js";
import { Chart } from "../chart.js";
import { button, card, linkButton, remark, tally } from "../controls.js";
import { measurePlot, measuresOf, resultsPlot } from "../curves.js";
import { div, fill, html } from "../dom.js";
import { acting, attempt } from "../notice.js";
import { gameName } from "../pickers.js";
import { grouped, percent, text } from "../text/index.js";
import { playLink, verdictBadge } from "./grade.js";
import { orderForm } from "./order.js";
import { Rewind } from "./rewind.js";

const POLL_GAP = 250;

/** @type {string | undefined} kept while another view is shown */
let watched;

/**
 * @param {Run} run
 * @returns {[string, string][]}
 */
function figuresOf({ games, seconds, curve }) {
  const { mistakes = null, score = null } = curve.at(-1) ?? {};
  return [
    [text.gamesPlayed, grouped(games)],
    [text.learn.seconds, grouped(seconds)],
    score === null
      ? [text.learn.mistakes, mistakes === null ? "–" : grouped(mistakes)]
      : [text.measures.score, percent(score, 0)],
  ];
}

class Monitor {
  #badges = html("div", { class: "row", role: "status" });
  #links = div("row");
  #progress = html("progress", { "aria-label": text.learn.progress });
  #figures = div("stack");
  #toggle = button("", () => acting(() => this.#stopOrResume())());
  #state = "";
  #isTraining = false;

  /**
   * @param {Run} run
   * @param {AbortSignal} signal
   */
  constructor(run, signal) {
    this.name = run.name;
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

  async follow() {
    const api = this.fresh();
    for (;;) {
      const run = await api.run(this.name);
      this.draw(run);
      if (run.state !== "training") return;
      await api.wait(POLL_GAP);
    }
  }

  async #stopOrResume() {
    await this.fresh().tell(this.name, this.#isTraining ? "stop" : "resume");
    await attempt(() => this.follow());
  }

  /** @param {Run} run */
  draw(run) {
    const { state, share, error, warning } = run;
    const stateName = state === "training" && share === 1 ? text.learn.grading : text.states[state];
    if (stateName !== this.#state) this.#drawState(run, stateName);
    this.#progress.value = share ?? 0;
    const trouble = error ?? warning;
    fill(
      this.#figures,
      tally(figuresOf(run)),
      trouble && html("p", { class: "trouble", lang: "en" }, trouble),
    );

    const [measure = "mistakes"] = measuresOf([run]);
    this.charts[0].show(text.learn.results, resultsPlot(run));
    this.charts[1].show(text.measures[measure], measurePlot([{ ...run, name: "" }], measure));
    this.rewind.update(run);
  }

  /**
   * @param {Run} run
   * @param {string} stateName
   */
  #drawState(run, stateName) {
    [this.#state, this.#isTraining] = [stateName, run.state === "training"];
    fill(this.#badges, html("span", { class: "badge" }, stateName), verdictBadge(run.grade));
    this.#toggle.hidden = run.state === "finished";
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
    watched = run.name;
    keepAddress("learn", { run: watched });
    fill(stage, monitor.element, monitor.rewind.element);
    monitor.draw(run);
    attempt(() => monitor.follow());
    return monitor;
  }

  const onStart = (/** @type {Run} */ run) =>
    watch(run).element.scrollIntoView({ block: "nearest" });
  fill(root, div("side-and-stage", await orderForm(api, onStart), stage));
  const training = async () => (await api.runs()).find((run) => run.state === "training")?.name;
  const name = query.get("run") ?? watched ?? (await training());
  watched = undefined;
  if (name) watch(await api.run(name));
}
