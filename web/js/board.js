// A board for the mouse, touch and the keyboard. It knows no rules: a move is a path of cells that
// the server listed, and is entered by pressing each of them.

import { classes, div, fill, html, icon, styled } from "./dom.js";
import { moveButtons, needsButtons } from "./move-buttons.js";
import { overlay } from "./overlay.js";
import { text } from "./text/index.js";

/**
 * @typedef {object} Showing
 * @property {(move: string) => unknown} [onMove] without it, no move can be entered
 * @property {(cell: number) => unknown} [onCell] takes every press instead
 * @property {Map<string, Label>} [labels] by move
 * @property {boolean} [flipped]
 * @property {{path: number[], label: Label}} [advice] a move to draw that is not one of this board's
 */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Board} board */
export const styleOf = (board) => board.picture?.style ?? "labels";

/**
 * @param {Board} board
 * @param {Side} side
 */
export const sideName = (board, side) => text.sides[styleOf(board)][side];

/** @param {Board} board */
export function caption(board) {
  if (board.status === "drawn")
    return text.draws[board.rule ?? (styleOf(board) === "labels" ? "rules" : "full")];
  if (board.winner !== null) return text.hasWon(sideName(board, board.winner));
  return text.toMove(sideName(board, board.turn));
}

/**
 * @param {Style} style
 * @param {Piece} piece
 */
export function pieceElement(style, { side, king }) {
  const shape = style === "checkers" ? king && "crown" : ["cross", "nought"][side];
  return html("span", { class: `piece ${style}-${side}` }, shape && icon(shape));
}

export class BoardElement {
  #grid = html("div", { class: "grid", role: "group", "aria-label": text.board });
  #overlay = html("div", { class: "overlay", "aria-hidden": "true" });
  #picture = div("board", this.#grid, this.#overlay);
  #text = html("pre", {
    class: "text-board",
    tabindex: 0,
    role: "group",
    "aria-label": text.board,
  });
  #buttons = html("div", { class: "move-buttons", role: "group", "aria-label": text.legalMoves });
  element = div("position", this.#picture, this.#text, this.#buttons);
  /** @type {DrawnBoard | undefined} */
  #board;
  /** @type {Showing} */
  #showing = {};
  /** @type {HTMLElement[]} by cell */
  #cells = [];
  /** @type {number[]} the cells of a move that is partly entered */
  #entered = [];
  #shape = "";

  constructor() {
    this.#grid.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /**
   * @param {Board} board
   * @param {Showing} showing
   */
  show(board, showing = {}) {
    if (board.position !== this.#board?.position || !showing.onMove) this.#entered = [];
    const [{ picture }, hasButtons] = [board, needsButtons(board)];
    this.#showing = showing;
    this.#board = picture ? { ...board, picture, moves: hasButtons ? [] : board.moves } : undefined;
    this.element.dataset.position = board.position;
    [this.#picture.hidden, this.#text.hidden] = [!picture, Boolean(picture)];
    this.#text.textContent = board.text ?? "";
    this.#showButtons(hasButtons ? board.moves : []);
    if (!this.#board) return;

    const { style, columns, rows } = this.#board.picture;
    const shape = [style, columns, rows, Boolean(showing.flipped)].join();
    if (shape !== this.#shape) this.#build(this.#board.picture);
    this.#shape = shape;
    this.#draw(this.#board);
  }

  /** @param {Move[]} moves */
  #showButtons(moves) {
    const { labels, onMove } = this.#showing;
    const hadFocus = this.#buttons.contains(document.activeElement);
    fill(this.#buttons, ...moveButtons(moves, labels, onMove && ((move) => this.#enter(move))));
    this.#buttons.hidden = !moves.length;
    // The next Tab then leads to the new buttons.
    this.#buttons.tabIndex = -1;
    if (hadFocus) this.#buttons.focus();
  }

  /**
   * Until the next board is shown, a second press would be a move on the wrong one.
   * @param {string} move
   */
  #enter(move) {
    const { onMove, ...rest } = this.#showing;
    this.#showing = rest;
    this.#cells.forEach((element) => element.classList.remove("legal"));
    onMove?.(move);
  }

  /** @param {Picture} picture */
  #build({ style, columns, rows, cells }) {
    this.#cells = cells.map(({ name }, cell) => {
      if (name === null) return div("cell");
      const [onclick, onfocus] = [() => this.#press(cell), () => this.#enterAt(cell)];
      return html("button", { type: "button", "data-name": name, onclick, onfocus });
    });
    this.#enterAt(cells.findIndex(({ name }) => name !== null));
    this.#picture.className = classes("board", style, style === "labels" && "marks");
    styled(this.#picture, { columns, rows });
    fill(this.#grid, ...(this.#showing.flipped ? this.#cells.toReversed() : this.#cells));
  }

  /**
   * The board is one stop of the Tab key, and the arrows move inside it.
   * @param {number} stop
   */
  #enterAt(stop) {
    this.#cells.forEach((element, cell) => {
      if (element instanceof HTMLButtonElement) element.tabIndex = cell === stop ? 0 : -1;
    });
  }

  /**
   * The moves that begin with these cells. Cells of one name count as one, as a column's do.
   * @param {DrawnBoard} board
   * @param {number[]} pressed
   */
  #movesThrough({ moves, picture: { cells } }, pressed) {
    const fits = (/** @type {Move} */ { path }) =>
      pressed.every((cell, step) => cells[cell].name === cells[path[step]]?.name);
    return this.#showing.onMove ? moves.filter(fits) : [];
  }

  /** @param {number} cell */
  #press(cell) {
    const board = this.#board;
    if (!board) return;
    if (this.#showing.onCell) return this.#showing.onCell(cell);
    const afresh = this.#entered.at(-1) === cell ? [] : [cell];
    const tries = [[...this.#entered, cell], afresh];
    // The last square of a jump is enough, if only one jump ends there.
    const ending = this.#movesThrough(board, this.#entered).filter(
      ({ path }) => path.at(-1) === cell,
    );
    if (this.#entered.length && ending.length === 1) tries.splice(1, 0, ending[0].path);
    const pressed = tries.find((cells) => this.#movesThrough(board, cells).length) ?? [];
    const whole = this.#movesThrough(board, pressed).find((m) => m.path.length === pressed.length);
    this.#entered = whole ? [] : pressed;
    if (whole) this.#enter(whole.move);
    else this.#draw(board);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#board) return;
    if (event.key === "Escape") {
      this.#entered = [];
      return this.#draw(this.#board);
    }
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    const { columns, rows, cells } = this.#board.picture;
    const [right, down] = ARROWS[event.key].map((step) => (this.#showing.flipped ? -step : step));
    const from = this.#cells.findIndex((element) => element === event.target);
    const [column, row] = [(from % columns) + right, Math.floor(from / columns) + down];
    // Past a square that is out of play: onward along a row, or to its neighbour across rows.
    const nearby = [column, right ? column + right : column ^ 1];
    const found = nearby.find(
      (x) => x >= 0 && x < columns && row >= 0 && row < rows && cells[row * columns + x].name,
    );
    if (found !== undefined) this.#cells[row * columns + found].focus();
  }

  /** @param {DrawnBoard} board */
  #draw(board) {
    const { picture, moves, last } = board;
    const [entered, labels] = [this.#entered, this.#showing.labels];
    const next = this.#movesThrough(board, entered).map(({ path }) => path[entered.length]);
    const marked = moves.map(({ move, path }) => ({ path, label: labels?.get(move) }));
    const labelled = [...marked, this.#showing.advice ?? []]
      .flat()
      .flatMap(({ path, label }) =>
        label && path.length
          ? [{ path, label, spots: path.map((cell) => this.#spot(picture, cell)) }]
          : [],
      );

    const pieces = picture.cells.map(({ piece }) => piece);
    const [from, at] = [entered[0], entered[entered.length - 1]];
    if (from !== at) [pieces[from], pieces[at]] = [null, pieces[from]];
    pieces.forEach((piece, cell) => {
      const states = {
        legal: next.includes(cell),
        entered: entered.includes(cell),
        last: last.includes(cell),
        winning: board.line.includes(cell),
      };
      const label = labelled.find(({ path }) => path.at(-1) === cell)?.label;
      this.#drawCell(picture, cell, piece, states, label);
    });
    fill(this.#overlay, ...overlay(picture, labelled));
  }

  /**
   * @param {Picture} picture
   * @param {number} cell
   * @param {Piece | null} piece
   * @param {Record<keyof typeof text.cellStates, boolean>} states
   * @param {Label} [label]
   */
  #drawCell({ style, columns, rows, cells }, cell, piece, states, label) {
    const [element, { name, label: sign }] = [this.#cells[cell], cells[cell]];
    if (name === null) return;
    const names = /** @type {(keyof typeof states)[]} */ (Object.keys(states)).filter(
      (is) => states[is],
    );
    const row = rows - Math.floor(cell / columns);
    const spoken = [
      text.cellNames[style](name, row),
      piece ? text.sides[style][piece.side] : (sign ?? text.empty),
      piece?.king && text.king,
      ...names.map((state) => text.cellStates[state]),
      label?.text,
      label?.truth && text.outcomes[label.truth],
    ];
    element.className = classes("cell", ...names, label && "labelled", row === 1 && "bottom");
    element.ariaLabel = spoken.filter(Boolean).join(", ");
    // A piece is replaced only when it changes, so that only a new one is animated.
    const look = JSON.stringify(piece ?? sign ?? null);
    if (element.dataset.piece !== look) fill(element, piece ? pieceElement(style, piece) : sign);
    element.dataset.piece = look;
  }

  /**
   * @param {Picture} picture
   * @param {number} cell
   */
  #spot({ columns, cells }, cell) {
    const place = this.#showing.flipped ? cells.length - 1 - cell : cell;
    return { x: (place % columns) + 0.5, y: Math.floor(place / columns) + 0.5 };
  }
}
