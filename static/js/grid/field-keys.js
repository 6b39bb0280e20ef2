/** The keys of a grid's fields, as in annotation/rating/grid/field_keys.py. Their columns count from 1. */

export const MINUTES_KEY = "minutes";

/**
 * @param {number} position
 * @param {number} columnNumber
 * @param {string} category
 */
export function scoreKey(position, columnNumber, category) {
  return `score/${position}/${columnNumber}/${category}`;
}

/**
 * A score for the whole passage.
 * @param {number} columnNumber
 * @param {string} category
 */
export function totalKey(columnNumber, category) {
  return `total/${columnNumber}/${category}`;
}

/**
 * @param {number} position
 * @param {number} columnNumber
 */
export function editKey(position, columnNumber) {
  return `edit/${position}/${columnNumber}`;
}

/**
 * @param {number} position
 * @param {number} columnNumber
 */
export function spansKey(position, columnNumber) {
  return `spans/${position}/${columnNumber}`;
}

/** @param {string} key */
export function isSpansKey(key) {
  return key.startsWith("spans/");
}

/** @param {number} position */
export function commentKey(position) {
  return `comment/${position}`;
}

/**
 * @param {string} key
 * @returns {number | null} Null if the key is not a comment's.
 */
export function commentPosition(key) {
  const [kind, position] = key.split("/");
  return kind === "comment" ? Number(position) : null;
}
