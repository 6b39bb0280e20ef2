/** Undo and redo. */

import { isValue } from "../saving/storage.js";

/**
 * @import {Sheet} from "../saving/sheet.js"
 * @import {Value} from "../saving/storage.js"
 *
 * @typedef {object} Step
 * @property {{field: string, before: Value, after: Value}[]} changes
 * @property {string} summary What a shortcut overwrote, or empty.
 */

// Enough for any slip, and little enough to store while a page closes.
const MOST_KEPT_STEPS = 200;

/** @param {Step} step As read from storage, so it may be anything. */
function isWhole({ changes, summary }) {
  const areWhole = changes.every(
    ({ field, before, after }) => typeof field === "string" && isValue(before) && isValue(after),
  );
  return areWhole && typeof summary === "string";
}

/**
 * @param {Step} step
 * @param {string | null} field Null stands for any.
 */
function isOfField(step, field) {
  return field === null || step.changes[0].field === field;
}

export class UndoHistory {
  /** @type {Step[]} */
  #done = [];
  /** @type {Step[]} */
  #undone = [];

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
  }

  get depth() {
    return this.#done.length;
  }

  get lastStep() {
    return this.#done.at(-1);
  }

  /** The steps stay in the tab's own storage, where they take no room from the outbox. */
  keepAcrossReloads() {
    const key = `ortolan/undo${this.sheet.names.sheetUrl}`;
    try {
      const { done, undone } = JSON.parse(sessionStorage.getItem(key) ?? "");
      this.#done = done.filter(isWhole);
      this.#undone = undone.filter(isWhole);
    } catch {
      // Nothing was kept, or nothing that can be read.
    }
    const store = () => {
      const done = this.#done.slice(-MOST_KEPT_STEPS);
      const undone = this.#undone.slice(-MOST_KEPT_STEPS);
      try {
        // Those of earlier documents would fill the storage in a long day's work.
        const earlierKeys = Object.keys(sessionStorage).filter((name) => name.startsWith("ortolan/undo"));
        if (done.length || undone.length) for (const name of earlierKeys) sessionStorage.removeItem(name);
        sessionStorage.setItem(key, JSON.stringify({ done, undone }));
      } catch {
        // The page has already said that this browser keeps nothing.
      }
    };
    addEventListener("pagehide", store);
    // A phone may end a hidden tab without another word.
    document.addEventListener("visibilitychange", store);
  }

  /**
   * Makes the changes as one step. Given back, the step takes in more, such as the rest of a typed number.
   * @param {[string, Value][]} changes
   * @param {Step | null} [continued]
   */
  change(changes, continued = null) {
    const isContinued = continued !== null && continued === this.lastStep;
    /** @type {Step} */
    const step = isContinued ? continued : { changes: [], summary: "" };
    if (this.sheet.closed) return step;
    for (const [field, after] of changes) {
      const earlier = isContinued && step.changes.find((change) => change.field === field);
      if (earlier) earlier.after = after;
      else step.changes.push({ field, before: this.sheet.get(field), after });
      this.sheet.set(field, after);
    }
    step.changes = step.changes.filter(({ before, after }) => before !== after);
    if (isContinued) this.#done.pop();
    if (step.changes.length) {
      this.#done.push(step);
      this.#undone = [];
    }
    return step;
  }

  /**
   * @param {"undo" | "redo"} direction
   * @param {(step: Step) => boolean} isWanted The latest such step is moved.
   * @returns {string | undefined} The step's first field.
   */
  #move(direction, isWanted) {
    const isUndo = direction === "undo";
    const from = isUndo ? this.#done : this.#undone;
    const to = isUndo ? this.#undone : this.#done;
    const index = from.findLastIndex(isWanted);
    if (this.sheet.closed || index < 0) return undefined;
    const [step] = from.splice(index, 1);
    to.push(step);
    for (const { field, before, after } of step.changes) {
      // A field that has been changed since, here or elsewhere, is no longer this step's to set.
      const expected = isUndo ? after : before;
      if (this.sheet.get(field) === expected) this.sheet.set(field, isUndo ? before : after);
    }
    return step.changes[0].field;
  }

  /** @param {string | null} onlyField Within a text, only that text is undone. */
  undo(onlyField = null) {
    return this.#move("undo", (step) => isOfField(step, onlyField));
  }

  /** @param {string | null} onlyField */
  redo(onlyField = null) {
    return this.#move("redo", (step) => isOfField(step, onlyField));
  }

  /** @param {Step} step */
  isDone(step) {
    return this.#done.includes(step);
  }

  /** @param {Step | null} wanted The steps after it stay. */
  undoStep(wanted) {
    return this.#move("undo", (step) => step === wanted);
  }

  /** @param {number} depth An earlier value of `depth`. */
  undoTo(depth) {
    for (let steps = this.depth - depth; steps > 0; steps--) this.undo();
  }
}
