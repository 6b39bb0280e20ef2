/** The grid's shape: its cells, their field names, and which lies next to which. */

/**
 * @typedef {{key: string, label: string, meaning: string}} Category
 * @typedef {{categories: Category[], lowest: number, highest: number, overall: string}} Rubric
 * @typedef {{lang: string, dir: string}} Language
 * @typedef {{position: number, source: string, texts: (string | null)[]}} Segment
 *
 * @typedef {object} GridData
 * @property {string | null} owner Null for someone who only reads.
 * @property {{values: string, submit: string}} urls
 * @property {string} title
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
 * @typedef {object} Version One translation of one segment or, with no segment, of the whole passage.
 * @property {Segment | null} segment
 * @property {number} row
 * @property {number} column From 0.
 * @property {string} text
 * @property {string} label
 * @property {string} editField
 * @property {Cell[]} cells
 * @property {Version[]} twins The others of its row that have the same text.
 *
 * @typedef {object} Cell
 * @property {string} field
 * @property {Version} version
 * @property {Category} category
 * @property {number} place Among its version's cells.
 * @property {number} index In reading order.
 */

/** @param {string} text */
const comparable = (text) => text.normalize("NFC").replace(/\s+/g, " ");

/** @param {Segment} segment */
export const commentField = (segment) => `comment/${segment.position}`;

export class GridModel {
  /** @type {Cell[]} */
  cells = [];
  /** @type {Map<string, Cell>} */
  cellOf = new Map();
  /** @type {Map<string, Version>} */
  versionOf = new Map();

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
    const versions = this.data.columns.map((name, column) => {
      const text = segment ? segment.texts[column] : "";
      if (text === null) return null;
      const at = segment ? `${segment.position}/${column + 1}` : `${column + 1}`;
      const label = `${segment ? `Segment ${segment.position}` : "Whole passage"}, ${name}`;
      /** @type {Version} */
      const version = { segment, row, column, text, label, editField: `edit/${at}`, cells: [], twins: [] };
      if (segment) this.versionOf.set(version.editField, version);
      version.cells = this.data.rubric.categories.map((category, place) => {
        const field = `${segment ? "score" : "total"}/${at}/${category.key}`;
        const cell = { field, version, category, place, index: this.cells.length };
        this.cells.push(cell);
        this.cellOf.set(field, cell);
        return cell;
      });
      return version;
    });
    const present = segment ? versions.filter((version) => version !== null) : [];
    const texts = present.map((version) => comparable(version.text));
    present.forEach((version, index) => {
      version.twins = present.filter((_, other) => other !== index && texts[other] === texts[index]);
    });
    return versions;
  }

  /**
   * The row's cells from left to right, with null where a translation lacks the segment.
   * @param {number} row
   */
  line(row) {
    return this.rows[row].flatMap((version) => version?.cells ?? this.data.rubric.categories.map(() => null));
  }

  /**
   * The nearest cell straight below (1) or above (-1).
   * @param {Cell} cell
   * @param {number} step
   */
  vertical(cell, step) {
    for (let row = cell.version.row + step; this.rows[row]; row += step) {
      const version = this.rows[row][cell.version.column];
      if (version) return version.cells[cell.place];
    }
    return cell;
  }

  /** @param {string} field */
  labelOf(field) {
    const cell = this.cellOf.get(field);
    if (cell) return `${cell.version.label}, ${cell.category.label}`;
    const version = this.versionOf.get(field);
    if (version) return `${version.label}, post-edit`;
    return field === "minutes" ? "Minutes spent" : `Segment ${field.split("/")[1]}, comment`;
  }
}
