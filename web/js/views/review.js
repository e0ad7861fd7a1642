// A file of recorded games: step through one, with a player's score for each move.

import { Api, latest } from "../api.js";
import { button, card, field, remark, select } from "../controls.js";
import { div, fill, html } from "../dom.js";
import { download, takeFiles } from "../files.js";
import { Memory } from "../memory.js";
import { acting, attempt, engineSays } from "../notice.js";
import * as pick from "../pickers.js";
import { text } from "../text/index.js";
import { Replay } from "./replay.js";

/** It is saved only when it changes. If it finds no room, a reload keeps only the record on show. */
const file = new Memory("records", { records: /** @type {GameRecord[]} */ ([]) }, "tab");
const memory = new Memory(
  "review",
  {
    name: "",
    game: "",
    chosen: 0,
    record: /** @type {GameRecord | null} */ (null),
    ply: 0,
    /** @type {Record<string, Player>} for each game */
    judges: {},
  },
  "tab",
);
const place = memory.value;

/**
 * @param {GameRecord} record
 * @param {number} index
 */
function titleOf({ tags, error }, index) {
  const values = (/** @type {RegExp} */ names) =>
    tags.filter(([name, value]) => names.test(name) && value).map(([, value]) => value);
  const parts = [values(/^event$/i).join(" "), values(/^(black|white|first|second)$/i).join(" – ")];
  return `${index + 1}. ${error ? "⚠ " : ""}${parts.filter(Boolean).join(": ")}`;
}

/** @param {GameRecord} record */
function tagList({ tags }) {
  const filled = tags.filter(([, value]) => value);
  const items = filled.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
  return html("dl", { class: "tags" }, ...items);
}

/** @type {View} */
export async function review(root, _, signal) {
  const [api, fresh] = [new Api(signal), latest(signal)];
  const [stage, tags, moves] = [card(null), div(""), div("stack")];

  /** @param {GameRecord} record */
  async function showRecord(record) {
    const [current, { game }] = [fresh(), place];
    memory.save({ record });
    fill(tags, tagList(record));
    fill(moves);
    if (!record.moves) {
      const cause = html("p", { class: "trouble" }, engineSays(record.error ?? ""));
      return fill(stage, html("h2", {}, text.review.unreadable), cause);
    }
    const asked = { game, position: record.position, moves: record.moves };
    const boards = await current.replay(asked);
    const replay = new Replay(
      { ...asked, boards },
      place.ply,
      (ply) => memory.save({ ply }),
      current.signal,
    );
    fill(stage, ...replay.stage);
    fill(moves, replay.side);
    const judge = async () => {
      fill(replay.summary, text.review.judging);
      const { notes, pdn } = await current.review({
        ...asked,
        tags: record.tags,
        player: place.judges[game],
      });
      replay.annotate(notes);
      const name = `${place.name.replace(/\.\w+$/, "")}-${place.chosen + 1}-annotated.pdn`;
      if (pdn) replay.side.append(button(text.review.save, () => download(name, pdn)));
    };
    await attempt(judge, replay.summary);
  }

  async function showFile() {
    const roster = await pick.rosterOf(api, place.game);
    const usual = roster.facts.small ? { name: "perfect" } : { level: pick.SEARCH_LEVEL };
    place.judges[place.game] = pick.fitting(roster, place.judges[place.game] ?? usual);
    const { records } = file.value;
    const show = () => attempt(() => showRecord(records[place.chosen]), stage);
    const list = select(
      records.map((record, index) => [String(index), titleOf(record, index)]),
      String(place.chosen),
      acting((index) => {
        memory.save({ chosen: Number(index), ply: 0 });
        return show();
      }),
    );
    const judge = pick.playerPicker({
      label: text.review.judge,
      roster,
      chosen: place.judges[place.game],
      careful: true,
      offers: (name) => !["you", "easy", "hard"].includes(name),
      onChoose: (player) => {
        place.judges[place.game] = player;
        return show();
      },
    });
    const bad = records.filter(({ error }) => error).length;
    const warning =
      bad > 0 && html("p", { class: "trouble" }, text.review.bad(bad, records.length));
    const title = div("row spread", html("h2", {}, place.name), fileButton(text.review.choose));
    const choices = card(null, title, warning, field(text.review.record, list), judge, tags);
    fill(root, div("stage-and-side", stage, div("stack", choices, moves)));
    await show();
  }

  const fileButton = takeFiles(root, api, async (chosen) => {
    const { game, records } = await api.records(chosen);
    file.save({ records });
    memory.save({ name: chosen.name, game, chosen: 0, ply: 0 });
    await showFile();
  });

  if (place.record && !file.value.records.length)
    [file.value.records, place.chosen] = [[place.record], 0];
  if (file.value.records.length) return showFile();
  const vacant = card(
    text.review.drop,
    remark(text.review.formats),
    fileButton(text.review.choose),
  );
  vacant.classList.add("vacant");
  fill(root, vacant);
}
