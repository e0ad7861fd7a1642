// Putting pieces on a board by hand. The engine says whether a game can hold the result.

import { BoardElement } from "../board.js";
import { button, field, select } from "../controls.js";
import { div, html } from "../dom.js";
import { acting } from "../notice.js";
import { text } from "../text/index.js";

/** @typedef {{pieces: (Piece | null)[], turn: number}} Draft */

/**
 * @param {DrawnBoard} board gives the shape
 * @param {Draft} draft is changed in place
 * @param {{onChange: () => unknown, onDone: (turn?: number) => unknown, onCancel: () => unknown}} listeners
 */
export function editor(board, draft, { onChange, onDone, onCancel }) {
  const { style } = board.picture;
  const kinds = (style === "checkers" ? [false, true] : [false]).flatMap((king) =>
    /** @type {Side[]} */ ([0, 1]).map((side) => ({ side, king })),
  );
  const element = new BoardElement();
  const turn = select(Object.entries(text.sides[style]), String(draft.turn), (side) => {
    draft.turn = Number(side);
    onChange();
  });

  function draw() {
    const cells = board.picture.cells.map((cell, at) => ({ ...cell, piece: draft.pieces[at] }));
    element.show(
      { ...board, picture: { ...board.picture, cells }, last: [], line: [] },
      { onCell },
    );
    // Where the sides only add pieces, their numbers mostly tell whose turn it is.
    const lead = draft.pieces.reduce((sum, piece) => sum + (piece ? 1 - 2 * piece.side : 0), 0);
    turn.disabled = style === "discs" || (style === "marks" && lead !== 0);
    if (turn.disabled) draft.turn = Number(lead > 0);
    turn.value = String(draft.turn);
    onChange();
  }

  /** @param {number} cell */
  function onCell(cell) {
    const piece = draft.pieces[cell];
    const kind = kinds.findIndex(({ side, king }) => side === piece?.side && king === piece.king);
    draft.pieces[cell] = kinds[kind + 1] ?? null;
    draw();
  }

  function clear() {
    [draft.pieces, draft.turn] = [draft.pieces.map(() => null), 0];
    draw();
  }

  draw();
  return [
    element.element,
    html("p", { class: "status" }, text.think.editing),
    div(
      "row centred",
      field(text.think.turn, turn),
      button(text.think.clear, clear),
      button(text.think.cancel, onCancel),
      button(
        text.think.done,
        acting(() => onDone(turn.disabled ? undefined : draft.turn)),
        "primary",
      ),
    ),
  ];
}
