/** The grid's shape: its cells, their fields, and which lies next to which. */

import { TextMarks } from "../spans/text-marks.js";
import { commentPosition, editKey, MINUTES_KEY, scoreKey, spansKey, totalKey } from "./field-keys.js";

/**
 * @import {Span, SpanRules} from "../spans/spans.js"
 *
 * @typedef {{key: string, label: string, meaning: string}} Category
 * @typedef {{lowest: number, highest: number}} Scale
 * @typedef {{categories: Category[], lowest: number, highest: number, overall: string | null}} Rubric
 * @typedef {{lang: string, dir: string}} Language
 * @typedef {{score: number, label: string}} Landmark What a place on the slider means.
 *
 * @typedef {object} Protocol
 * @property {boolean} has_document_scores
 * @property {boolean} has_post_edits
 * @property {Landmark[]} landmarks With these, each score has a slider.
 * @property {SpanRules | null} spans
 *
 * @typedef {object} Segment
 * @property {number} position
 * @property {number} last_position Later than `position` where the row has several segments as one.
 * @property {string | null} source Null where the reference stands in its place.
 * @property {string | null} reference
 * @property {(string | null)[]} texts
 * @property {(Span[] | null)[]} suggestions
 *
 * @typedef {object} Feedback
 * @property {number} position
 * @property {number} column From 1.
 * @property {Record<string, [number, number]>} ranges
 * @property {Span[] | null} spans Null if no marks are expected, and empty if the text has no errors.
 * @property {string} text
 *
 * @typedef {object} GridData
 * @property {string | null} owner Null for someone who only reads.
 * @property {{values: string, submit: string}} urls
 * @property {string} title
 * @property {number} last_correction
 * @property {Language} source
 * @property {Language} target
 * @property {Rubric} rubric
 * @property {Protocol} protocol
 * @property {boolean} hides_source
 * @property {string[]} columns
 * @property {{characters: number, minutes: number}} limits
 * @property {string[]} before
 * @property {string[]} after
 * @property {Segment[]} segments
 * @property {Feedback[]} feedback
 * @property {import("../saving/outbox.js").SheetState} state
 *
 * @typedef {object} RatedText One translation of one segment or, with no segment, of the whole passage.
 * @property {Segment | null} segment
 * @property {number} row
 * @property {number} column From 0.
 * @property {string} text
 * @property {string} label
 * @property {string | null} editField Null for the whole passage, and in a protocol without post-edits.
 * @property {Cell[]} cells Its marks, and then its scores.
 * @property {Cell | null} marksCell
 * @property {Cell[]} scoreCells
 * @property {RatedText[]} twins The others of its row that have the same text.
 *
 * @typedef {object} Cell Holds one score, or all the marks of a text.
 * @property {string} field
 * @property {RatedText} ratedText
 * @property {Category} category
 * @property {Scale} scale
 * @property {TextMarks | null} marks Null for a score.
 * @property {number} place Among the categories. The marks come before them, at -1.
 * @property {number} index In reading order.
 */

/** What the cell of a text's marks is called, and what it asks for. */
export const ERRORS = {
  key: "errors",
  label: "Errors",
  meaning: "Mark the words that are wrong, or answer “No errors”.",
};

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
    /** What a cell holds, for people. */
    this.cellNoun = data.protocol.spans ? "answer" : "score";
    const segments = data.protocol.has_document_scores ? [...data.segments, null] : data.segments;
    /** A translation that lacks the segment is null. A last row may rate the whole passage. */
    this.rows = segments.map((segment, row) => this.#row(segment, row));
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
    const rowLabel = segment ? rowName(segment) : "Whole passage";
    const label = `${rowLabel}, ${this.data.columns[column]}`;
    const { protocol, rubric } = this.data;
    const editField = segment && protocol.has_post_edits ? editKey(segment.position, column + 1) : null;
    /** @type {RatedText} */
    const ratedText = {
      segment,
      row,
      column,
      text,
      label,
      editField,
      cells: [],
      marksCell: null,
      scoreCells: [],
      twins: [],
    };
    if (editField) this.ratedTextOf.set(editField, ratedText);
    if (segment && protocol.spans) {
      const marks = new TextMarks(protocol.spans, segment, column);
      ratedText.marksCell = this.#addCell(ratedText, spansKey(segment.position, column + 1), ERRORS, marks);
    }
    for (const category of rubric.categories) {
      const field = segment
        ? scoreKey(segment.position, column + 1, category.key)
        : totalKey(column + 1, category.key);
      ratedText.scoreCells.push(this.#addCell(ratedText, field, category, null));
    }
    return ratedText;
  }

  /**
   * @param {RatedText} ratedText
   * @param {string} field
   * @param {Category} category
   * @param {TextMarks | null} marks
   */
  #addCell(ratedText, field, category, marks) {
    const place = marks ? -1 : ratedText.scoreCells.length;
    const scale = this.data.rubric;
    const cell = { field, ratedText, category, scale, marks, place, index: this.cells.length };
    ratedText.cells.push(cell);
    this.cells.push(cell);
    this.cellOf.set(field, cell);
    return cell;
  }

  /** @param {number} row */
  cellsOfRow(row) {
    return this.rows[row].flatMap((ratedText) => ratedText?.cells ?? []);
  }

  /**
   * The row's score cells from left to right, with null where a translation lacks the segment.
   * @param {number} row
   */
  line(row) {
    const gap = this.data.rubric.categories.map(() => null);
    return this.rows[row].flatMap((ratedText) => ratedText?.scoreCells ?? gap);
  }

  /**
   * The nearest cell straight below (1) or above (-1).
   * @param {Cell} cell
   * @param {number} step
   */
  vertical(cell, step) {
    for (let row = cell.ratedText.row + step; this.rows[row]; row += step) {
      const ratedText = this.rows[row][cell.ratedText.column];
      if (ratedText) return ratedText.scoreCells[cell.place] ?? ratedText.cells[0];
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
    return row < 0 ? null : this.cellsOfRow(row).at(0);
  }
}

/** @param {Segment} segment */
function rowName(segment) {
  const noun = segment.last_position > segment.position ? "Segments" : "Segment";
  return `${noun} ${positionsOf(segment)}`;
}

/** @param {Segment} segment */
export function positionsOf({ position, last_position: last }) {
  return last > position ? `${position}–${last}` : `${position}`;
}
