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
 * The shortest tags go to what is marked most: the translation's words, then its punctuation, then the source.
 * @param {Wording} translation
 * @param {Wording | null} source
 * @returns {TaggedWord[]}
 */
export function tagWords(translation, source) {
  /** @param {Extent} extent */
  const isWord = (extent) => /[\p{L}\p{N}]/u.test(translation.slice(extent));
  const own = [...translation.words.filter(isWord), ...translation.words.filter((extent) => !isWord(extent))];
  const extents = [...own, ...(source?.words ?? [])];
  const allTags = tags(extents.length);
  return extents.map((extent, index) => ({
    tag: allTags[index],
    side: index < own.length ? "translation" : "source",
    extent,
  }));
}
