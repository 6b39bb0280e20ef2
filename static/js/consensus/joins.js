/** Segments that are translated as one. annotation/consensus/joins.py does the same on the server. */

/**
 * @typedef {{position: number, last: number}} Extent Neighbouring segments, from the first to the last.
 * @typedef {(string | null)[]} Wordings A text's wording for every segment, at its position less one.
 */

/** The wording of a segment that is translated with the one before. */
export const JOINED = "";
/** Chinese and Japanese put no space between sentences. The last character may be a quotation mark. */
const UNSPACED_ENDING = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}、。ー\uff01-\uff60].?$/su;

/**
 * The shortest extent around this one that cuts through no join in any of the texts.
 * @param {Extent} extent
 * @param {...Wordings} texts
 * @returns {Extent}
 */
export function widened({ position, last }, ...texts) {
  const isJoined = (/** @type {number} */ candidate) =>
    candidate > 1 && texts.some((wordings) => wordings[candidate - 1] === JOINED);
  while (isJoined(position)) position--;
  while (isJoined(last + 1)) last++;
  return { position, last };
}

/**
 * @template Item
 * @param {Item[]} items One for every segment.
 * @param {Extent} extent
 */
export function within(items, { position, last }) {
  return items.slice(position - 1, last);
}

/**
 * @param {Extent} first
 * @param {Extent} second
 */
export function overlap(first, second) {
  return first.position <= second.last && second.position <= first.last;
}

/** @param {Extent} extent */
export function positionsIn({ position, last }) {
  return Array.from({ length: last - position + 1 }, (_, index) => position + index);
}

/**
 * A line for each segment that has words of its own.
 * @param {(string | null)[]} wordings
 */
export function asLines(wordings) {
  return wordings.filter(Boolean).join("\n");
}

/**
 * With the seams that annotation/common/joins.py gives the other translations in the grid, so that a
 * wording begun from this does not stand out there.
 * @param {(string | null)[]} wordings
 */
export function asProse(wordings) {
  let prose = "";
  for (const wording of wordings) {
    if (!wording) continue;
    if (prose && !UNSPACED_ENDING.test(prose)) prose += " ";
    prose += wording;
  }
  return prose;
}

/**
 * As in "7" and "7–8".
 * @param {Extent} extent
 */
export function numbers({ position, last }) {
  return position === last ? `${position}` : `${position}–${last}`;
}

/**
 * As in "segment 7" and "segments 7–8".
 * @param {Extent} extent
 */
export function segmentsInWords(extent) {
  return `${extent.position === extent.last ? "segment" : "segments"} ${numbers(extent)}`;
}

/**
 * How wordings divide their segments, as in "7–8 as one". Empty for a single segment.
 * @param {number} position
 * @param {(string | null)[]} wordings
 */
export function divisionInWords(position, wordings) {
  /** @type {Extent[]} */
  const parts = [];
  wordings.forEach((wording, index) => {
    const previous = parts.at(-1);
    if (previous && wording === JOINED) previous.last++;
    else parts.push({ position: position + index, last: position + index });
  });
  if (wordings.length < 2) return "";
  if (parts.length === 1) return `Segments ${numbers(parts[0])} as one`;
  return `Segments ${parts.map(numbers).join(" and ")} apart`;
}
