/** The marks of every text, drawn in its words and listed under them. */

import { make } from "../dom.js";
import { actionButton } from "../grid/action-button.js";
import {
  capitalised,
  extentOf,
  isGraded,
  NO_ERRORS,
  placeInWords,
  quoted,
  readingOrder,
  severitiesOf,
  spanInWords,
} from "./spans.js";

/**
 * @import {Entry} from "../grid/entry.js"
 * @import {Cell} from "../grid/model.js"
 * @import {GridView} from "../grid/view.js"
 * @import {Highlight, ShownText} from "./shown-text.js"
 * @import {Side, Span, SpanRules} from "./spans.js"
 */

/**
 * Each level has a line of its own as well as a colour. Of two severities, the worse looks like the third.
 * @param {string} severity
 * @param {SpanRules} rules
 */
export function severityClass(severity, rules) {
  const severities = severitiesOf(rules);
  const rank = severities.indexOf(severity);
  if (rank < 0) return "ungraded";
  if (rank === 0) return "mild";
  return rank === severities.length - 1 ? "severe" : "middling";
}

/**
 * A span in words, with its severity first.
 * @param {Span} span
 * @param {SpanRules} rules
 * @param {string} ungraded What stands in for a severity that it lacks.
 */
export function spanLine(span, rules, ungraded) {
  const severity = capitalised(span.severity) || ungraded;
  const parts = [
    make("span", { className: `severity ${severityClass(span.severity, rules)}` }, severity),
    make("span", {}, placeInWords(span)),
  ];
  if (span.correction !== null) {
    parts.push(make("span", {}, span.correction ? `→ ${quoted(span.correction)}` : "→ deleted"));
  }
  if (span.category) parts.push(make("bdi", { className: "quiet" }, span.category.replaceAll("/", " / ")));
  if (span.origin === "suggested") parts.push(make("span", { className: "quiet" }, "(suggested)"));
  if (span.note) parts.push(make("bdi", { className: "mark-note" }, span.note));
  return parts.flatMap((part) => [part, " "]);
}

/**
 * @param {Span} span
 * @param {ShownText} shown
 * @param {SpanRules} rules
 * @returns {Highlight | null}
 */
export function highlightOf(span, shown, rules) {
  const extent = extentOf(span);
  // An unsent mark may be of a wording that has been corrected since.
  if (!extent || shown.wording.slice(extent) !== span.text) return null;
  return { ...extent, className: severityClass(span.severity, rules), title: spanInWords(span) };
}

export class MarksView {
  /** @type {Map<Cell, {list: HTMLElement, keep: HTMLElement, noErrors: HTMLElement}>} */
  #parts = new Map();
  /** @type {Entry | null} Known once the grid is built. */
  #entry = null;
  /** @type {Cell | null} */
  #cursorCell = null;
  #drawnCursor = "";

  /**
   * @param {GridView} view
   * @param {SpanRules} rules
   */
  constructor(view, rules) {
    this.view = view;
    this.rules = rules;
  }

  /**
   * The list of a text's marks, and the line with its cell and buttons.
   * @param {Cell} cell
   * @param {HTMLInputElement} input
   */
  build(cell, input) {
    const { ratedText } = cell;
    const list = make("div", { className: "mark-list" });
    const keep = actionButton(ratedText, "keepMarks", "Keep", "small when-open");
    keep.hidden = true;
    const noErrors = actionButton(ratedText, "noErrors", "No errors", "small when-open");
    noErrors.ariaPressed = "false";
    const omission = actionButton(ratedText, "mark", "Omission", "small when-open");
    omission.dataset.command = JSON.stringify({ kind: "addOmission" });
    const edit = ratedText.editField ? actionButton(ratedText, "edit", "Edit", "small when-open") : "";
    input.className = "marks-cell";
    input.placeholder = "Errors?";
    this.#parts.set(cell, { list, keep, noErrors });
    return { list, tools: make("div", { className: "mark-tools" }, input, keep, noErrors, omission, edit) };
  }

  /** @param {Cell} cell */
  #spans(cell) {
    return cell.marks?.spans(this.view.sheet.get(cell.field)) ?? [];
  }

  /** @param {Cell} cell */
  show(cell) {
    const parts = this.#parts.get(cell);
    if (!parts) return;
    const { ratedText } = cell;
    const value = this.view.sheet.get(cell.field);
    const spans = this.#spans(cell);
    const lines = readingOrder(spans).map((index) => {
      const line = actionButton(ratedText, "mark", "", "mark-line");
      line.dataset.command = JSON.stringify({ kind: "open", index });
      line.classList.toggle("open", this.#isOpen(cell, index));
      const span = spans[index];
      line.append(...spanLine(span, this.rules, "To grade"));
      if (span.severity && !isGraded(span, this.rules)) line.append(make("strong", {}, "No category yet"));
      return line;
    });
    parts.list.replaceChildren(...lines);
    const isSuggested = value === null && spans.length > 0;
    parts.list.classList.toggle("suggested", isSuggested);
    parts.keep.hidden = !isSuggested;
    parts.noErrors.ariaPressed = `${value === NO_ERRORS}`;
    this.#drawText(ratedText.row, "translation", [cell]);
    if (!this.rules.sides.includes("source")) return;
    // The source is shared, so it shows the marks of the text at the cursor if that is in its row.
    const isCursorRow = this.#cursorCell?.ratedText.row === ratedText.row && !this.view.sheet.closed;
    const rowCells = this.view.model.rows[ratedText.row].flatMap((other) => other?.marksCell ?? []);
    const shownCells = isCursorRow ? rowCells.filter((other) => other === this.#cursorCell) : rowCells;
    this.#drawText(ratedText.row, "source", shownCells);
  }

  /**
   * @param {Cell} cell
   * @param {number} index
   */
  #isOpen(cell, index) {
    const open = this.#entry?.marker.open;
    return open?.cell === cell && open.index === index;
  }

  /**
   * @param {number} row
   * @param {Side} side
   * @param {Cell[]} cells
   */
  #drawText(row, side, cells) {
    const shown = side === "source" ? this.view.sources[row] : this.view.shownTexts.get(cells[0].ratedText);
    if (!shown) return;
    shown.marks = cells.flatMap((cell) =>
      this.#spans(cell).flatMap((span, index) => {
        const highlight = span.side === side && highlightOf(span, shown, this.rules);
        if (highlight && this.#isOpen(cell, index)) highlight.className += " open";
        return highlight || [];
      }),
    );
    shown.tags = this.#tags(cells).filter((word) => word.side === side);
    shown.typedTag = this.#entry?.marker.typedTag ?? "";
    shown.draw();
  }

  /** @param {Cell[]} cells */
  #tags(cells) {
    if (!this.#entry) return [];
    const { marker, cursor } = this.#entry;
    if (!marker.showsTags || !cursor.marks || !cells.includes(cursor)) return [];
    return marker.taggedWords(cursor, cursor.marks);
  }

  /**
   * Shows the open mark and the word tags.
   * @param {Entry} entry
   */
  drawCursor(entry) {
    const { cursor, marker } = entry;
    const drawn = JSON.stringify([cursor.index, marker.open?.index, marker.showsTags, marker.typedTag]);
    if (drawn === this.#drawnCursor) return;
    this.#drawnCursor = drawn;
    this.#entry = entry;
    const left = this.#cursorCell;
    this.#cursorCell = cursor.ratedText.marksCell;
    if (left && left !== this.#cursorCell) this.show(left);
    if (this.#cursorCell) this.show(this.#cursorCell);
  }
}
