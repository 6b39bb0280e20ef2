/** Differences between texts, by word, or by character where a script has no spaces. */

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
const WORD = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}]\p{M}*)+`;
// What people see as one character: a flag, or a base with its marks, skin tone and joined emoji.
const CHARACTER = String.raw`\p{RI}\p{RI}|.(?:[\p{M}\p{EMod}\u0e33\u0eb3]|\u200d\p{ExtPict}?)*`;
const TOKEN = new RegExp(String.raw`${WORD}|\s+|${CHARACTER}`, "gsu");
const CHARACTERS = new RegExp(String.raw`\r\n|${CHARACTER}`, "gsu");
// Past this the table would make typing lag, and the middle counts as replaced.
const MOST_CELLS = 1_000_000;
// A word outweighs any number of spaces, which would otherwise align at its cost.
const WORD_WEIGHT = 1000;

/** @typedef {{kind: "same" | "removed" | "added", text: string}} Piece */

/**
 * Joined, the tokens are the text again. annotation/common/words.py does the same on the server.
 * @param {string} text
 */
export function tokenise(text) {
  return /** @type {string[]} */ (text.match(TOKEN) ?? []);
}

/**
 * What people see as single characters. Joined, they are the text again.
 * @param {string} text
 */
export function characters(text) {
  return /** @type {string[]} */ (text.match(CHARACTERS) ?? []);
}

/**
 * At `row * width + column`, the weight of the best common subsequence of the tokens from there on.
 * @param {string[]} rowTokens
 * @param {string[]} columnTokens
 */
function weightTable(rowTokens, columnTokens) {
  const width = columnTokens.length + 1;
  const table = new Uint32Array((rowTokens.length + 1) * width);
  for (let row = rowTokens.length - 1; row >= 0; row--) {
    const token = rowTokens[row];
    const weight = token.trim() ? WORD_WEIGHT : 1;
    for (let column = columnTokens.length - 1; column >= 0; column--) {
      const here = row * width + column;
      const below = here + width;
      if (token === columnTokens[column]) table[here] = table[below + 1] + weight;
      else table[here] = Math.max(table[below], table[here + 1]);
    }
  }
  return { table, width };
}

/**
 * For each token of both lists, whether it is in their best common subsequence.
 * @param {string[]} left
 * @param {string[]} right
 */
function sharedTokens(left, right) {
  const shorterLength = Math.min(left.length, right.length);
  let prefix = 0;
  while (prefix < shorterLength && left[prefix] === right[prefix]) prefix++;
  let suffix = 0;
  while (prefix + suffix < shorterLength && left.at(-1 - suffix) === right.at(-1 - suffix)) suffix++;
  const inLeft = left.map((_, index) => index < prefix || index >= left.length - suffix);
  const inRight = right.map((_, index) => index < prefix || index >= right.length - suffix);

  const leftMiddle = left.slice(prefix, left.length - suffix);
  const rightMiddle = right.slice(prefix, right.length - suffix);
  if (leftMiddle.length * (rightMiddle.length + 1) > MOST_CELLS) return { inLeft, inRight };
  const { table, width } = weightTable(leftMiddle, rightMiddle);
  let row = 0;
  let column = 0;
  while (row < leftMiddle.length && column < rightMiddle.length) {
    const here = row * width + column;
    if (leftMiddle[row] === rightMiddle[column]) {
      inLeft[prefix + row] = true;
      inRight[prefix + column] = true;
      row++;
      column++;
    } else if (table[here + width] >= table[here + 1]) {
      row++;
    } else {
      column++;
    }
  }
  return { inLeft, inRight };
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {Piece[]}
 */
export function changes(before, after) {
  const oldTokens = tokenise(before);
  const newTokens = tokenise(after);
  const { inLeft: oldIsShared, inRight: newIsShared } = sharedTokens(oldTokens, newTokens);
  /** @type {Piece[]} */
  const pieces = [];
  let oldIndex = 0;
  let newIndex = 0;
  while (oldIndex < oldTokens.length || newIndex < newTokens.length) {
    let same = "";
    while (oldIsShared[oldIndex] && newIsShared[newIndex]) {
      same += oldTokens[oldIndex];
      oldIndex++;
      newIndex++;
    }
    let removed = "";
    let added = "";
    while (true) {
      // Past the end of a list these are undefined, and not false.
      while (oldIsShared[oldIndex] === false) removed += oldTokens[oldIndex++];
      while (newIsShared[newIndex] === false) added += newTokens[newIndex++];
      // A lone space between two changes reads better as part of one.
      const changeFollows = oldIsShared[oldIndex + 1] === false || newIsShared[newIndex + 1] === false;
      if (oldTokens[oldIndex] !== " " || !changeFollows) break;
      removed += oldTokens[oldIndex++];
      added += newTokens[newIndex++];
    }
    if (same) pieces.push({ kind: "same", text: same });
    if (removed) pieces.push({ kind: "removed", text: removed });
    if (added) pieces.push({ kind: "added", text: added });
  }
  return pieces;
}

/**
 * Cuts a text into runs by the share of the other texts that lack them.
 * @param {string} text
 * @param {string[]} others
 */
export function rarity(text, others) {
  const tokens = tokenise(text);
  const comparisons = others.map((other) => sharedTokens(tokens, tokenise(other)));
  const shares = tokens.map((_, index) => {
    const lacking = comparisons.filter(({ inLeft }) => !inLeft[index]);
    return lacking.length / (others.length || 1);
  });
  /** @type {{text: string, share: number}[]} */
  const runs = [];
  tokens.forEach((token, index) => {
    const isSpace = !token.trim();
    const share = isSpace ? Math.min(shares[index - 1] ?? 0, shares[index + 1] ?? 0) : shares[index];
    const last = runs.at(-1);
    if (last?.share === share) last.text += token;
    else runs.push({ text: token, share });
  });
  return runs;
}
