/** The grid's rows as elements, kept in step with the sheet. */

import { byId, counted, make, NUMBERS, setText } from "../dom.js";
import { MarksView } from "../spans/marks-view.js";
import { ShownText } from "../spans/shown-text.js";
import { abbreviations } from "./abbreviations.js";
import { actionButton } from "./action-button.js";
import { contextAfter, contextBefore } from "./context.js";
import { commentKey } from "./field-keys.js";
import { positionsOf } from "./model.js";
import { isAnswered } from "./shortcuts.js";
import { landmarkLabels, makeSlider, showOnSlider } from "./slider.js";
import { CommentBox, PostEdit } from "./texts.js";

/**
 * @import {Cell, GridModel, Segment, RatedText} from "./model.js"
 * @import {Sheet} from "../saving/sheet.js"
 */

const ROWS_PER_BLOCK = 12;

export class GridView {
  element = byId("sheet");
  /** @type {(reason: string) => void} */
  onRefusedText = () => {};
  /** @type {Map<EventTarget, Cell>} */
  cellAt = new Map();
  /** @type {Map<string, PostEdit | CommentBox>} */
  texts = new Map();
  /** @type {Map<RatedText, ShownText>} The texts that are not typed in where they stand. */
  shownTexts = new Map();
  /** @type {(ShownText | null)[]} By row. */
  sources = [];
  /** @type {Map<Cell, HTMLElement>} */
  #sliders = new Map();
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
    this.marks = data.protocol.spans && new MarksView(this, data.protocol.spans);
    const shortLabels = abbreviations(categories.map((category) => category.label));
    this.heads = data.columns.map(() =>
      categories.map(({ label, meaning }, place) =>
        make("span", { title: `${label}: ${meaning}` }, shortLabels[place]),
      ),
    );
    this.columnHeads = this.#appendHeads();
    this.rows = model.rows.map((ratedTexts, row) => this.#row(data.segments[row] ?? null, ratedTexts));
    this.#appendRows();
    for (const cell of model.cells) {
      if (sheet.get(cell.field) !== null || cell.marks?.suggestions.length) this.showScore(cell);
    }
    // As wide as it will ever be, so that the keypad beside it never moves under a finger.
    this.#progress.style.setProperty("--characters", `${this.#progressText(model.cells.length).length}`);
    this.#showProgress();
  }

  #appendHeads() {
    const { columns, protocol, hides_source } = this.model.data;
    const columnHeads = columns.map((name, column) =>
      make(
        "div",
        { className: "version" },
        make("bdi", { className: "clipped" }, name),
        protocol.landmarks.length
          ? landmarkLabels(protocol.landmarks)
          : make("div", { className: "scores" }, ...this.heads[column]),
      ),
    );
    const sourceHead = make("div", { className: "source" }, hides_source ? "Reference" : "Source");
    byId("column-heads").append(sourceHead, ...columnHeads);
    return columnHeads;
  }

  #appendRows() {
    const { data } = this.model;
    const segmentRows = this.rows.slice(0, data.segments.length);
    const wholePassageRow = this.rows[segmentRows.length] ?? "";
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
      source.append(
        make(
          "div",
          { className: "wording" },
          make("span", { className: "position" }, positionsOf(segment)),
          ...this.#sourceAndReference(segment),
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

  /** @param {Segment} segment */
  #sourceAndReference({ source, reference }) {
    const { data } = this.model;
    const shown = source === null ? null : new ShownText(source, data.source);
    this.sources.push(shown);
    shown?.element.classList.add("source-text");
    if (data.protocol.spans?.sides.includes("source")) shown?.element.classList.add("markable");
    const elements = shown ? [shown.element] : [];
    if (reference === null) return elements;
    const label = make("p", { className: "reference-label" }, "Reference");
    return [
      ...elements,
      label,
      make("div", { className: "text source-text reference", ...data.target }, reference),
    ];
  }

  /** @param {RatedText} ratedText */
  #textAndScores(ratedText) {
    const { segment, marksCell, twins } = ratedText;
    const scores = this.#scores(ratedText);
    if (!segment) return [actionButton(ratedText, "read", "Read as running text", "small"), scores];
    const wording = this.#wording(ratedText);
    const marks = marksCell && this.marks?.build(marksCell, this.#scoreInput(marksCell));
    if (marks) wording.append(marks.list);
    return [wording, twins.length ? this.#twinsNote(ratedText) : "", marks?.tools ?? "", scores];
  }

  /** @param {RatedText} ratedText */
  #scores({ scoreCells }) {
    if (!scoreCells.length) return "";
    const { landmarks } = this.model.data.protocol;
    const scores = make("div", { className: "scores" }, ...scoreCells.map((cell) => this.#scoreInput(cell)));
    if (!landmarks.length) return scores;
    const [cell] = scoreCells;
    const slider = makeSlider(cell, landmarks);
    this.#sliders.set(cell, slider);
    scores.classList.add("with-slider");
    scores.append(slider);
    return scores;
  }

  /**
   * A text is typed in where it stands, unless a click on it makes a mark. Its post-edit then opens under it.
   * @param {RatedText} ratedText
   */
  #wording(ratedText) {
    const { editField, marksCell, text } = ratedText;
    const wording = make("div", { className: "wording" });
    if (text === "") wording.append(make("span", { className: "chip warning", lang: "en" }, "Empty output"));
    if (marksCell || !editField) {
      const shown = new ShownText(text, this.model.data.target);
      shown.element.classList.toggle("markable", marksCell !== null);
      this.shownTexts.set(ratedText, shown);
      wording.append(shown.element);
    }
    if (editField) {
      const postEdit = new PostEdit(this, editField, ratedText);
      postEdit.box.classList.toggle("on-request", marksCell !== null);
      this.texts.set(editField, postEdit);
      wording.append(postEdit.box);
      postEdit.show();
    }
    return wording;
  }

  /** @param {RatedText} ratedText */
  #twinsNote(ratedText) {
    const twinNumbers = ratedText.twins.map((twin) => twin.column + 1).join(", ");
    const twinsButton = actionButton(
      ratedText,
      "same",
      `Copy ${this.model.cellNoun}s here`,
      "small when-open",
    );
    const twinsLabel = make("span", { className: "twins" }, `Same text as ${twinNumbers}`);
    return make("p", { className: "twins-note" }, twinsLabel, twinsButton);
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
    const isFilled = isAnswered(this.sheet, cell);
    const text = typed ?? cell.marks?.summary(score) ?? `${score ?? ""}`;
    if (input.value !== text) input.value = text;
    input.classList.toggle("filled", isFilled);
    input.classList.toggle("long", text.length > 3);
    if (isFilled) this.#filled.add(cell);
    else this.#filled.delete(cell);
    if (cell.marks) this.marks?.show(cell);
    const slider = this.#sliders.get(cell);
    if (slider) showOnSlider(slider, score === null ? null : Number(score), cell.scale);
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
    return `${NUMBERS.format(filled)} of ${counted(this.model.cells.length, this.model.cellNoun)}`;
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
