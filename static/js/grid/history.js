/** Undo and redo. */

/**
 * @import {Sheet} from "../saving/sheet.js"
 * @import {Value} from "../saving/storage.js"
 * @typedef {Map<string, {before: Value, after: Value}>} Step
 */

export class UndoHistory {
  /** @type {Step[]} */
  #done = [];
  /** @type {Step[]} */
  #undone = [];

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
  }

  /**
   * Makes the changes as one step. Given back, the step takes in more, such as the rest of a typed text.
   * @param {[string, Value][]} changes
   * @param {Step | null} [continued]
   */
  change(changes, continued = null) {
    /** @type {Step} */
    const step = continued && continued === this.#done.at(-1) ? continued : new Map();
    for (const [field, after] of changes) {
      const before = this.sheet.get(field);
      if (before === after || this.sheet.closed) continue;
      const earlier = step.get(field);
      step.set(field, { before: earlier ? earlier.before : before, after });
      this.sheet.set(field, after);
    }
    if (step.size && step !== this.#done.at(-1)) {
      this.#done.push(step);
      this.#undone = [];
    }
    return step;
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   * @param {"before" | "after"} side
   * @returns {string | undefined} The first field that changed.
   */
  #move(from, to, side) {
    if (this.sheet.closed) return undefined;
    const step = from.pop();
    if (!step) return undefined;
    to.push(step);
    for (const [field, values] of step) this.sheet.set(field, values[side]);
    return [...step.keys()][0];
  }

  undo() {
    return this.#move(this.#done, this.#undone, "before");
  }

  redo() {
    return this.#move(this.#undone, this.#done, "after");
  }
}
