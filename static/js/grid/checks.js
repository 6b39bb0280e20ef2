/** Scores that may be slips. They are pointed out at submit, and never block it. */

/**
 * @import {Cell, GridModel, Version} from "./model.js"
 * @import {Sheet} from "../saving/sheet.js"
 */

/**
 * @param {Version} version
 * @param {GridModel} model
 * @param {Sheet} sheet
 */
function doubtAbout(version, model, sheet) {
  const { lowest, highest, overall } = model.data.rubric;
  const score = (/** @type {Cell} */ cell) => Number(sheet.get(cell.field));
  const worst = version.cells.reduce((one, other) => (score(other) < score(one) ? other : one));
  const hasTopOverall = version.cells.some(
    (cell) => cell.category.key === overall && score(cell) === highest,
  );
  const isEdited = sheet.get(version.editField) !== null;
  const named = `${worst.category.label} is ${score(worst)}`;
  if (hasTopOverall && score(worst) < highest)
    return { cell: worst, doubt: `the top score overall, though ${named}.` };
  if (version.segment && !isEdited && score(worst) <= (lowest + highest) / 2) {
    return { cell: worst, doubt: `${named}, but the text is not edited.` };
  }
  if (isEdited && score(worst) === highest)
    return { cell: worst, doubt: "edited, though every score is the top one." };
  return null;
}

/**
 * @param {GridModel} model
 * @param {Sheet} sheet Has every score.
 */
export function doubts(model, sheet) {
  return model.rows.flat().flatMap((version) => (version && doubtAbout(version, model, sheet)) ?? []);
}
