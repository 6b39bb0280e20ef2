/** Tells a word that has missed its box from shortcuts in a row, which are letters too. */

/**
 * @import {Input} from "./inputs.js"
 * @import {Cell} from "./model.js"
 * @typedef {{depth: number, cursor: Cell}} Start The undo history's depth and the cursor, before the first letter.
 */

// T and one consonant or sign are a slip, and should not cost what T entered. T and a vowel are a word.
const SLIP = /^.[b-df-hj-np-tv-xz\P{L}]?$/u;
// No word begins with more shortcuts than this.
const LONGEST_RUN = 5;

export class WordWatch {
  /** @type {{text: string, start: Start, hasStray: boolean, lastAction: Input["action"]} | null} */
  #run = null;

  get isInRun() {
    return this.#run !== null;
  }

  /** T and X are often pressed in a row, and alone they begin no word. */
  get mayBeWord() {
    return this.#run !== null && !/^[tx]+$/.test(this.#run.text);
  }

  /**
   * @param {Input} input
   * @param {Start} now
   * @returns {{text: string, start: Start} | null} The letters so far, if this input shows them to be a word.
   */
  follow({ action, character }, now) {
    const isLetter = character !== undefined && /\p{L}/u.test(character) && action !== "point";
    const earlier = this.#run;
    this.#run = null;
    if (!character || action === "digit") return null;
    const isTopAgain = action === "top" && earlier?.text.endsWith(character);
    const isCapital = action === "stray" && /\p{Lu}/u.test(character);
    const continues = earlier && !isTopAgain && !isCapital && earlier.text.length <= LONGEST_RUN;
    const run = continues ? earlier : { text: "", start: now, hasStray: false, lastAction: action };
    // As a shortcut, A is followed by its decimal.
    const isLetterAfterA = continues && isLetter && run.lastAction === "almostTop";
    run.lastAction = action;
    run.text += character;
    run.hasStray ||= action === "stray";
    // “a” and “ta” are all shortcuts. Runs that are meant as shortcuts, such as T S, have no vowel.
    const isEndedWord = character === " " && /a/i.test(run.text);
    if (isEndedWord || isLetterAfterA || (run.hasStray && !SLIP.test(run.text))) return run;
    if (isLetter) this.#run = run;
    return null;
  }
}
