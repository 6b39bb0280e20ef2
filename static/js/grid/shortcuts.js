/** What each shortcut would write. entry.js decides when, and moves the cursor. */

import { counted } from "../dom.js";
import { readPasted, Refusal } from "./numbers.js";

/**
 * @import {Cell, GridModel, RatedText} from "./model.js"
 * @import {Sheet} from "../saving/sheet.js"
 * @import {Value} from "../saving/storage.js"
 * @typedef {[string, Value][]} Changes
 */

/**
 * @param {Sheet} sheet
 * @param {Cell} cell
 */
export function isAnswered(sheet, { field, marks }) {
  const value = sheet.get(field);
  return marks ? marks.isAnswered(value) : value !== null;
}

/**
 * @param {Sheet} sheet
 * @param {RatedText} ratedText
 */
export function isDone(sheet, ratedText) {
  return ratedText.cells.every((cell) => isAnswered(sheet, cell));
}

/**
 * The first missing answer from this index on, or else from the top.
 * @param {GridModel} model
 * @param {Sheet} sheet
 * @param {number} index
 */
export function nextMissing({ cells }, sheet, index) {
  return [...cells.slice(index), ...cells.slice(0, index)].find((cell) => !isAnswered(sheet, cell));
}

/**
 * The nearest score before this index.
 * @param {GridModel} model
 * @param {Sheet} sheet
 * @param {number} index
 */
export function scoreBefore({ cells }, sheet, index) {
  const cell = cells.findLast(
    (earlier) => earlier.index < index && !earlier.marks && sheet.get(earlier.field) !== null,
  );
  if (!cell) throw new Refusal("There is no score to repeat yet.");
  return Number(sheet.get(cell.field));
}

/**
 * Says what the text that is nearest to done still lacks.
 * @param {Sheet} sheet
 * @param {RatedText[]} ratedTexts None is done.
 */
function smallestGap(sheet, ratedTexts) {
  const gaps = ratedTexts.map(({ cells }) => cells.filter((cell) => !isAnswered(sheet, cell)));
  const [gap] = gaps.sort((first, second) => first.length - second.length);
  const { label, cells } = gap[0].ratedText;
  if (gap.length === cells.length) return `${label} is not rated yet.`;
  return `${label} still lacks ${gap.map((cell) => cell.category.label).join(", ")}.`;
}

/**
 * Gives a text the scores and marks of another with the same wording. They are only ever taken, never pushed on others.
 * @param {Sheet} sheet
 * @param {RatedText} ratedText
 * @returns {Changes}
 */
export function answersOfTwin(sheet, ratedText) {
  if (!ratedText.twins.length) throw new Refusal("No other translation of this segment has the same text.");
  const twin = ratedText.twins.find((candidate) => isDone(sheet, candidate));
  const verb = ratedText.marksCell ? "Finish" : "Score";
  if (!twin) {
    const advice = `${verb} one of the identical translations first, then copy to this one.`;
    throw new Refusal(`${smallestGap(sheet, ratedText.twins)} ${advice}`);
  }
  return ratedText.cells.map(({ field, marks }, index) => {
    const twinsCell = twin.cells[index];
    const value = sheet.get(twinsCell.field);
    return [field, marks && twinsCell.marks ? marks.valueFrom(twinsCell.marks, value) : value];
  });
}

/**
 * All of it or nothing.
 * @param {GridModel} model
 * @param {Cell} corner
 * @param {string} text
 * @returns {Changes}
 */
export function pastedScores(model, { ratedText, place, scale }, text) {
  const start = ratedText.column * ratedText.scoreCells.length + place;
  /** @type {Changes} */
  const changes = [];
  readPasted(text, scale).forEach((scores, down) => {
    const line = model.rows[ratedText.row + down] ? model.line(ratedText.row + down) : [];
    scores.forEach((score, across) => {
      const cell = line[start + across];
      if (cell) changes.push([cell.field, score]);
      else if (score !== null) {
        throw new Refusal("Nothing was pasted: the scores do not fit from this cell on.");
      }
    });
  });
  return changes;
}

/**
 * Says which values a shortcut has replaced. Empty if it has only filled empty cells.
 * @param {GridModel} model
 * @param {import("./history.js").Step} step
 * @param {string} verb
 */
export function overwriteSummary(model, step, verb) {
  const replaced = step.changes.filter((change) => change.before !== null);
  if (!replaced.length) return "";
  const [{ field, before }] = replaced;
  const cell = model.cellOf.get(field);
  if (!cell) return `${verb} ${model.labelOf(field)}.`;
  if (replaced.length === 1 && cell.marks) return `${verb} the marks of ${cell.ratedText.label}.`;
  if (replaced.length === 1) return `${verb} the ${before} in ${model.labelOf(field)}.`;
  const lastCell = model.cellOf.get(replaced[replaced.length - 1].field);
  const beyond = lastCell?.ratedText === cell.ratedText ? "" : " and after it";
  return `${verb} ${counted(replaced.length, model.cellNoun)} in ${cell.ratedText.label}${beyond}.`;
}
