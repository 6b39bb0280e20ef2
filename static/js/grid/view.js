/** The grid's rows as elements, kept in step with the sheet. */

import { byId, counted, make, setText } from "../dom.js";
import { contextAfter, contextBefore } from "./context.js";
import { commentKey } from "./field-keys.js";
import { CommentBox, PostEdit } from "./texts.js";

/**
 * @import {Cell, GridModel, Segment, RatedText} from "./model.js"
 * @import {UndoHistory} from "./history.js"
 */

const ROWS_PER_BLOCK = 12;
const SETTLING_FRAMES = 5;
// Pixels for one score with the source beside the translations, for one at the least, and for a column's margins.
const ROOMY_SCORE = 32;
const NARROWEST_SCORE = 28;
const MARGINS = 18;
const SOURCE_WIDTH_IN_COLUMNS = 0.9;

/** @param {string} label */
function abbreviated(label) {
  const characters = [...label];
  return characters.length <= 5 ? label : characters.slice(0, 4).join("");
}

/**
 * A button that acts on one text, wherever the cursor is.
 * @param {RatedText} ratedText
 * @param {string} action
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
  /** Whether the cursor may have been scrolled out of sight. */
  hasScrolled = false;
  #settlingFrame = 0;
  /** @type {Map<EventTarget, Cell>} */
  cellAt = new Map();
  /** @type {Map<string, PostEdit | CommentBox>} */
  texts = new Map();
  /** @type {HTMLInputElement[]} */
  #inputs = [];
  /** @type {Set<Cell>} */
  #filled = new Set();
  #columnsPerLine = 1;

  /**
   * @param {GridModel} model
   * @param {UndoHistory} history
   */
  constructor(model, history) {
    this.model = model;
    this.history = history;
    this.sheet = history.sheet;
    const { data } = model;
    this.heads = data.columns.map(() =>
      data.rubric.categories.map(({ label, meaning }) =>
        make("span", { title: `${label}: ${meaning}` }, abbreviated(label)),
      ),
    );
    this.#appendHeads();
    this.rows = model.rows.map((ratedTexts, row) => this.#row(data.segments[row] ?? null, ratedTexts));
    this.#appendRows();
    this.#arrange();
    addEventListener("resize", () => this.#arrange());
    const noteScrolling = () => {
      this.hasScrolled = true;
    };
    this.element.addEventListener("scroll", noteScrolling, { passive: true });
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
        make("div", {}, make("span", { className: "position" }, `${segment.position}`), text),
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
    const twinsButton = actionButton(ratedText, "same", `Same text as ${twinNumbers}`, "small twins");
    return [postEdit.element, twinsButton, scores];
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

  /** Puts the source beside the translations if there is room, else above them, else wraps them as well. */
  #arrange() {
    const { columns, rubric } = this.model.data;
    const narrowColumnsThatFit = innerWidth / (rubric.categories.length * NARROWEST_SCORE + MARGINS);
    const roomyColumnsThatFit = innerWidth / (rubric.categories.length * ROOMY_SCORE + MARGINS);
    const mostPerLine = Math.max(1, Math.floor(narrowColumnsThatFit));
    const lines = Math.ceil(columns.length / mostPerLine);
    this.#columnsPerLine = Math.ceil(columns.length / lines);
    const sourceFitsBeside = roomyColumnsThatFit >= columns.length + SOURCE_WIDTH_IN_COLUMNS;
    if (lines > 1) this.element.dataset.layout = "wrapped";
    else this.element.dataset.layout = sourceFitsBeside ? "beside" : "above";
    this.element.style.setProperty("--across", `${this.#columnsPerLine}`);
    this.element.style.setProperty("--categories", `${rubric.categories.length}`);
    this.heads.forEach(([head], column) =>
      head.closest(".version")?.classList.toggle("spare", column >= this.#columnsPerLine),
    );
  }

  /** @param {Cell} cell */
  input(cell) {
    return this.#inputs[cell.index];
  }

  /** @param {Cell} cell */
  head(cell) {
    return this.heads[cell.ratedText.column % this.#columnsPerLine][cell.place];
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
    if (input.value !== text && !input.classList.contains("editing")) input.value = text;
    input.classList.toggle("filled", score !== null);
    input.classList.toggle("long", text.length > 3);
    if (score === null) this.#filled.delete(cell);
    else this.#filled.add(cell);
  }

  /** @param {string} field */
  show(field) {
    const cell = this.model.cellOf.get(field);
    if (!cell) return this.texts.get(field)?.show();
    this.showScore(cell);
    this.#showProgress();
  }

  #showProgress() {
    const filled = this.#filled.size.toLocaleString("en");
    setText(byId("progress"), `${filled} of ${counted(this.model.cells.length, "score")}`);
  }

  showClosed() {
    const textAreas = this.element.querySelectorAll("textarea");
    const inputs = [...this.#inputs, ...textAreas, byId("minutes", HTMLInputElement)];
    for (const input of inputs) input.readOnly = Boolean(this.sheet.closed);
  }

  /**
   * Brings the cell's whole row into view, since a score needs its texts.
   * @param {Cell} cell
   */
  reveal(cell) {
    this.#scrollTo(cell);
    this.#keepInView(cell, this.element.scrollHeight, SETTLING_FRAMES);
  }

  /**
   * Rows get their true height only as they come near, which can push the cell out of sight again.
   * @param {Cell} cell
   * @param {number} lastHeight
   * @param {number} framesLeft
   */
  #keepInView(cell, lastHeight, framesLeft) {
    cancelAnimationFrame(this.#settlingFrame);
    if (!framesLeft) return;
    this.#settlingFrame = requestAnimationFrame(() => {
      const { scrollHeight } = this.element;
      if (scrollHeight !== lastHeight) this.#scrollTo(cell);
      this.#keepInView(cell, scrollHeight, framesLeft - 1);
    });
  }

  /** @param {Cell} cell */
  #scrollTo(cell) {
    const row = this.rows[cell.ratedText.row];
    const { top, bottom, height } = row.getBoundingClientRect();
    const ceiling = byId("column-heads").getBoundingClientRect().bottom;
    const floor = this.element.getBoundingClientRect().bottom;
    if (height > floor - ceiling) this.input(cell).scrollIntoView({ block: "nearest" });
    else if (top < ceiling - 1 || bottom > floor + 1) row.scrollIntoView({ block: "center" });
    this.hasScrolled = false;
  }
}
