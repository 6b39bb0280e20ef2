/** The grid's rows as elements, kept in step with the sheet. */

import { byId, counted, make, setText } from "../dom.js";
import { commentField } from "./model.js";
import { CommentBox, PostEdit } from "./texts.js";

/**
 * @import {Cell, GridModel, Segment, Version} from "./model.js"
 * @import {UndoHistory} from "./history.js"
 */

const NEAR_CONTEXT = 3;
const ROWS_PER_BLOCK = 12;
// Pixels for one score with the source beside the translations, at the least, and for a column's margins.
const [ROOMY_SCORE, NARROWEST_SCORE, MARGINS] = [32, 28, 18];

/** @param {string} label */
const abbreviated = (label) => ([...label].length <= 5 ? label : [...label].slice(0, 4).join(""));

const SETTLING_FRAMES = 5;

export class GridView {
  sheet = byId("sheet");
  /** Whether the cursor may have been scrolled out of sight. */
  hasScrolled = false;
  #settling = 0;
  /** @type {Map<EventTarget, Cell>} */
  cellAt = new Map();
  /** @type {Map<string, PostEdit | CommentBox>} */
  texts = new Map();
  /** @type {HTMLInputElement[]} */
  #inputs = [];
  /** @type {Set<Cell>} */
  #filled = new Set();
  #across = 1;

  /**
   * @param {GridModel} model
   * @param {UndoHistory} history
   */
  constructor(model, history) {
    this.model = model;
    this.history = history;
    this.values = history.sheet;
    const { data } = model;
    this.heads = data.columns.map(() =>
      data.rubric.categories.map(({ label, meaning }) =>
        make("span", { title: `${label}: ${meaning}` }, abbreviated(label)),
      ),
    );
    byId("column-heads").append(
      make("div", { className: "source" }, "Source"),
      ...data.columns.map((name, column) =>
        make(
          "div",
          { className: "version" },
          make("bdi", { className: "clipped" }, name),
          make("div", { className: "scores" }, ...this.heads[column]),
        ),
      ),
    );
    this.rows = model.rows.map((versions, row) => this.#row(data.segments[row] ?? null, versions));
    const rows = byId("rows");
    rows.append(this.#context("Before the passage", data.before, -1));
    // Each frame costs the browser a little for every row that it skips, so it skips them in blocks.
    for (let at = 0; at < data.segments.length; at += ROWS_PER_BLOCK) {
      const block = make(
        "div",
        { className: "block" },
        ...this.rows.slice(at, Math.min(at + ROWS_PER_BLOCK, data.segments.length)),
      );
      block.style.setProperty("--rows", `${block.children.length}`);
      rows.append(block);
    }
    rows.append(this.#context("After the passage", data.after, 1), ...this.rows.slice(-1));
    this.#arrange();
    addEventListener("resize", () => this.#arrange());
    this.sheet.addEventListener("scroll", () => (this.hasScrolled = true), { passive: true });
    this.#showProgress();
  }

  /**
   * @param {string} title
   * @param {string[]} sources
   * @param {number} side
   */
  #context(title, sources, side) {
    if (!sources.length) return "";
    const cut = side < 0 ? Math.max(0, sources.length - NEAR_CONTEXT) : NEAR_CONTEXT;
    const [near, far] =
      side < 0 ? [sources.slice(cut), sources.slice(0, cut)] : [sources.slice(0, cut), sources.slice(cut)];
    const text = (/** @type {string[]} */ part) =>
      make("p", { className: "text", ...this.model.data.source }, part.join(" "));
    const more = far.length
      ? make("details", {}, make("summary", {}, counted(far.length, "more segment")), text(far))
      : "";
    return make(
      "div",
      { className: "context" },
      make("h2", {}, `${title}, for context`),
      ...(side < 0 ? [more, text(near)] : [text(near), more]),
    );
  }

  /**
   * @param {Segment | null} segment
   * @param {(Version | null)[]} versions
   */
  #row(segment, versions) {
    const source = make("div", { className: "source" });
    if (segment) {
      const comment = new CommentBox(this, commentField(segment));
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
    const columns = versions.map((version, column) =>
      make(
        "div",
        { className: "version" },
        make("bdi", { className: "position version-name" }, this.model.data.columns[column]),
        ...(version
          ? this.#version(version)
          : [make("p", { className: "help" }, "No text for this segment.")]),
      ),
    );
    return make("div", { className: `grid-row ${segment ? "segment" : "whole"}` }, source, ...columns);
  }

  /** @param {Version} version */
  #version(version) {
    /** @type {(action: string, label: string, className: string) => HTMLElement} */
    const actionButton = (action, label, className) => {
      const element = make("button", { type: "button", className, tabIndex: -1 }, label);
      Object.assign(element.dataset, { action, cell: version.cells[0].field });
      return element;
    };
    const scores = make("div", { className: "scores" }, ...version.cells.map((cell) => this.#score(cell)));
    if (!version.segment) return [actionButton("read", "Read as running text", "small"), scores];
    const edit = new PostEdit(this, version, () => actionButton("reset", "Reset", "small when-open"));
    this.texts.set(edit.field, edit);
    const twins = version.twins.map((twin) => twin.column + 1).join(", ");
    return [
      edit.element,
      ...(twins ? [actionButton("same", `Same text as ${twins}`, "small twins")] : []),
      scores,
    ];
  }

  /** @param {Cell} cell */
  #score(cell) {
    const input = document.createElement("input");
    input.name = cell.field;
    input.autocomplete = "off";
    // The keypad at the foot of the page leaves more of the texts in view than a tablet's own would.
    input.inputMode = "none";
    input.ariaLabel = this.model.labelOf(cell.field);
    if (cell.category.key === this.model.data.rubric.overall) input.className = "overall";
    this.#inputs[cell.index] = input;
    this.cellAt.set(input, cell);
    if (this.values.get(cell.field) !== null) this.showScore(cell);
    return input;
  }

  /** Puts the source beside the translations if there is room, else above them, else wraps them as well. */
  #arrange() {
    const { columns, rubric } = this.model.data;
    const fitting = (/** @type {number} */ score) =>
      innerWidth / (rubric.categories.length * score + MARGINS);
    const lines = Math.ceil(columns.length / Math.max(1, Math.floor(fitting(NARROWEST_SCORE))));
    this.#across = Math.ceil(columns.length / lines);
    this.sheet.dataset.layout =
      lines > 1 ? "wrapped" : fitting(ROOMY_SCORE) >= columns.length + 0.9 ? "beside" : "above";
    this.sheet.style.setProperty("--across", `${this.#across}`);
    this.sheet.style.setProperty("--categories", `${rubric.categories.length}`);
    this.heads.forEach(([head], column) =>
      head.closest(".version")?.classList.toggle("spare", column >= this.#across),
    );
  }

  /** @param {Cell} cell */
  input(cell) {
    return this.#inputs[cell.index];
  }

  /** @param {Cell} cell */
  head(cell) {
    return this.heads[cell.version.column % this.#across][cell.place];
  }

  /**
   * Shows the cell's value, or what is being typed in it.
   * @param {Cell} cell
   * @param {string} [typed]
   */
  showScore(cell, typed) {
    const [input, score] = [this.input(cell), this.values.get(cell.field)];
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
    setText(
      byId("progress"),
      `${this.#filled.size.toLocaleString("en")} of ${counted(this.model.cells.length, "score")}`,
    );
  }

  showClosed() {
    const { closed } = this.values;
    for (const input of [
      ...this.#inputs,
      ...this.sheet.querySelectorAll("textarea"),
      byId("minutes", HTMLInputElement),
    ]) {
      input.readOnly = Boolean(closed);
    }
  }

  /**
   * Brings the cell's whole row into view, since a score needs its texts.
   * @param {Cell} cell
   */
  reveal(cell) {
    this.#scrollTo(cell);
    // Rows get their true height only as they come near, which can push this one out of sight again.
    const settle = (/** @type {number} */ height, framesLeft = SETTLING_FRAMES) => {
      cancelAnimationFrame(this.#settling);
      if (!framesLeft) return;
      this.#settling = requestAnimationFrame(() => {
        const { scrollHeight } = this.sheet;
        if (scrollHeight === height) return settle(height, framesLeft - 1);
        this.#scrollTo(cell);
        settle(scrollHeight, framesLeft - 1);
      });
    };
    settle(this.sheet.scrollHeight);
  }

  /** @param {Cell} cell */
  #scrollTo(cell) {
    const row = this.rows[cell.version.row];
    const { top, bottom, height } = row.getBoundingClientRect();
    const [ceiling, floor] = [
      byId("column-heads").getBoundingClientRect().bottom,
      this.sheet.getBoundingClientRect().bottom,
    ];
    if (height > floor - ceiling) this.input(cell).scrollIntoView({ block: "nearest" });
    else if (top < ceiling - 1 || bottom > floor + 1) row.scrollIntoView({ block: "center" });
    this.hasScrolled = false;
  }
}
