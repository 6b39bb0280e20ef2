/** The grid's rows as elements, kept in step with the sheet. */

import { byId, counted, make, NUMBERS, setText } from "../dom.js";
import { abbreviations } from "./abbreviations.js";
import { contextAfter, contextBefore } from "./context.js";
import { commentKey } from "./field-keys.js";
import { CommentBox, PostEdit } from "./texts.js";

/**
 * @import {Action} from "./entry.js"
 * @import {Cell, GridModel, Segment, RatedText} from "./model.js"
 * @import {Sheet} from "../saving/sheet.js"
 */

const ROWS_PER_BLOCK = 12;

/**
 * A button that acts on one text, wherever the cursor is.
 * @param {RatedText} ratedText
 * @param {Action} action
 * @param {string} label
 * @param {string} className
 */
function actionButton(ratedText, action, label, className) {
  const element = make("button", { type: "button", className, tabIndex: -1 }, label);
  element.dataset.action = action;
  element.dataset.cell = ratedText.cells[0].field;
  return element;
}

export class GridView {
  element = byId("sheet");
  /** @type {(reason: string) => void} */
  onRefusedText = () => {};
  /** @type {Map<EventTarget, Cell>} */
  cellAt = new Map();
  /** @type {Map<string, PostEdit | CommentBox>} */
  texts = new Map();
  /** @type {HTMLInputElement[]} */
  #inputs = [];
  /** @type {Set<Cell>} */
  #filled = new Set();
  #progress = byId("progress");
  /** @type {Set<Cell> | null} The cells whose scores wait to be shown. */
  #waiting = null;

  /**
   * @param {GridModel} model
   * @param {Sheet} sheet
   */
  constructor(model, sheet) {
    this.model = model;
    this.sheet = sheet;
    const { data } = model;
    const { categories } = data.rubric;
    const shortLabels = abbreviations(categories.map((category) => category.label));
    this.heads = data.columns.map(() =>
      categories.map(({ label, meaning }, place) =>
        make("span", { title: `${label}: ${meaning}` }, shortLabels[place]),
      ),
    );
    this.#appendHeads();
    this.rows = model.rows.map((ratedTexts, row) => this.#row(data.segments[row] ?? null, ratedTexts));
    this.#appendRows();
    // As wide as it will ever be, so that the keypad beside it never moves under a finger.
    this.#progress.style.setProperty("--characters", `${this.#progressText(model.cells.length).length}`);
    this.#showProgress();
  }

  #appendHeads() {
    const columnHeads = this.model.data.columns.map((name, column) =>
      make(
        "div",
        { className: "version" },
        make("bdi", { className: "clipped" }, name),
        make("div", { className: "scores" }, ...this.heads[column]),
      ),
    );
    byId("column-heads").append(make("div", { className: "source" }, "Source"), ...columnHeads);
  }

  #appendRows() {
    const { data } = this.model;
    const segmentRows = this.rows.slice(0, -1);
    const wholePassageRow = this.rows[segmentRows.length];
    const container = byId("rows");
    container.append(contextBefore(data));
    // Each frame costs the browser a little for every row that it skips, so it skips them in blocks.
    for (let start = 0; start < segmentRows.length; start += ROWS_PER_BLOCK) {
      const block = make("div", { className: "block" }, ...segmentRows.slice(start, start + ROWS_PER_BLOCK));
      block.style.setProperty("--rows", `${block.children.length}`);
      container.append(block);
    }
    container.append(contextAfter(data), wholePassageRow);
  }

  /**
   * @param {Segment | null} segment
   * @param {(RatedText | null)[]} ratedTexts
   */
  #row(segment, ratedTexts) {
    const source = make("div", { className: "source" });
    if (segment) {
      const comment = new CommentBox(this, commentKey(segment.position));
      const text = make("div", { className: "text source-text", ...this.model.data.source }, segment.source);
      source.append(
        make(
          "div",
          { className: "wording" },
          make("span", { className: "position" }, `${segment.position}`),
          text,
        ),
        comment.element,
      );
      this.texts.set(comment.field, comment);
    } else {
      source.append(
        make("h2", {}, "The whole passage"),
        make("p", { className: "help" }, "Rate each translation as one text."),
      );
    }
    const columns = ratedTexts.map((ratedText, column) => {
      const name = make("bdi", { className: "position version-name" }, this.model.data.columns[column]);
      const content = ratedText
        ? this.#textAndScores(ratedText)
        : [make("p", { className: "help" }, "No text for this segment.")];
      return make("div", { className: "version" }, name, ...content);
    });
    return make("div", { className: `grid-row ${segment ? "segment" : "whole"}` }, source, ...columns);
  }

  /** @param {RatedText} ratedText */
  #textAndScores(ratedText) {
    const scores = make(
      "div",
      { className: "scores" },
      ...ratedText.cells.map((cell) => this.#scoreInput(cell)),
    );
    if (!ratedText.editField) {
      return [actionButton(ratedText, "read", "Read as running text", "small"), scores];
    }
    const makeResetButton = () => actionButton(ratedText, "reset", "Reset", "small when-open");
    const postEdit = new PostEdit(this, ratedText.editField, ratedText, makeResetButton);
    this.texts.set(postEdit.field, postEdit);
    if (ratedText.text === "") {
      postEdit.element.prepend(make("span", { className: "chip warning", lang: "en" }, "Empty output"));
    }
    if (!ratedText.twins.length) return [postEdit.element, scores];
    const twinNumbers = ratedText.twins.map((twin) => twin.column + 1).join(", ");
    const twinsButton = actionButton(ratedText, "same", "Copy scores here", "small when-open");
    const twinsLabel = make("span", { className: "twins" }, `Same text as ${twinNumbers}`);
    return [postEdit.element, make("p", { className: "twins-note" }, twinsLabel, twinsButton), scores];
  }

  /** @param {Cell} cell */
  #scoreInput(cell) {
    const input = document.createElement("input");
    input.name = cell.field;
    input.autocomplete = "off";
    // The keypad at the foot of the page leaves more of the texts in view than a tablet's own would.
    input.inputMode = "none";
    input.ariaLabel = this.model.labelOf(cell.field);
    if (cell.category.key === this.model.data.rubric.overall) input.className = "overall";
    this.#inputs[cell.index] = input;
    this.cellAt.set(input, cell);
    if (this.sheet.get(cell.field) !== null) this.showScore(cell);
    return input;
  }

  /** @param {Cell} cell */
  input(cell) {
    return this.#inputs[cell.index];
  }

  /**
   * The element that holds a text with its scores.
   * @param {RatedText} ratedText
   */
  version({ row, column }) {
    return this.rows[row].children[column + 1];
  }

  /**
   * Shows the cell's value, or what is being typed in it.
   * @param {Cell} cell
   * @param {string} [typed]
   */
  showScore(cell, typed) {
    const input = this.input(cell);
    const score = this.sheet.get(cell.field);
    const text = typed ?? `${score ?? ""}`;
    if (input.value !== text) input.value = text;
    input.classList.toggle("filled", score !== null);
    input.classList.toggle("long", text.length > 3);
    if (score === null) this.#filled.delete(cell);
    else this.#filled.add(cell);
  }

  /** @param {string} field */
  show(field) {
    const cell = this.model.cellOf.get(field);
    if (!cell) return this.texts.get(field)?.show();
    if (this.#waiting) this.#waiting.add(cell);
    else this.#showScores([cell]);
  }

  /**
   * Shows the scores that an action changes only after it, when the focus has moved on. Writing to the cell
   * that has the focus, or moving the focus on a changed page, costs the browser one more layout.
   * @template Result
   * @param {() => Result} action
   */
  showScoresAfter(action) {
    if (this.#waiting) return action();
    const waiting = new Set();
    this.#waiting = waiting;
    try {
      return action();
    } finally {
      this.#waiting = null;
      if (waiting.size) this.#showScores(waiting);
    }
  }

  /** @param {Iterable<Cell>} cells */
  #showScores(cells) {
    for (const cell of cells) this.showScore(cell);
    this.#showProgress();
  }

  /** @param {number} filled */
  #progressText(filled) {
    return `${NUMBERS.format(filled)} of ${counted(this.model.cells.length, "score")}`;
  }

  #showProgress() {
    setText(this.#progress, this.#progressText(this.#filled.size));
  }

  showClosed() {
    const textAreas = this.element.querySelectorAll("textarea");
    const inputs = [...this.#inputs, ...textAreas, byId("minutes", HTMLInputElement)];
    for (const input of inputs) input.readOnly = Boolean(this.sheet.closed);
  }
}
