/** A score edited as text, which is the way to a second decimal. */

import { readScore } from "./numbers.js";

/**
 * @import {Cell} from "./model.js"
 * @import {Cursor} from "./cursor.js"
 * @import {Step, UndoHistory} from "./history.js"
 * @import {Value} from "../saving/storage.js"
 */

export class CellEditor {
  /** @type {{cell: Cell, original: Value, step: Step | null} | null} */
  #editing = null;

  /**
   * @param {Cursor} cursor
   * @param {UndoHistory} history
   */
  constructor(cursor, history) {
    this.cursor = cursor;
    this.history = history;
  }

  get isOpen() {
    return this.#editing !== null;
  }

  open() {
    const { cell, view } = this.cursor;
    const input = view.input(cell);
    this.#editing ??= { cell, original: this.history.sheet.get(cell.field), step: null };
    input.classList.add("editing");
    input.inputMode = "decimal";
    input.focus();
    input.setSelectionRange(input.value.length, input.value.length);
  }

  /** @param {Value} value */
  #set(value) {
    const editing = this.#editing;
    if (editing) editing.step = this.history.change([[editing.cell.field, value]], editing.step);
  }

  /** Saves the text as it stands. While it is no score the cell keeps its first value, so 57 never leaves a 5. */
  read() {
    if (!this.#editing) return true;
    const { view } = this.cursor;
    const { cell, original } = this.#editing;
    const isScore = this.cursor.attempt(() =>
      this.#set(readScore(view.input(cell).value, view.model.data.rubric)),
    );
    if (!isScore) this.#set(original);
    return isScore;
  }

  close({ cancel = false } = {}) {
    if (!this.#editing) return;
    const { cell, original } = this.#editing;
    if (cancel) this.cursor.attempt(() => this.#set(original));
    this.#editing = null;
    const input = this.cursor.view.input(cell);
    input.classList.remove("editing");
    input.inputMode = "none";
    this.cursor.view.showScore(cell);
  }
}
