/** The keys of the fields of a draft and of a desk. annotation/consensus/sheet_keys.py has them too. */

export const NOTICES_SEEN_KEY = "unsent/notices-seen";
/** Each unsent note has one key that ends so. Its other keys begin as that one does. */
export const PURPOSE_SUFFIX = "/purpose";
/** What the field of a join holds while the segment is translated with the one before. */
export const IS_JOINED = "joined";

/** @param {number} position */
export function draftKey(position) {
  return `text/${position}`;
}

/** @param {number} position */
export function joinKey(position) {
  return `join/${position}`;
}

/**
 * How the keys of a new note begin.
 * @param {number} position
 */
export function newNotePrefix(position) {
  return `unsent/${position}/${crypto.getRandomValues(new Uint32Array(1))[0]}`;
}

/**
 * The segment's position in a key.
 * @param {string} key
 */
export function positionIn(key) {
  return Number(key.split("/")[1]);
}
