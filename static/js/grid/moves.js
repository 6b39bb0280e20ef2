/** Where the cursor goes: with each key that only moves, and after a text. */

import { isAnswered, nextMissing } from "./shortcuts.js";

/**
 * @import {Cell, GridModel} from "./model.js"
 * @import {Sheet} from "../saving/sheet.js"
 * @typedef {(cell: Cell, model: GridModel, sheet: Sheet) => Cell | null | undefined} Move
 */

/** @satisfies {Record<string, Move>} */
export const MOVES = {
  left: (cell, model) => model.cells[cell.index - 1],
  right: (cell, model) => model.cells[cell.index + 1],
  up: (cell, model) => model.vertical(cell, -1),
  down: (cell, model) => model.vertical(cell, 1),
  rowStart: (cell, model) => model.cellsOfRow(cell.ratedText.row).at(0),
  rowEnd: (cell, model) => model.cellsOfRow(cell.ratedText.row).at(-1),
  first: (_, model) => model.cells[0],
  last: (_, model) => model.cells.at(-1),
  missing: (cell, model, sheet) => nextMissing(model, sheet, cell.index + 1),
};

/**
 * Where scoring goes on after a post-edit or comment. It is a filled cell only if the rater chose that beside this text.
 * @param {GridModel} model
 * @param {Sheet} sheet
 * @param {string} field The text's.
 * @param {Cell} cursor
 * @param {boolean} isChosen Whether the rater put the cursor there.
 * @returns {Cell | undefined} None if no cell is empty.
 */
export function cellAfterText(model, sheet, field, cursor, isChosen) {
  const edited = model.ratedTextOf.get(field);
  const isEmpty = !isAnswered(sheet, cursor);
  const isBeside = edited
    ? cursor.ratedText === edited
    : cursor.ratedText.row === model.cellNear(field)?.ratedText.row;
  // A post-edit makes marks, which are graded at their cell.
  if (isBeside && (isEmpty || (edited && cursor.marks))) return cursor;
  const gap = edited?.cells.find((cell) => !isAnswered(sheet, cell));
  if (gap) return gap;
  return isBeside && isChosen ? cursor : nextMissing(model, sheet, cursor.index);
}
