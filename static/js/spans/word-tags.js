/** Letters that stand before each word, so that one or two keys reach any of them. */

/**
 * @import {Side} from "./spans.js"
 * @import {Extent, Wording} from "./wording.js"
 * @typedef {{tag: string, side: Side, extent: Extent}} TaggedWord
 */

const ALPHABET = [..."abcdefghijklmnopqrstuvwxyz"];

/**
 * Shortest first. None begins another, so a tag is known to be whole as soon as it is typed.
 * @param {number} count
 */
function tags(count) {
  const shorter = [...ALPHABET];
  /** @type {string[]} */
  let longer = [];
  while (shorter.length + longer.length < count) {
    if (!shorter.length) shorter.push(...longer.splice(0));
    const prefix = shorter.pop();
    longer = [...ALPHABET.map((letter) => prefix + letter), ...longer];
  }
  return [...shorter, ...longer];
}

/**
 * Raters work through a text in order, so the shortest tags go to the words after their last mark.
 * Punctuation comes after the words, and the other side last.
 * @param {[Side, Wording][]} wordings That of the last mark first.
 * @param {number} offset Where that mark ends.
 * @returns {TaggedWord[]}
 */
export function tagWords(wordings, offset) {
  const words = wordings.flatMap(([side, wording], index) => {
    const from = index === 0 ? offset : 0;
    const following = wording.words.filter(({ start }) => start >= from);
    const earlier = wording.words.filter(({ start }) => start < from);
    /** @param {Extent} extent */
    const isPunctuation = (extent) => /^\p{P}$/u.test(wording.slice(extent));
    const extents = [...following, ...earlier];
    const ordered = [...extents.filter((extent) => !isPunctuation(extent)), ...extents.filter(isPunctuation)];
    return ordered.map((extent) => ({ side, extent }));
  });
  const allTags = tags(words.length);
  return words.map((word, index) => ({ ...word, tag: allTags[index] }));
}
