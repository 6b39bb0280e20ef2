/** Where each key that only moves leads. */

import { nextMissing } from "./shortcuts.js";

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
