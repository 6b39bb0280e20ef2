/** Finding a category by its first letters. The same letters always find the same one, so they can be learnt. */

/** @param {string} text */
function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.split(/[^\p{L}\p{N}]+/u).filter(Boolean);
}

/**
 * @param {string} category As in “Fluency/Grammar”.
 * @param {string[]} typedWords
 * @returns {number | null} Lower is better, and null is no match.
 */
function rankOf(category, typedWords) {
  const words = wordsOf(category);
  if (typedWords.every((typed) => words.some((word) => word.startsWith(typed)))) {
    const levels = category.split("/").map((level) => wordsOf(level)[0] ?? "");
    const level = levels.findIndex((word) => word.startsWith(typedWords[0]));
    return level < 0 ? 2 : Math.min(level, 1);
  }
  return typedWords.every((typed) => words.some((word) => word.includes(typed))) ? 3 : null;
}

/**
 * The categories that fit what was typed, best first.
 * @param {string[]} categories
 * @param {string} query
 */
export function findCategories(categories, query) {
  const typedWords = wordsOf(query);
  if (!typedWords.length) return categories;
  const ranks = new Map(categories.map((category) => [category, rankOf(category, typedWords)]));
  const fitting = categories.filter((category) => ranks.get(category) !== null);
  return fitting.sort((first, second) => Number(ranks.get(first)) - Number(ranks.get(second)));
}
