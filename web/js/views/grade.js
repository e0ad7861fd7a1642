// One run: its grade, its files, and the game that beats it.

import { addressOf } from "../address.js";
import { Api, latest } from "../api.js";
import { BoardElement, caption, sideName } from "../board.js";
import { button, card, linkButton, remark, statusLine, table, tally } from "../controls.js";
import { div, fill, html } from "../dom.js";
import { download } from "../files.js";
import { acting, attempt } from "../notice.js";
import { playerName } from "../pickers.js";
import { Stepper } from "../stepper.js";
import { grouped, percent, text } from "../text/index.js";

const MOVE_GAP = 700;

/** @param {Grade | null} grade */
export function verdictBadge(grade) {
  if (!grade || grade.unbeatable === null) return null;
  const [look, words] = grade.unbeatable ? ["win", text.unbeatable] : ["loss", text.beatable];
  return html("span", { class: `badge ${look}` }, words);
}

const hasModel = (/** @type {ListedRun} */ { files }) => files.includes("model.safetensors");

/**
 * @param {ListedRun} run
 * @param {Grade} [lesson] seats the user to play its losing line, and shows each move
 */
export function playLink(run, lesson) {
  const [line, seat] = [lesson?.losing_line?.join(" "), lesson?.losing_seat ?? undefined];
  const address = addressOf("play", { game: run.game, run: run.name, line, seat });
  return hasModel(run) && linkButton(text.playIt, address, "primary");
}

/** @param {NonNullable<Grade["against"]>} against */
function oddsTable(against) {
  const rows = Object.entries(against).flatMap(([name, seats]) =>
    /** @type {Seat[]} */ (["first", "second"]).map((seat) => {
      const { win, draw, loss } = seats[seat];
      const shares = [win, draw, loss].map((share) => percent(share));
      return [`${playerName({ name })} · ${text.runs.seats[seat]}`, ...shares];
    }),
  );
  return table([text.runs.odds, ...Object.values(text.results)], rows);
}

/** @param {Match[]} matches */
function matchTable(matches) {
  const rows = matches.map(({ opponent, games, score, interval }) => {
    const range = interval.map((end) => percent(end, 0)).join("–");
    return [opponent, grouped(games), percent(score), range];
  });
  return table(text.runs.matches, rows);
}

/** @param {Grade} grade */
function figures({ positions, mistakes, against, matches }) {
  const counts =
    positions !== null && tally([[text.mistakesIn(positions), grouped(mistakes ?? 0)]]);
  return [counts, against && oddsTable(against), matches.length > 0 && matchTable(matches)];
}

/**
 * A board on which a losing line is played out.
 * @param {HTMLElement} holder
 * @param {string} game
 * @param {Grade} grade
 * @param {Api} api
 */
async function playOut(holder, game, grade, api) {
  const [moves, yours] = [grade.losing_line ?? [], grade.losing_seat === "first" ? 1 : 0];
  const boards = await api.replay({ game, moves });
  const [board, status] = [new BoardElement(), statusLine()];
  const stepper = new Stepper(text.move, (ply) => {
    const told = boards[ply - 1]?.turn === yours ? text.runs.youPlay : text.runs.itPlays;
    const words = ply
      ? told(moves[ply - 1])
      : text.runs.youAre(sideName(boards[0], /** @type {Side} */ (yours)));
    status.textContent = ply === moves.length ? `${words} · ${caption(boards[ply])}` : words;
    board.show(boards[ply]);
  });
  stepper.last = moves.length;
  fill(holder, board.element, status, stepper.element);
  holder.querySelector("input")?.focus();
  // It plays by itself until the user takes over.
  for (let ply = 0; ply <= moves.length && stepper.step === Math.max(0, ply - 1); ply++) {
    stepper.go(ply);
    await api.wait(MOVE_GAP);
  }
}

/**
 * A button that shows how to beat a run. Where its grade has no such line, it hunts for one.
 * @param {ListedRun} run
 * @param {(lesson: Grade) => unknown} onLesson
 * @param {AbortSignal} signal
 */
function lessonOf({ name, game, grade }, onLesson, signal) {
  const [holder, fresh] = [div("stack lesson"), latest(signal)];
  async function teach() {
    const api = fresh();
    if (!grade?.losing_line)
      fill(holder, html("p", { class: "remark", role: "status" }, text.runs.hunting));
    const found = grade?.losing_line ? grade : await api.hunt({ game, player: { run: name } });
    if (!found.losing_line) return fill(holder, remark(text.runs.noLine(found.hunt?.games ?? 0)));
    onLesson(found);
    await playOut(holder, game, found, api);
  }
  fill(
    holder,
    button(grade?.losing_line ? text.runs.beat : text.runs.hunt, () => attempt(teach, holder)),
  );
  return holder;
}

/** @param {ListedRun} run */
function recipeOf({ settings }) {
  const items = Object.entries(settings).flatMap(([key, value]) => [
    html("dt", {}, key),
    html("dd", {}, value),
  ]);
  const summary = html("summary", {}, text.learn.recipe);
  return (
    items.length > 0 &&
    html("details", {}, summary, html("dl", { class: "tags", lang: "en" }, ...items))
  );
}

/**
 * @param {ListedRun} run
 * @param {Child} extra another action
 * @param {AbortSignal} signal
 */
export function gradeCard(run, extra, signal) {
  const { name, grade, files, state } = run;
  const labels = /** @type {Record<string, string>} */ (text.runs.files);
  const save = acting(async (/** @type {string} */ file) =>
    download(`${name}-${file}`, await new Api(signal).file(name, file)),
  );
  const downloads = files.map((file) => button(labels[file], () => save(file), "link"));
  const watch =
    state !== "imported" && linkButton(text.runs.watch, addressOf("learn", { run: name }));
  const actions = div("row", playLink(run), watch, extra);
  const onLesson = (/** @type {Grade} */ lesson) =>
    fill(actions, playLink(run, lesson), watch, extra);
  return card(
    null,
    div("row spread", html("h2", {}, name), verdictBadge(grade)),
    ...(grade
      ? figures(grade)
      : [remark(state === "imported" ? text.runs.imported : text.runs.ungraded)]),
    hasModel(run) && state !== "training" && !grade?.unbeatable && lessonOf(run, onLesson, signal),
    actions,
    recipeOf(run),
    files.length > 0 && div("row downloads", html("span", {}, text.runs.download), ...downloads),
  );
}
