/** A score while it is being typed. The sheet holds it whenever it is valid, and otherwise the cell's old value. */

import { readTypedScore, Refusal } from "./numbers.js";

/**
 * @import {Cell, GridModel, Scale} from "./model.js"
 * @import {Step, UndoHistory} from "./history.js"
 */

/**
 * Whether one digit can be a whole score. On a longer scale only a separator can tell 5 and 80 from 58 and 0.
 * @param {Scale} scale
 */
export function isQuick(scale) {
  return scale.highest < 10;
}

/**
 * After how many decimals a score in this cell is complete. Null waits for a separator.
 * In or before a filled cell a digit that runs on would replace a score, so it is the second decimal.
 * @param {GridModel} model
 * @param {import("../saving/sheet.js").Sheet} sheet
 * @param {Cell} cell
 */
export function decimalsAt({ cells }, sheet, cell) {
  if (!isQuick(cell.scale)) return null;
  const next = cells[cell.index + 1];
  const nextScore = next?.marks ? next.ratedText.scoreCells[0] : next;
  const isBesideScore = [cell, nextScore].some((near) => near && sheet.get(near.field) !== null);
  return isBesideScore ? 2 : 1;
}

export class TypedScore {
  text = "";
  /** Why the text is no score, or empty. */
  refusal = "";
  /** Whether the text is only the key of a shortcut that was refused. */
  isShortcut = false;
  /** Whether the cursor came to the cell by itself, so that replacing its score must be said. */
  hasRunOn = false;
  /** @type {Step | null} */
  step = null;
  #original;

  /**
   * @param {Cell} cell
   * @param {UndoHistory} history
   * @param {number | null} decimals After how many decimals it is complete. Null waits for a separator.
   */
  constructor(cell, history, decimals) {
    this.cell = cell;
    this.history = history;
    this.decimals = decimals;
    this.#original = history.sheet.get(cell.field);
  }

  /** Whether it is words that have missed their box. Nothing that is typed is a text's marks. */
  get isProse() {
    return this.cell.marks ? this.text !== "" : /[^\d.]/.test(this.text);
  }

  /** Whether the cursor moves on by itself. */
  get isComplete() {
    if (this.refusal || this.decimals === null || !this.text) return false;
    const [, fraction] = this.text.split(".");
    return fraction === undefined || fraction.length >= this.decimals;
  }

  get hasTwoDecimals() {
    return /\.\d\d$/.test(this.text);
  }

  /** What the cell shows in place of its score, if anything. */
  get shownText() {
    return this.isShortcut ? undefined : this.text;
  }

  /** @param {string} reason */
  refuseShortcut(reason) {
    this.refusal = reason;
    this.isShortcut = true;
  }

  /** @param {string} text */
  write(text) {
    this.isShortcut = false;
    this.text = text;
    this.#judge();
    // On a scale from 10, the 2 of 25 is no fault yet.
    const { scale } = this.cell;
    const mayGrow = /^[1-9]\d*$/.test(text) && !isQuick(scale) && Number(text) < scale.lowest;
    if (mayGrow) this.refusal = "";
  }

  /** Judges the text as final, and says whether it is a score. */
  finish() {
    if (!this.refusal) this.#judge();
    return !this.refusal;
  }

  cancel() {
    this.#store(this.#original);
  }

  #judge() {
    try {
      if (this.isProse) {
        const { editField, marksCell } = this.cell.ratedText;
        const box = editField && !marksCell ? "a text" : `${editField ? "Edit or " : ""}Comment`;
        const wanted = this.cell.marks ? "answer" : "score";
        throw new Refusal(`“${this.text.slice(-30)}” is no ${wanted}. To write, first click ${box}.`);
      }
      const score = readTypedScore(this.text, this.cell.scale);
      // Taking a slip back leaves the old value.
      this.#store(score ?? this.#original);
      this.refusal = "";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The first digits of 150 are no score of 15.
      this.cancel();
      this.refusal = error.message;
    }
  }

  /** @param {import("../saving/storage.js").Value} value */
  #store(value) {
    this.step = this.history.change([[this.cell.field, value]], this.step);
  }
}
