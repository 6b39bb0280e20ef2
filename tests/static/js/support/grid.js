/** A grid without a page. */

import { ScoreEntry } from "../../../../static/js/grid/entry.js";
import { UndoHistory } from "../../../../static/js/grid/history.js";
import { GridModel } from "../../../../static/js/grid/model.js";
import { Sheet } from "../../../../static/js/saving/sheet.js";

const CATEGORIES = [
  { key: "style", label: "Style" },
  { key: "overall", label: "Overall" },
];
const TEXTS = [
  ["One.", "Uno."],
  ["Two.", "Dos."],
];

/** `texts` has a row for each segment, with the texts of translations A and B. */
export function makeGrid({ texts = TEXTS, lowest = 0, highest = 6, values = {} } = {}) {
  const model = new GridModel({
    columns: ["A", "B"],
    rubric: { categories: CATEGORIES, lowest, highest, overall: "overall" },
    segments: texts.map((row, index) => ({ position: index + 1, source: "", texts: row })),
  });
  const sheet = new Sheet(null, { sheetUrl: "/sheet/", title: "doc" }, { closed: "", values });
  const history = new UndoHistory(sheet);
  const cursor = {
    cell: model.cells[0],
    view: { showScore() {} },
    goTo(cell) {
      this.cell = cell;
    },
    goToField(field) {
      this.cell = model.cellOf.get(field);
    },
  };
  const entry = new ScoreEntry(model, history, cursor);

  function type(keys) {
    for (const key of keys) {
      if (key === ".") entry.point();
      else entry.digit(key);
    }
  }

  /** In reading order, up to the last one that is filled in. */
  function scores() {
    const all = model.cells.map((cell) => sheet.get(cell.field));
    const lastFilled = all.findLastIndex((score) => score !== null);
    return all.slice(0, lastFilled + 1);
  }
  return { model, sheet, history, cursor, entry, type, scores };
}
