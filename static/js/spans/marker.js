/**
 * Marking, as a part of the entry's state machine: it knows no page either.
 *
 * A mark is saved as soon as it is made, and is then open: it takes a grade, a note and new edges.
 * It closes once it is graded, and the text's next ungraded mark opens. All that is done to an open mark is one step to undo.
 */

import { Refusal } from "../grid/numbers.js";
import { findCategories } from "./categories.js";
import { extentOf, isGraded, OMISSION, placed, placeInWords, readingOrder } from "./spans.js";
import { spanning } from "./wording.js";

/**
 * @import {Step, UndoHistory} from "../grid/history.js"
 * @import {Cell} from "../grid/model.js"
 * @import {Value} from "../saving/storage.js"
 * @import {Side, Span} from "./spans.js"
 * @import {TextMarks} from "./text-marks.js"
 * @import {Extent} from "./wording.js"
 *
 * @typedef {{kind: "add", side: Side, extent: Extent} | {kind: "addFirstWord" | "addOmission"}} Adding
 * @typedef {{kind: "open", index?: number} | {kind: "toggleTags"} | {kind: "tag", letter: string}} Choosing
 * @typedef {{kind: "grade", severity?: string, category?: string} | {kind: "repeatGrade"}} Grading
 * @typedef {{kind: "search" | "note", text: string} | {kind: "highlight", step: number}} Writing
 * @typedef {{kind: "place", extent: Extent} | {kind: "move", step: number} | {kind: "wholeText" | "toggleLetters"}} Placing
 * @typedef {{kind: "resize", edge: keyof Extent, step: number}} Resizing
 * @typedef {{kind: "openNote" | "leaveNote" | "remove" | "close"}} Leaving
 * @typedef {Adding | Choosing | Grading | Writing | Placing | Resizing | Leaving} MarkCommand
 */

class OpenMark {
  /** What has been typed to find a category. */
  query = "";
  /** @type {number | null} Among the categories that fit the query. */
  highlighted = null;
  byLetter = false;
  isInNote = false;
  /** @type {Step | null} */
  step = null;

  /**
   * @param {Cell} cell
   * @param {TextMarks} marks
   * @param {Value} value The field's, before this mark was opened or made.
   * @param {number} index One past the last for a new mark.
   */
  constructor(cell, marks, value, index) {
    this.cell = cell;
    this.marks = marks;
    this.valueBefore = value;
    this.value = value;
    this.index = index;
    this.isNew = index === marks.spans(value).length;
  }

  get spans() {
    return this.marks.spans(this.value);
  }

  get span() {
    return this.spans[this.index];
  }

  get wording() {
    return this.marks.wording(this.span.side);
  }

  get categories() {
    return findCategories(Object.keys(this.marks.rules.categories), this.query);
  }

  /** The category that a severity's key, or Enter, would take. */
  get category() {
    return this.highlighted === null ? this.span.category : this.categories[this.highlighted];
  }
}

export class Marker {
  showsTags = false;
  /** The first letters of a longer tag. */
  typedTag = "";
  /** @type {OpenMark | null} */
  #open = null;
  /** @type {{severity: string, category: string} | null} */
  #lastGrade = null;
  /** @type {{cell: Cell, edit: Value, value: Value, written: Value} | null} How a text stood when its editing began. */
  #editStart = null;

  /** @param {UndoHistory} history */
  constructor(history) {
    this.history = history;
    this.sheet = history.sheet;
  }

  /** None once another tab or device has changed the text's marks, since its index may be another mark's by now. */
  get open() {
    const open = this.#open;
    return open && !this.sheet.closed && this.sheet.get(open.cell.field) === open.value ? open : null;
  }

  close() {
    this.#open = null;
    this.typedTag = "";
  }

  /**
   * @param {Cell} cell
   * @param {TextMarks} marks The cell's.
   * @param {MarkCommand} command
   * @returns {Step | void} The step, if it has removed something.
   */
  send(cell, marks, command) {
    if (this.#open?.cell !== cell) this.#open = null;
    if (command.kind === "tag") return this.#typeTag(cell, marks, command.letter);
    this.typedTag = "";
    switch (command.kind) {
      case "add":
        return this.#add(cell, marks, {
          side: command.side,
          ...placed(marks.wording(command.side), command.extent),
        });
      case "addFirstWord":
        return this.#addFirstWord(cell, marks);
      case "addOmission":
        return this.#addOmission(cell, marks);
      case "open":
        return this.#openAt(cell, marks, command.index);
      case "toggleTags":
        this.showsTags = !this.showsTags;
        return;
      default:
        if (!this.open) throw new Refusal("These marks have just changed elsewhere. Choose the mark again.");
        return this.#whileOpen(this.open, command);
    }
  }

  /**
   * @param {Cell} cell
   * @param {TextMarks} marks
   */
  taggedWords(cell, marks) {
    const spans = marks.spans(this.sheet.get(cell.field));
    const lastOwn = spans.findLast((span) => span.side === "translation" && span.start !== null);
    return marks.wordsTaggedAfter(this.open?.cell === cell ? this.open.span : lastOwn);
  }

  beginEdit() {
    this.#editStart = null;
  }

  /**
   * A post-edit's new marks are graded at once, unless the rater was busy elsewhere.
   * @param {Cell} cursor
   */
  endEdit(cursor) {
    const start = this.#editStart;
    this.#editStart = null;
    if (cursor.marks && start?.cell === cursor && start.written !== start.value) {
      this.openUngraded(cursor, cursor.marks);
    }
  }

  /**
   * A text's marks with its new post-edit. They are worked out from where the editing began, so half-typed words leave no trace.
   * @param {Cell} cell
   * @param {TextMarks} marks
   * @param {string} editField
   * @param {Value} edit
   */
  valueAfterEdit(cell, marks, editField, edit) {
    const value = this.sheet.get(cell.field);
    if (this.#editStart?.cell !== cell || this.#editStart.written !== value) {
      this.#editStart = { cell, edit: this.sheet.get(editField), value, written: value };
    }
    const start = this.#editStart;
    start.written = marks.valueAfterEdit(start.value, start.edit, edit);
    return start.written;
  }

  /**
   * Opens the text's first mark that lacks a grade, and says whether there is one.
   * @param {Cell} cell
   * @param {TextMarks} marks
   */
  openUngraded(cell, marks) {
    const value = this.sheet.get(cell.field);
    const spans = marks.spans(value);
    const index = readingOrder(spans).find((candidate) => !isGraded(spans[candidate], marks.rules));
    this.#open = index === undefined ? null : new OpenMark(cell, marks, value, index);
    return this.#open !== null;
  }

  /**
   * @param {OpenMark} open
   * @param {MarkCommand} command
   * @returns {Step | void}
   */
  #whileOpen(open, command) {
    open.isInNote = command.kind === "note" || command.kind === "openNote";
    const extent = extentOf(open.span);
    switch (command.kind) {
      case "grade":
        return this.#grade(open, command.severity ?? open.span.severity, command.category ?? open.category);
      case "repeatGrade":
        return this.#repeatGrade(open);
      case "search":
        open.query = command.text;
        open.highlighted = command.text.trim() ? 0 : null;
        return;
      case "highlight":
        return this.#highlight(open, command.step);
      case "note":
        return this.#change(open, { note: command.text });
      case "place":
        return this.#place(open, command.extent);
      case "wholeText":
        return this.#place(open, { start: 0, end: open.wording.codePoints.length });
      case "resize":
        return this.#place(
          open,
          extent && open.wording.resized(extent, command.edge, command.step, open.byLetter),
        );
      case "move":
        if (!open.isNew) return this.#openNeighbour(open, command.step);
        return this.#place(open, extent && open.wording.neighbour(extent, command.step, open.byLetter));
      case "toggleLetters":
        open.byLetter = !open.byLetter;
        return;
      case "remove":
        return this.#remove(open);
      case "close":
        return this.#dismiss(open);
    }
  }

  /**
   * @param {Cell} cell
   * @param {TextMarks} marks
   * @param {Partial<Span>} parts
   */
  #add(cell, marks, parts) {
    const value = this.sheet.get(cell.field);
    const spans = marks.spans(value);
    const most = marks.rules.most_spans;
    if (spans.length >= most) throw new Refusal(`A text can have ${most} marks at most.`);
    this.#open = new OpenMark(cell, marks, value, spans.length);
    this.#store(this.#open, JSON.stringify([...spans, { ...OMISSION, ...parts }]));
  }

  /**
   * @param {Cell} cell
   * @param {TextMarks} marks
   */
  #addFirstWord(cell, marks) {
    const wording = marks.wording("translation");
    if (!wording.words.length) return this.#addOmission(cell, marks);
    this.#add(cell, marks, placed(wording, wording.words[0]));
  }

  /**
   * @param {Cell} cell
   * @param {TextMarks} marks
   */
  #addOmission(cell, marks) {
    const category = Object.keys(marks.rules.categories).find((name) => /(^|\/)omission$/i.test(name));
    this.#add(cell, marks, { category: category ?? "" });
  }

  /**
   * @param {Cell} cell
   * @param {TextMarks} marks
   * @param {number} [index] Without it, the first mark to grade, or else the first.
   */
  #openAt(cell, marks, index) {
    if (index === undefined && this.openUngraded(cell, marks)) return;
    const value = this.sheet.get(cell.field);
    const spans = marks.spans(value);
    const chosen = index ?? readingOrder(spans)[0];
    if (!spans[chosen]) throw new Refusal("This text has no marks yet.");
    this.#open = new OpenMark(cell, marks, value, chosen);
  }

  /**
   * @param {OpenMark} open
   * @param {number} step
   */
  #openNeighbour({ cell, marks, spans, index }, step) {
    const order = readingOrder(spans);
    this.#openAt(cell, marks, order.at((order.indexOf(index) + step) % order.length));
  }

  /**
   * A whole tag marks its word, or stretches the open mark to it.
   * @param {Cell} cell
   * @param {TextMarks} marks
   * @param {string} letter
   */
  #typeTag(cell, marks, letter) {
    const typed = this.typedTag + letter;
    const fitting = this.taggedWords(cell, marks).filter(({ tag }) => tag.startsWith(typed));
    this.typedTag = "";
    if (!fitting.length) throw new Refusal(`No word has the letters “${typed}”. Esc hides the letters.`);
    const [{ tag, side, extent }] = fitting;
    if (tag !== typed) {
      this.typedTag = typed;
      return;
    }
    const { open } = this;
    const openExtent = open?.span.side === side && extentOf(open.span);
    if (open && openExtent) this.#place(open, spanning(openExtent, extent));
    else this.#add(cell, marks, { side, ...placed(marks.wording(side), extent) });
  }

  /**
   * @param {OpenMark} open
   * @param {number} step
   */
  #highlight(open, step) {
    const { categories } = open;
    const present = open.highlighted ?? categories.indexOf(open.span.category);
    open.highlighted = Math.max(0, Math.min(categories.length - 1, present + step));
  }

  /**
   * @param {OpenMark} open
   * @param {string} severity
   * @param {string | undefined} category Undefined if none fits what was typed.
   */
  #grade(open, severity, category) {
    if (category === undefined) throw new Refusal(`No category fits “${open.query}”.`);
    this.#change(open, { severity, category });
    open.query = "";
    open.highlighted = null;
    if (!isGraded(open.span, open.marks.rules)) return;
    this.#lastGrade = { severity, category };
    this.openUngraded(open.cell, open.marks);
  }

  /** @param {OpenMark} open */
  #repeatGrade(open) {
    const grade = isGraded(open.span, open.marks.rules) ? open.span : this.#lastGrade;
    if (!grade) throw new Refusal("There is no grade to repeat yet.");
    this.#grade(open, grade.severity, grade.category);
  }

  /**
   * @param {OpenMark} open
   * @param {Extent | null} extent
   */
  #place(open, extent) {
    if (!extent || extent.start === extent.end) return;
    if (extent.start === open.span.start && extent.end === open.span.end) return;
    // The correction was of other words.
    this.#change(open, { ...placed(open.wording, extent), correction: null });
  }

  /** @param {OpenMark} open */
  #remove(open) {
    const summary = `Removed the mark ${placeInWords(open.span)} in ${open.cell.ratedText.label}.`;
    if (this.#isBare(open)) return this.#dismiss(open);
    open.step = null;
    const step = this.#store(open, open.marks.valueOf(open.spans.toSpliced(open.index, 1)));
    step.summary = summary;
    this.openUngraded(open.cell, open.marks);
    return step;
  }

  /**
   * Whether the mark was only just made and has been given nothing, so that it may have been a slip.
   * @param {OpenMark} open
   */
  #isBare({ isNew, span }) {
    return isNew && !span.severity && !span.note;
  }

  /** @param {OpenMark} open */
  #dismiss(open) {
    if (this.#isBare(open)) this.#store(open, open.valueBefore);
    this.close();
  }

  /**
   * @param {OpenMark} open
   * @param {Partial<Span>} parts
   */
  #change(open, parts) {
    this.#store(open, JSON.stringify(open.spans.with(open.index, { ...open.span, ...parts })));
  }

  /**
   * @param {OpenMark} open
   * @param {Value} value
   */
  #store(open, value) {
    open.value = value;
    open.step = this.history.change([[open.cell.field, value]], open.step);
    return open.step;
  }
}
