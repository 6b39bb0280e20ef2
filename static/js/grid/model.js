/** The grid's shape: its cells, their fields, and which lies next to which. */

import { commentPosition, editKey, MINUTES_KEY, scoreKey, totalKey } from "./field-keys.js";

/**
 * @typedef {{key: string, label: string, meaning: string}} Category
 * @typedef {{lowest: number, highest: number}} Scale
 * @typedef {{categories: Category[], lowest: number, highest: number, overall: string}} Rubric
 * @typedef {{lang: string, dir: string}} Language
 * @typedef {{position: number, source: string, texts: (string | null)[]}} Segment
 *
 * @typedef {object} GridData
 * @property {string | null} owner Null for someone who only reads.
 * @property {{values: string, submit: string}} urls
 * @property {string} title
 * @property {number} last_correction
 * @property {Language} source
 * @property {Language} target
 * @property {Rubric} rubric
 * @property {string[]} columns
 * @property {{characters: number, minutes: number}} limits
 * @property {string[]} before
 * @property {string[]} after
 * @property {Segment[]} segments
 * @property {{position: number, column: number, ranges: Record<string, [number, number]>, text: string}[]} feedback
 * @property {import("../saving/outbox.js").SheetState} state
 *
 * @typedef {object} RatedText One translation of one segment or, with no segment, of the whole passage.
 * @property {Segment | null} segment
 * @property {number} row
 * @property {number} column From 0.
 * @property {string} text
 * @property {string} label
 * @property {string | null} editField The whole passage has no post-edit.
 * @property {Cell[]} cells
 * @property {RatedText[]} twins The others of its row that have the same text.
 *
 * @typedef {object} Cell
 * @property {string} field
 * @property {RatedText} ratedText
 * @property {Category} category
 * @property {Scale} scale
 * @property {number} place Among the cells of its text.
 * @property {number} index In reading order.
 */

/** @param {string} text */
const comparable = (text) => text.normalize("NFC").replace(/\s+/g, " ");

/** @param {RatedText[]} ratedTexts Those of one segment. */
function linkTwins(ratedTexts) {
  const texts = ratedTexts.map((ratedText) => comparable(ratedText.text));
  ratedTexts.forEach((ratedText, index) => {
    ratedText.twins = ratedTexts.filter((_, other) => other !== index && texts[other] === texts[index]);
  });
}

export class GridModel {
  /** @type {Cell[]} */
  cells = [];
  /** @type {Map<string, Cell>} By field. */
  cellOf = new Map();
  /** @type {Map<string, RatedText>} By the field of its post-edit. */
  ratedTextOf = new Map();

  /** @param {GridData} data */
  constructor(data) {
    this.data = data;
    /** A translation that lacks the segment is null. The last row rates the whole passage. */
    this.rows = [...data.segments, null].map((segment, row) => this.#row(segment, row));
  }

  /**
   * @param {Segment | null} segment
   * @param {number} row
   */
  #row(segment, row) {
    const ratedTexts = this.data.columns.map((_, column) => this.#addRatedText(segment, row, column));
    if (segment) linkTwins(ratedTexts.filter((ratedText) => ratedText !== null));
    return ratedTexts;
  }

  /**
   * @param {Segment | null} segment
   * @param {number} row
   * @param {number} column
   */
  #addRatedText(segment, row, column) {
    const text = segment ? segment.texts[column] : "";
    if (text === null) return null;
    const rowLabel = segment ? `Segment ${segment.position}` : "Whole passage";
    const label = `${rowLabel}, ${this.data.columns[column]}`;
    const editField = segment ? editKey(segment.position, column + 1) : null;
    /** @type {RatedText} */
    const ratedText = { segment, row, column, text, label, editField, cells: [], twins: [] };
    if (editField) this.ratedTextOf.set(editField, ratedText);
    for (const category of this.data.rubric.categories) this.#addCell(ratedText, category);
    return ratedText;
  }

  /**
   * @param {RatedText} ratedText
   * @param {Category} category
   */
  #addCell(ratedText, category) {
    const { segment, column, cells } = ratedText;
    const field = segment
      ? scoreKey(segment.position, column + 1, category.key)
      : totalKey(column + 1, category.key);
    const scale = this.data.rubric;
    const cell = { field, ratedText, category, scale, place: cells.length, index: this.cells.length };
    cells.push(cell);
    this.cells.push(cell);
    this.cellOf.set(field, cell);
  }

  /**
   * The row's cells from left to right, with null where a translation lacks the segment.
   * @param {number} row
   */
  line(row) {
    const gap = this.data.rubric.categories.map(() => null);
    return this.rows[row].flatMap((ratedText) => ratedText?.cells ?? gap);
  }

  /**
   * The nearest cell straight below (1) or above (-1).
   * @param {Cell} cell
   * @param {number} step
   */
  vertical(cell, step) {
    for (let row = cell.ratedText.row + step; this.rows[row]; row += step) {
      const ratedText = this.rows[row][cell.ratedText.column];
      if (ratedText) return ratedText.cells[cell.place];
    }
    return cell;
  }

  /** @param {string} field */
  labelOf(field) {
    const cell = this.cellOf.get(field);
    if (cell) return `${cell.ratedText.label}, ${cell.category.label}`;
    const ratedText = this.ratedTextOf.get(field);
    if (ratedText) return `${ratedText.label}, post-edit`;
    if (field === MINUTES_KEY) return "Minutes spent";
    return `Segment ${commentPosition(field)}, comment`;
  }

  /**
   * The field's own cell or, for a post-edit or a comment, the first one beside it.
   * @param {string} field
   */
  cellNear(field) {
    const cell = this.cellOf.get(field) ?? this.ratedTextOf.get(field)?.cells[0];
    if (cell) return cell;
    const position = commentPosition(field);
    const row = this.data.segments.findIndex((segment) => segment.position === position);
    return row < 0 ? null : this.line(row).find(Boolean);
  }
}
