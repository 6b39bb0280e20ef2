/** Differences between texts, by word, or by character where a script has no spaces. */

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
const TOKEN = new RegExp(String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}]\p{M}*)+|\s+|.\p{M}*`, "gsu");
// Past this the table would make typing lag, and the middle counts as replaced.
const MOST_CELLS = 1_000_000;

/** @typedef {{kind: "same" | "removed" | "added", text: string}} Piece */

/**
 * Joined, the tokens are the text again.
 * @param {string} text
 */
export function tokenise(text) {
  return /** @type {string[]} */ (text.match(TOKEN) ?? []);
}

/**
 * For each token of both lists, whether it is in their best common subsequence.
 * @param {string[]} one
 * @param {string[]} other
 * @returns {[boolean[], boolean[]]}
 */
export function shared(one, other) {
  const inOne = one.map(() => false);
  const inOther = other.map(() => false);
  let [start, oneEnd, otherEnd] = [0, one.length, other.length];
  for (; start < oneEnd && start < otherEnd && one[start] === other[start]; start++)
    inOne[start] = inOther[start] = true;
  while (oneEnd > start && otherEnd > start && one[oneEnd - 1] === other[otherEnd - 1]) {
    inOne[--oneEnd] = inOther[--otherEnd] = true;
  }
  const [rows, width] = [oneEnd - start, otherEnd - start + 1];
  if (rows * width > MOST_CELLS) return [inOne, inOther];
  const best = new Uint32Array((rows + 1) * width);
  for (let row = rows - 1; row >= 0; row--) {
    const token = one[start + row];
    // A word outweighs any number of spaces, which would otherwise align at its cost.
    const weight = token.trim() ? 1000 : 1;
    for (let column = width - 2, at = row * width + column; column >= 0; column--, at--) {
      best[at] =
        token === other[start + column]
          ? best[at + width + 1] + weight
          : Math.max(best[at + width], best[at + 1]);
    }
  }
  for (let row = 0, column = 0; row < rows && column < width - 1;) {
    const at = row * width + column;
    if (one[start + row] === other[start + column]) inOne[start + row++] = inOther[start + column++] = true;
    else if (best[at + width] >= best[at + 1]) row++;
    else column++;
  }
  return [inOne, inOther];
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {Piece[]}
 */
export function changes(before, after) {
  const [old, now] = [tokenise(before), tokenise(after)];
  const [kept, known] = shared(old, now);
  /** @type {Piece[]} */
  const pieces = [];
  let [i, j] = [0, 0];
  while (i < old.length || j < now.length) {
    let [same, removed, added] = ["", "", ""];
    for (; kept[i] && known[j]; i++, j++) same += old[i];
    for (;;) {
      while (kept[i] === false) removed += old[i++];
      while (known[j] === false) added += now[j++];
      // A lone space between two changes reads better as part of one.
      if (old[i] !== " " || (kept[i + 1] !== false && known[j + 1] !== false)) break;
      removed += old[i++];
      added += now[j++];
    }
    pieces.push(
      { kind: "same", text: same },
      { kind: "removed", text: removed },
      { kind: "added", text: added },
    );
  }
  return pieces.filter((piece) => piece.text);
}

/**
 * Cuts a text into runs by the share of the other texts that lack them.
 * @param {string} text
 * @param {string[]} others
 */
export function rarity(text, others) {
  const tokens = tokenise(text);
  const found = others.map((other) => shared(tokens, tokenise(other))[0]);
  const shares = tokens.map((_, index) => found.filter((each) => !each[index]).length / (others.length || 1));
  /** @type {{text: string, share: number}[]} */
  const runs = [];
  tokens.forEach((token, index) => {
    const share = token.trim() ? shares[index] : Math.min(shares[index - 1] ?? 0, shares[index + 1] ?? 0);
    const last = runs.at(-1);
    if (last?.share === share) last.text += token;
    else runs.push({ text: token, share });
  });
  return runs;
}
