/** What each action does to the scores and the cursor. Keys, mouse and touch all end up here. */

import { readPasted, readScore, Refusal } from "./numbers.js";

/**
 * @import {Cell, GridModel, RatedText} from "./model.js"
 * @import {Cursor} from "./cursor.js"
 * @import {Step, UndoHistory} from "./history.js"
 *
 * @typedef {object} TypedScore The score that was typed last, while more keys may still belong to it.
 * @property {Cell} cell
 * @property {string} text
 * @property {boolean} isOpen The cursor has not left it, because another digit could follow.
 * @property {boolean} isRefused
 * @property {number} at
 * @property {Step | null} step
 */

// Within this time, Tab or Enter is a spreadsheet user's way to finish the score.
const HABIT_MS = 1500;

export class ScoreEntry {
  /** @type {TypedScore | null} */
  #typed = null;

  /**
   * @param {GridModel} model
   * @param {UndoHistory} history
   * @param {Cursor} cursor
   */
  constructor(model, history, cursor) {
    this.model = model;
    this.history = history;
    this.cursor = cursor;
    this.sheet = history.sheet;
    this.rubric = model.data.rubric;
  }

  /** Ends the score that is being typed, and returns it. */
  settle() {
    const typed = this.#typed;
    this.#typed = null;
    if (typed) this.cursor.view.showScore(typed.cell);
    return typed;
  }

  /** @param {Cell} cell */
  #moveOn(cell) {
    this.cursor.goTo(this.model.cells[cell.index + 1] ?? cell);
  }

  /** @param {string} digit */
  digit(digit) {
    const earlier = this.settle();
    const isDecimal = earlier?.text.endsWith(".") ?? false;
    const continued = isDecimal || earlier?.isOpen ? earlier : null;
    const cell = continued?.cell ?? this.cursor.cell;
    const text = (continued?.text ?? "") + digit;
    // On a scale up to 10 or 100, a digit may be the first of several.
    const isOpen = !isDecimal && Number(text) > 0 && Number(text) * 10 <= this.rubric.highest;
    const typed = {
      cell,
      text,
      isOpen,
      isRefused: false,
      at: performance.now(),
      step: continued?.step ?? null,
    };
    this.#typed = typed;
    if (isOpen && Number(text) < this.rubric.lowest) return this.cursor.view.showScore(cell, text);
    try {
      const score = readScore(text, this.rubric);
      // Moving first, since a change to the focused cell makes the browser lay the page out once more.
      if (!isOpen) this.#moveOn(cell);
      typed.step = this.history.change([[cell.field, score]], typed.step);
    } catch (error) {
      Object.assign(typed, { isRefused: true, isOpen: false });
      // The first digits of 150 are no score of 15.
      if (continued?.isOpen && !isDecimal && continued.step?.size) this.history.undo();
      this.cursor.goTo(cell);
      throw error;
    }
  }

  point() {
    const earlier = this.settle();
    const { cell } = this.cursor;
    if (earlier && !/\.\d/.test(earlier.text)) {
      this.#typed = { ...earlier, text: `${earlier.text.replace(".", "")}.` };
    } else {
      const whole = Math.floor(Number(this.sheet.get(cell.field)));
      this.#typed = { cell, text: `${whole}.`, isOpen: true, isRefused: false, at: 0, step: null };
    }
    this.cursor.view.showScore(this.#typed.cell, this.#typed.text);
  }

  /** The cell that Tab and Enter move from. */
  origin() {
    const typed = this.settle();
    return typed && !typed.isRefused && performance.now() - typed.at < HABIT_MS
      ? typed.cell
      : this.cursor.cell;
  }

  /** @param {number} score */
  fill(score) {
    this.settle();
    const { ratedText, place } = this.cursor.cell;
    const cells = ratedText.cells.slice(place);
    this.#moveOn(cells[cells.length - 1]);
    this.history.change(cells.map((cell) => [cell.field, score]));
  }

  repeat() {
    const typed = this.settle();
    if (typed?.isRefused) throw new Refusal("Type a score first.");
    const last = typed?.isOpen
      ? typed.cell
      : this.model.cells.slice(0, this.cursor.cell.index).findLast((cell) => this.#isScored(cell));
    if (!last || !this.#isScored(last)) throw new Refusal("There is no score to repeat yet.");
    this.fill(Number(this.sheet.get(last.field)));
  }

  /** @param {Cell} cell */
  #isScored(cell) {
    return this.sheet.get(cell.field) !== null;
  }

  /**
   * A fully scored translation gives its scores to its twins. Any other takes them from one.
   * @param {RatedText} ratedText
   */
  copyAcross(ratedText) {
    this.settle();
    if (!ratedText.twins.length) throw new Refusal("No other translation of this segment has the same text.");
    const donor = [ratedText, ...ratedText.twins].find((candidate) =>
      candidate.cells.every((cell) => this.#isScored(cell)),
    );
    if (!donor) throw new Refusal("Score one of the identical translations first.");
    const cells = (donor === ratedText ? ratedText.twins : [ratedText]).flatMap((receiver) => receiver.cells);
    this.history.change(cells.map((cell) => [cell.field, this.sheet.get(donor.cells[cell.place].field)]));
    this.#moveOn(ratedText.cells[ratedText.cells.length - 1]);
  }

  clear() {
    this.settle();
    this.history.change([[this.cursor.cell.field, null]]);
  }

  backspace() {
    const typed = this.settle();
    if (typed?.isRefused || typed?.text.endsWith(".")) return;
    const { cell } = this.cursor;
    const previous = this.model.cells[cell.index - 1] ?? cell;
    const nearest = this.#isScored(cell) ? cell : previous;
    this.cursor.goTo(typed?.cell ?? nearest);
    this.clear();
  }

  /**
   * All of it or nothing.
   * @param {string} text
   */
  paste(text) {
    this.settle();
    const { ratedText, place } = this.cursor.cell;
    const start = ratedText.column * ratedText.cells.length + place;
    /** @type {[Cell, number | null][]} */
    const placed = [];
    readPasted(text, this.rubric).forEach((scores, down) => {
      const line = this.model.rows[ratedText.row + down] ? this.model.line(ratedText.row + down) : [];
      scores.forEach((score, across) => {
        const cell = line[start + across];
        if (cell) placed.push([cell, score]);
        else if (score !== null) {
          throw new Refusal("Nothing was pasted: the scores do not fit from this cell on.");
        }
      });
    });
    this.history.change(placed.map(([cell, score]) => [cell.field, score]));
  }

  /** @param {"undo" | "redo"} direction */
  undoOrRedo(direction) {
    this.settle();
    const field = this.history[direction]();
    if (field) this.cursor.goToField(field);
  }

  /** Looks on from the cursor, and then from the top. */
  nextMissing(from = this.cursor.cell.index + 1) {
    const { cells } = this.model;
    return [...cells.slice(from), ...cells.slice(0, from)].find((cell) => !this.#isScored(cell));
  }
}
