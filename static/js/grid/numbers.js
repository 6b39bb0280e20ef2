/** Reading scores as people type and paste them. */

/** @import {Rubric} from "./model.js" */

/** What was typed cannot be taken. The message is for the person who typed it. */
export class Refusal extends Error {}

/**
 * @param {string} typed
 * @returns {number | null} Null for a blank.
 */
export function readNumber(typed) {
  const text = typed.normalize("NFKC").trim();
  if (!text) return null;
  if (!/^(\d+[.,]?\d*|[.,]\d+)$/.test(text)) throw new Refusal(`“${text.slice(0, 30)}” is not a number.`);
  return Number(text.replace(",", "."));
}

/**
 * @param {string} typed
 * @param {Rubric} rubric
 */
export function readScore(typed, { lowest, highest }) {
  const score = readNumber(typed);
  if (score === null) return null;
  if (score < lowest || score > highest) {
    throw new Refusal(`${score} is not between ${lowest} and ${highest}.`);
  }
  if (Number(score.toFixed(2)) !== score) throw new Refusal(`${score} has more than two decimals.`);
  return score;
}

/**
 * Rows from a spreadsheet, where a blank cell counts, or from anywhere else with spaces or semicolons between scores.
 * @param {string} text
 * @param {Rubric} rubric
 */
export function readPasted(text, rubric) {
  const lines = text.replace(/(\r\n|\r|\n)$/, "").split(/\r\n|\r|\n/);
  const isFromSpreadsheet = text.includes("\t");
  return lines.map((line) => {
    const cells = isFromSpreadsheet ? line.split("\t") : line.trim().split(/\s*;\s*|,?\s+/);
    return cells.map((cell) => readScore(cell, rubric));
  });
}
