/**
 * Entry, as one state machine that knows no page and no clock. Keys, mouse and touch all become its inputs.
 *
 *   ready    The cursor waits at a cell.
 *   typing   A score is open at the cursor: `5.`, or `58` on a scale that needs a separator.
 *   refused  What is typed at the cursor is no score. Nothing moves or is written until it is mended.
 *   movedOn  Scores have just been entered, and the cursor has moved on by itself. A point, Tab, Enter,
 *            the arrows and Backspace still refer to them.
 *
 * A text can be open in any state. Opening it ends a score, and puts the cursor where scoring will go on.
 * At the cell of a text's marks, spans/marker.js takes the marking commands, and a score goes on to the text's first score.
 */

import { Marker } from "../spans/marker.js";
import { NO_ERRORS } from "../spans/spans.js";
import { commentKey } from "./field-keys.js";
import { ASIDE, OPENING, PAGE_ACTIONS, READING, REPLAYABLE, WITHIN_TEXT } from "./inputs.js";
import { cellAfterText, MOVES } from "./moves.js";
import { readScore, Refusal } from "./numbers.js";
import {
  answersOfTwin,
  isAnswered,
  nextMissing,
  overwriteSummary,
  pastedScores,
  scoreBefore,
} from "./shortcuts.js";
import { decimalsAt, TypedScore } from "./typed-score.js";
import { WordWatch } from "./words.js";

/**
 * @import {Cell, GridModel, RatedText} from "./model.js"
 * @import {Step, UndoHistory} from "./history.js"
 * @import {MarkCommand} from "../spans/marker.js"
 * @import {Action, Input, Request} from "./inputs.js"
 * @import {Changes} from "./shortcuts.js"
 *
 * @typedef {{name: "ready"}} Ready
 * @typedef {{name: "typing" | "refused", typed: TypedScore}} Typing
 * @typedef {{name: "movedOn", first: Cell, last: Cell, typed: TypedScore | null}} MovedOn
 *
 * @typedef {{kind: "refusal" | "note", text: string}} Message
 *
 * @typedef {object} DecimalOffer After `5.7` the next digit is the next score, but may have been meant as 5.75.
 * @property {TypedScore} typed
 * @property {number} depth Of the undo history, right after the first decimal.
 * @property {Input[]} later What has been typed since.
 */

/** @type {Ready} */
const READY = { name: "ready" };
// Someone who types fast is several keys on before they see what was overwritten.
const INPUTS_TO_NOTICE = 14;

export class Entry {
  /** @type {Ready | Typing | MovedOn} */
  state = READY;
  /** @type {string | null} The field of the post-edit or comment that takes the keys. */
  openText = null;
  /** @type {Message | null} What there is to say about the last input. */
  message = null;
  /** @type {Step | null} What a shortcut has lately overwritten, while that can be undone. */
  overwrite = null;
  #inputsSinceOverwrite = 0;
  /** @type {DecimalOffer | null} */
  decimalOffer = null;
  /** @type {RatedText | null} */
  #justScored = null;
  /** Whether the cursor is on its cell only because there was none to move on to. */
  #isPastEnd = false;
  /** Whether the rater put the cursor on its cell, or it came there by itself. */
  #isChosen = false;
  #words = new WordWatch();
  /** @type {Step | null} */
  #textStep = null;

  /**
   * @param {GridModel} model
   * @param {UndoHistory} history
   */
  constructor(model, history) {
    this.model = model;
    this.history = history;
    this.sheet = history.sheet;
    this.marker = new Marker(history);
    const firstMissing = this.sheet.closed ? model.cells[0] : nextMissing(model, this.sheet, 0);
    /** Where the next score goes. */
    this.cursor = firstMissing ?? model.cells[0];
    if (history.lastStep?.summary && !this.sheet.closed) this.overwrite = history.lastStep;
  }

  /** The text that E, C and Reset act on. */
  get subject() {
    return this.#justScored ?? this.cursor.ratedText;
  }

  /** Whether the last keys may be the beginning of a word that has missed its box. */
  get isInWord() {
    return this.#words.mayBeWord;
  }

  /** The score that is open or refused at the cursor. */
  get typed() {
    return this.state.name === "typing" || this.state.name === "refused" ? this.state.typed : null;
  }

  /**
   * @param {Input} input
   * @returns {Request | void}
   */
  send(input) {
    const { action } = input;
    if (this.sheet.closed) {
      this.state = READY;
      if (!READING.includes(action) && !(action in MOVES)) return;
    }
    this.message = null;
    this.#textStep = null;
    this.#inputsSinceOverwrite += 1;
    this.#followDecimal(input);
    try {
      return this.#transition(input);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#refuse(input, error.message);
    } finally {
      const isUndone = this.overwrite && !this.history.isDone(this.overwrite);
      if (isUndone || this.#inputsSinceOverwrite > INPUTS_TO_NOTICE) this.overwrite = null;
    }
  }

  /**
   * @param {Input} input
   * @returns {Request | void}
   */
  #transition(input) {
    const { action } = input;
    if (action !== "mark" && !PAGE_ACTIONS.includes(action)) this.marker.close();
    if (this.#takeBackWord(input)) return;
    if (this.openText && (action === "undo" || action === "redo")) {
      this.history[action](this.openText);
      return;
    }
    if (!WITHIN_TEXT.includes(action)) this.openText = null;
    return this.typed ? this.#whileTyping(this.typed, input) : this.#betweenScores(input);
  }

  /**
   * A typed shortcut that is refused holds the cursor like a refused score, or the next keys would land amiss.
   * @param {Input} input
   * @param {string} reason
   */
  #refuse({ action, character }, reason) {
    const hasNoCellLeft = this.#isPastEnd && action !== "edit" && action !== "comment";
    if (!character || hasNoCellLeft) {
      this.message = { kind: "refusal", text: reason };
      return;
    }
    this.#hold(character, reason);
  }

  /**
   * Takes a post-edit or comment as it now stands. White space around it is no change.
   * @param {string} field
   * @param {string} text
   * @param {boolean} endsStep Whether Undo should be able to come back to this point.
   */
  writeText(field, text, endsStep) {
    const untouched = this.model.ratedTextOf.get(field)?.text ?? "";
    const value = text.trim() === untouched.trim() ? null : text;
    const step = this.history.change(this.#textChanges(field, value), this.#textStep);
    this.#textStep = endsStep ? null : step;
    this.message = null;
  }

  /**
   * A post-edit brings its marks with it.
   * @param {string} field
   * @param {string | null} value
   * @returns {Changes}
   */
  #textChanges(field, value) {
    const marksCell = this.model.ratedTextOf.get(field)?.marksCell;
    if (!marksCell?.marks) return [[field, value]];
    const marksValue = this.marker.valueAfterEdit(marksCell, marksCell.marks, field, value);
    return [
      [field, value],
      [marksCell.field, marksValue],
    ];
  }

  /**
   * The transitions from `typing` and `refused`.
   * @param {TypedScore} typed
   * @param {Input} input
   */
  #whileTyping(typed, input) {
    const { action, character } = input;
    if (typed.isProse && character) return this.#type(typed, typed.text + character);
    if (ASIDE.includes(action)) return this.#betweenScores(input);
    switch (action) {
      case "digit":
      case "stray":
        return this.#type(typed, typed.text + character);
      case "point":
        return typed.text.endsWith(".") ? undefined : this.#type(typed, `${typed.text}.`);
      case "backspace":
        return this.#type(typed, typed.text.slice(0, -1));
      case "secondDecimal":
        return this.decimalOffer ? this.#takeSecondDecimal(this.decimalOffer) : undefined;
      case "goTo":
        if (!typed.isShortcut) return this.#finishBefore(typed, input);
        return this.#betweenScores(input);
      case "setScore":
      case "undoOverwrite":
        this.#cancel(typed);
        return this.#betweenScores(input);
      case "escape":
      case "undo":
        return this.#cancel(typed);
      case "clear":
        this.#cancel(typed);
        return typed.refusal ? undefined : this.#betweenScores(input);
      default:
        return this.#finishBefore(typed, input);
    }
  }

  /**
   * Any other input ends the score first, or waits until it is mended.
   * @param {TypedScore} typed
   * @param {Input} input
   */
  #finishBefore(typed, input) {
    const { action } = input;
    if (!typed.finish()) {
      this.state = { name: "refused", typed };
      return OPENING.includes(action) ? this.#betweenScores(input) : undefined;
    }
    if (action in MOVES || action === "editScore") this.#place(typed.cell);
    else this.#moveOn(typed.cell, typed.cell, null);
    const isSeparator = input.character === " " && typed.decimals === null;
    return isSeparator ? undefined : this.#betweenScores(input);
  }

  /**
   * The transitions from `ready` and `movedOn`.
   * @param {Input} input
   * @returns {Request | void}
   */
  #betweenScores({ action, character = "", cell = this.cursor, field, text = "", command }) {
    if (this.cursor.marks && this.#meansNewScore(action, character)) this.#goOnToScores();
    switch (action) {
      case "mark":
        return this.#mark(cell.ratedText, command ?? { kind: "open" });
      case "noErrors":
        return this.#answerMarks(cell.ratedText, NO_ERRORS);
      case "keepMarks":
        return this.#answerMarks(cell.ratedText, null);
      case "digit":
        return this.#type(this.#newScore(), character);
      case "point":
        return this.#point();
      case "almostTop":
        return this.#type(this.#newScore(), `${this.cursor.scale.highest - 1}.`);
      case "secondDecimal":
        if (this.decimalOffer) return this.#takeSecondDecimal(this.decimalOffer);
        return this.#hasJustTakenTwoDecimals() ? undefined : this.#hold(character);
      case "stray":
        return this.#hold(character);
      case "editScore":
        return cell.marks ? this.#mark(cell.ratedText, { kind: "open" }) : this.#editScore(cell);
      case "setScore":
        this.#place(cell);
        if (cell.marks) return;
        this.history.change([[cell.field, readScore(text, cell.scale)]]);
        return;
      case "repeat":
        if (this.cursor.marks) return this.#answerMarks(this.cursor.ratedText, null);
        return this.#fill(scoreBefore(this.model, this.sheet, this.cursor.index));
      case "top":
        return this.#giveTop();
      case "same":
        return this.#copyFromTwin(cell.ratedText);
      case "paste":
        this.#place(this.cursor);
        return this.#applyShortcut(pastedScores(this.model, this.cursor, text), "Pasted over");
      case "clear":
        return this.#clear(this.cursor);
      case "backspace":
        return this.#clear(this.#lastEntered());
      case "undo":
      case "redo":
        return this.#placeNear(this.history[action]());
      case "undoOverwrite":
        return this.#placeNear(this.history.undoStep(this.overwrite));
      case "edit":
        // A text's own button names it.
        if (field && !this.typed) this.#place(cell);
        return this.#openSubject(action, field ? cell.ratedText : this.subject);
      case "comment":
        return this.#openSubject(action, this.subject);
      case "openText":
        return this.#open(field ?? null);
      case "leaveText":
        return this.marker.endEdit(this.cursor);
      case "reset":
        return this.#reset(field ?? this.subject.editField);
      case "goTo":
      case "escape":
        return this.#place(cell);
      case "next":
        return this.#next();
      case "enter":
      case "enterUp":
        return this.#enter(action === "enter" ? 1 : -1);
      case "submit":
      case "leaveGrid":
      case "differences":
      case "layout":
      case "read":
      case "guidelines":
      case "keys":
        return action;
      default:
        return this.#move(action);
    }
  }

  /**
   * At the cell of a text's marks, Space answers them, and a point may still belong to the score before.
   * @param {Action} action
   * @param {string} character
   */
  #meansNewScore(action, character) {
    if (action === "repeat") return character !== " ";
    if (action === "point") return !this.#wholeScoreJustTyped();
    return action === "digit" || action === "almostTop" || action === "paste";
  }

  /**
   * Right after a score, the arrows move from that score.
   * @param {keyof typeof MOVES} action
   */
  #move(action) {
    const { state, model } = this;
    if (state.name === "movedOn") {
      if (action === "up" || action === "down") return this.#enter(action === "down" ? 1 : -1);
      if (action === "left") return this.#place(model.cells[state.first.index - 1] ?? state.first);
      if (action === "right") return this.#isPastEnd ? undefined : this.#place(this.cursor);
    }
    this.#place(MOVES[action](this.cursor, model, this.sheet) ?? this.cursor);
  }

  /** An M from habit then has nothing left to do. */
  #hasJustTakenTwoDecimals() {
    return this.state.name === "movedOn" && this.state.typed?.hasTwoDecimals;
  }

  #goOnToScores() {
    const [firstScore] = this.cursor.ratedText.scoreCells;
    if (!firstScore) throw new Refusal("There is no score to give. First mark a word, then grade it.");
    this.#place(firstScore);
  }

  /**
   * @param {RatedText} ratedText
   * @param {MarkCommand} command
   */
  #mark({ marksCell }, command) {
    if (!marksCell?.marks) return;
    this.#place(marksCell);
    const step = this.marker.send(marksCell, marksCell.marks, command);
    if (step) this.#offerUndo(step);
  }

  /**
   * Settles a text's marks and moves on, unless one of them still needs its grade.
   * @param {RatedText} ratedText
   * @param {string | null} value Null takes the marks that are shown, be they suggestions or none.
   */
  #answerMarks({ marksCell }, value) {
    if (!marksCell?.marks) return;
    const { field, marks } = marksCell;
    const shown = this.sheet.get(field) ?? JSON.stringify(marks.suggestions);
    this.#applyShortcut([[field, value ?? shown]], "Removed");
    if (this.marker.openUngraded(marksCell, marks)) this.#place(marksCell);
    else this.#moveOn(marksCell, marksCell, null);
  }

  /** At a text with no marks, the top score says “No errors” too. */
  #giveTop() {
    const { field, marks, ratedText, scale } = this.cursor;
    if (!marks) return this.#fill(scale.highest);
    if (marks.spans(this.sheet.get(field)).length) {
      throw new Refusal("This text has marks, so it is not flawless.");
    }
    /** @type {Changes} */
    const changes = ratedText.cells.map((cell) => [cell.field, cell.marks ? NO_ERRORS : scale.highest]);
    this.#applyShortcut(changes, "Replaced");
    this.#moveOn(this.cursor, ratedText.cells[changes.length - 1], null);
  }

  /** @param {Cell} cell */
  #place(cell) {
    this.cursor = cell;
    this.state = READY;
    this.#justScored = null;
    this.#isPastEnd = false;
    this.#isChosen = true;
  }

  /**
   * Shows where a change was undone. A text's change leaves the cursor where the scoring is.
   * @param {string | undefined} field
   */
  #placeNear(field) {
    if (!field) return;
    const cell = this.model.cellOf.get(field);
    if (cell) this.#place(cell);
    else this.message = { kind: "note", text: `Changed back: ${this.model.labelOf(field)}.` };
  }

  /**
   * @param {Cell} first Of the cells that were just filled.
   * @param {Cell} last
   * @param {TypedScore | null} typed The score, if it was typed and has ended by itself.
   */
  #moveOn(first, last, typed) {
    const next = this.model.cells[last.index + 1];
    this.cursor = next ?? last;
    this.state = { name: "movedOn", first, last, typed };
    this.#justScored = last.ratedText;
    this.#isPastEnd = !next;
    this.#isChosen = false;
  }

  #refusePastEnd() {
    if (!this.#isPastEnd) return;
    const isLast = this.cursor === this.model.cells.at(-1);
    const reason = isLast ? "That was the last cell." : "No cell is empty.";
    throw new Refusal(`${reason} Submit, or choose a cell to change.`);
  }

  #newScore() {
    this.#refusePastEnd();
    const typed = new TypedScore(this.cursor, this.history, decimalsAt(this.model, this.sheet, this.cursor));
    typed.hasRunOn = !this.#isChosen;
    return typed;
  }

  /**
   * @param {TypedScore} typed
   * @param {string} text
   */
  #type(typed, text) {
    typed.write(text);
    if (typed.hasRunOn && typed.step) this.#announce(typed.step, "Replaced");
    this.#place(typed.cell);
    if (typed.isComplete) {
      this.#moveOn(typed.cell, typed.cell, typed);
      if (text.includes(".") && typed.decimals === 1) {
        this.decimalOffer = { typed, depth: this.history.depth, later: [] };
      }
    } else if (text) {
      this.state = { name: typed.refusal ? "refused" : "typing", typed };
    }
  }

  /** @param {TypedScore} typed */
  #cancel(typed) {
    typed.cancel();
    this.#place(typed.cell);
  }

  /** The score that a point would still belong to. */
  #wholeScoreJustTyped() {
    const typed = this.state.name === "movedOn" ? this.state.typed : null;
    return typed?.text.includes(".") ? null : typed;
  }

  #point() {
    const justTyped = this.#wholeScoreJustTyped();
    if (justTyped) return this.#type(justTyped, `${justTyped.text}.`);
    const whole = Math.floor(Number(this.sheet.get(this.cursor.field)));
    this.#type(this.#newScore(), `${whole}.`);
  }

  /** @param {Cell} cell */
  #editScore(cell) {
    const typed = new TypedScore(cell, this.history, null);
    this.#type(typed, `${this.sheet.get(cell.field) ?? ""}`);
    this.state = { name: "typing", typed };
  }

  /** @param {Input} input */
  #followDecimal(input) {
    const offer = this.decimalOffer;
    if (!offer || input.action === "secondDecimal") return;
    const continues = offer.later.length ? REPLAYABLE.includes(input.action) : input.action === "digit";
    if (continues) offer.later.push(input);
    else this.decimalOffer = null;
  }

  /**
   * Opens the last decimal for one more digit, and types again whatever has followed it.
   * @param {DecimalOffer} offer
   */
  #takeSecondDecimal(offer) {
    this.decimalOffer = null;
    this.history.undoTo(offer.depth);
    offer.typed.decimals = 2;
    this.#type(offer.typed, offer.typed.text);
    for (const input of offer.later) this.send(input);
  }

  /**
   * If the input shows that the last letters were a word, undoes what they did as shortcuts and refuses the word.
   * @param {Input} input
   */
  #takeBackWord(input) {
    if (this.typed?.isProse && !this.#words.isInRun) return false;
    const word = this.#words.follow(input, { depth: this.history.depth, cursor: this.cursor });
    if (!word) return false;
    this.history.undoTo(word.start.depth);
    this.cursor = word.start.cursor;
    this.#hold(word.text);
    return true;
  }

  /**
   * Refuses what is no number at the cursor.
   * @param {string} text
   * @param {string} [reason]
   */
  #hold(text, reason) {
    const typed = new TypedScore(this.cursor, this.history, null);
    this.#type(typed, text);
    if (reason) typed.refuseShortcut(reason);
  }

  /**
   * Makes a shortcut's changes, and says so if they replace anything.
   * @param {Changes} changes
   * @param {string} verb
   */
  #applyShortcut(changes, verb) {
    this.#announce(this.history.change(changes), verb);
  }

  /**
   * @param {Step} step
   * @param {string} verb
   */
  #announce(step, verb) {
    step.summary = overwriteSummary(this.model, step, verb);
    if (step.summary) this.#offerUndo(step);
  }

  /** @param {Step} step */
  #offerUndo(step) {
    this.overwrite = step;
    this.#inputsSinceOverwrite = 0;
  }

  /** @param {number} score */
  #fill(score) {
    this.#refusePastEnd();
    const cells = this.cursor.ratedText.scoreCells.slice(this.cursor.place);
    this.#applyShortcut(
      cells.map((cell) => [cell.field, score]),
      "Replaced",
    );
    this.#moveOn(cells[0], cells[cells.length - 1], null);
  }

  /** @param {RatedText} ratedText */
  #copyFromTwin(ratedText) {
    const { cells } = ratedText;
    this.#applyShortcut(answersOfTwin(this.sheet, ratedText), "Replaced");
    if (ratedText === this.cursor.ratedText) this.#moveOn(cells[0], cells[cells.length - 1], null);
  }

  /** The cell that Backspace clears. */
  #lastEntered() {
    if (this.state.name === "movedOn") return this.state.last;
    if (this.sheet.get(this.cursor.field) !== null) return this.cursor;
    return this.model.cells[this.cursor.index - 1] ?? this.cursor;
  }

  /** @param {Cell} cell */
  #clear(cell) {
    this.#place(cell);
    this.#applyShortcut([[cell.field, null]], "Cleared");
  }

  /**
   * @param {"edit" | "comment"} kind
   * @param {RatedText} ratedText
   */
  #openSubject(kind, { segment, editField }) {
    if (!segment) throw new Refusal("Edits and comments belong to single segments.");
    if (kind === "edit" && !editField) throw new Refusal("Texts are only scored here, and not edited.");
    this.#open(kind === "edit" ? editField : commentKey(segment.position));
  }

  /**
   * The cursor moves at once, so that it shows where the keypad would write.
   * @param {string | null} field
   */
  #open(field) {
    this.marker.beginEdit();
    this.openText = field;
    if (!field || this.typed || this.sheet.closed) return;
    const cell = cellAfterText(this.model, this.sheet, field, this.cursor, this.#isChosen);
    if (cell === this.cursor) return;
    if (cell?.ratedText.editField === field) return this.#place(cell);
    if (this.#isPastEnd) return;
    this.cursor = cell ?? this.cursor;
    this.state = READY;
    this.#isPastEnd = !cell;
    this.#isChosen = false;
  }

  /** @param {string | null} field */
  #reset(field) {
    if (field) this.#applyShortcut(this.#textChanges(field, null), "Reset");
  }

  /** @returns {Request | void} */
  #next() {
    // From a spreadsheet user's hand, Tab ends the score. The cursor has already moved.
    if (this.state.name === "movedOn" && !this.#isPastEnd) {
      this.state = READY;
      return;
    }
    const next = this.model.cells[this.cursor.index + 1];
    if (!next) return "leaveGrid";
    this.#place(next);
  }

  /** @param {1 | -1} step */
  #enter(step) {
    const movedOn = this.state.name === "movedOn" ? this.state : null;
    const origin = movedOn?.first ?? this.cursor;
    const below = this.model.vertical(origin, step);
    // With no cell to go to, the next score must not land on the one just entered.
    if (movedOn && below === origin) return;
    const { marksCell } = below.ratedText;
    const skipsMarks = movedOn && marksCell && !isAnswered(this.sheet, marksCell);
    this.#place(skipsMarks ? marksCell : below);
    this.#justScored = movedOn?.last.ratedText ?? null;
  }
}
