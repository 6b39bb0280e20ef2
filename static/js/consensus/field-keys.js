/** The keys of the fields of a draft and of a desk. */

/** @typedef {"wording" | "note" | "purpose"} UnsentPart */

export const NOTICES_SEEN_KEY = "unsent/notices-seen";

/** @param {number} position */
export function draftKey(position) {
  return `text/${position}`;
}

/**
 * @param {number} position
 * @param {UnsentPart} part
 */
export function unsentKey(position, part) {
  return `unsent/${position}/${part}`;
}

/**
 * The segment's position in a key, as it is written there.
 * @param {string} key
 */
export function positionIn(key) {
  return key.split("/")[1];
}
