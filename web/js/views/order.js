// The form that starts a training.

import { card, field, form, select, textInput } from "../controls.js";
import { div, fill, html } from "../dom.js";
import { Memory } from "../memory.js";
import { acting } from "../notice.js";
import { factsOf, gameIn, gamePicker, redraw, typedGame } from "../pickers.js";
import { text } from "../text/index.js";

/** A double click is one order. */
const SHORTEST_GAP = 1000;

const memory = new Memory("order", {
  game: "",
  recipe: "default",
  /** @type {Record<string, string>} only what the user changed */
  settings: {},
});
const order = memory.value;

/**
 * @param {import("../api.js").Api} api
 * @param {(run: Run) => unknown} onStart
 */
export async function orderForm(api, onStart) {
  const [choices, settings] = [div("stack"), div("settings")];

  /** @param {GameFacts} facts */
  function drawSettings({ recipes }) {
    const fields = Object.entries(text.learn.settings).map(([key, label]) => {
      const usual = (recipes[order.recipe][key] ?? "").replace(/^\[|\]$/g, "");
      const input = textInput(order.settings[key] ?? usual);
      input.placeholder = usual;
      input.addEventListener("input", () => {
        if (input.value.trim()) order.settings[key] = input.value;
        else delete order.settings[key];
        memory.save();
      });
      return field(label, input);
    });
    fill(settings, ...fields);
    memory.save();
  }

  /** @param {string} game */
  async function open(game, keepsSettings = false) {
    const facts = await factsOf(api, game);
    if (facts.game !== order.game && !keepsSettings) order.settings = {};
    if (!(order.recipe in facts.recipes)) order.recipe = "default";
    order.game = facts.game;
    const names = Object.entries(text.learn.recipes).filter(([name]) => name in facts.recipes);
    const recipe = select(names, order.recipe, (name) => {
      [order.recipe, order.settings] = [name, {}];
      drawSettings(facts);
    });
    redraw(choices, gamePicker(order.game, open), field(text.learn.recipe, recipe));
    drawSettings(facts);
  }

  await open(await gameIn(new URLSearchParams(), order.game, api.signal));
  let isOrdering = false;
  const start = acting(async () => {
    if (isOrdering) return;
    isOrdering = true;
    try {
      const typed = typedGame(choices);
      if (typed) await open(typed, true);
      onStart(await api.train(order));
      await api.wait(SHORTEST_GAP);
    } finally {
      isOrdering = false;
    }
  });
  const submit = html("button", { class: "primary" }, text.learn.start);
  return card(text.learn.order, choices, form(start, "stack", settings, submit));
}
