/** Reading numbers as people type and paste them. */

/** @import {Scale} from "./model.js" */

/** What was typed cannot be taken. The message is for the person who typed it. */
export class Refusal extends Error {}

const DIGIT = /\p{Nd}/u;
const MOST_QUOTED = 30;

/** @param {string} digit Of any script. Unicode keeps each script's digits together, from 0 to 9. */
function valueOfDigit(digit) {
  const code = Number(digit.codePointAt(0));
  let digitsBefore = 0;
  while (DIGIT.test(String.fromCodePoint(code - digitsBefore - 1))) digitsBefore++;
  return digitsBefore % 10;
}

/**
 * With the digits of any script as 0 to 9, and the Arabic decimal sign as a point.
 * @param {string} text
 */
export function withPlainDigits(text) {
  const plain = text.normalize("NFKC").replaceAll("٫", ".");
  return plain.replace(/\p{Nd}/gu, (digit) => `${valueOfDigit(digit)}`);
}

/** @param {string} text */
function quoted(text) {
  return `“${text.slice(0, MOST_QUOTED)}”`;
}

/**
 * @param {string} typed
 * @returns {number | null} Null for a blank.
 */
export function readNumber(typed) {
  const text = withPlainDigits(typed).trim();
  if (!text) return null;
  if (!/^(\d+[.,]?\d*|[.,]\d+)$/.test(text)) throw new Refusal(`${quoted(text)} is not a number.`);
  return Number(text.replace(",", "."));
}

/**
 * @param {string} typed
 * @param {Scale} scale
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
 * Like `readScore`, but it also refuses two scores that have run together, such as 0 and 80, or 12.5 and 80.
 * @param {string} typed
 * @param {Scale} scale
 */
export function readTypedScore(typed, scale) {
  const score = readScore(typed, scale);
  if (/^0\d/.test(typed)) throw new Refusal(`${quoted(typed)} looks like two scores.`);
  if (/\.\d{3}/.test(typed)) throw new Refusal(`${typed} has more than two decimals.`);
  return score;
}

const AMOUNT = String.raw`(\d+(?:[.,]\d{0,2})?|[.,]\d{1,2})`;
const HOURS = String.raw`(?:(?:h|std|stund|god|ч|год|שע|ساع)\p{L}*\.?|時間|小时|小時|시간)`;
const MINUTES = String.raw`(?:(?:m|м|хв|דק|دق)\p{L}*\.?|分[钟鐘間]?|분|['′])`;
const DURATION = new RegExp(String.raw`^(?:${AMOUNT}\s*${HOURS})?\s*(?:${AMOUNT}\s*${MINUTES}?)?$`, "iu");

/**
 * Reads “45”, “45 min”, “1,5 h”, “1 h 30” and “1:30”.
 * @param {string} typed
 * @returns {number | null} Null for a blank.
 */
export function readMinutes(typed) {
  const text = withPlainDigits(typed).trim();
  if (!text) return null;
  const parts = /^(\d+):([0-5]\d)$/.exec(text) ?? DURATION.exec(text);
  if (!parts) {
    throw new Refusal(`${quoted(text)} is not a time. Write minutes as 45, or hours and minutes as 1:30.`);
  }
  const hours = readNumber(parts[1] ?? "") ?? 0;
  const minutes = readNumber(parts[2] ?? "") ?? 0;
  return Number((hours * 60 + minutes).toFixed(2));
}

/**
 * Rows from a spreadsheet, where a blank cell counts, or from anywhere else with spaces or semicolons between scores.
 * @param {string} text
 * @param {Scale} scale
 */
export function readPasted(text, scale) {
  const lines = text.replace(/(\r\n|\r|\n)$/, "").split(/\r\n|\r|\n/);
  const isFromSpreadsheet = text.includes("\t");
  return lines.map((line) => {
    const cells = isFromSpreadsheet ? line.split("\t") : line.trim().split(/\s*;\s*|,?\s+/);
    return cells.map((cell) => readScore(cell, scale));
  });
}
