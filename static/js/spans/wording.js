/** A text that can be marked. Its offsets are code points, as on the server, and not JavaScript's UTF-16 units. */

import { characters, tokenise } from "../text/diff.js";

/** @typedef {{start: number, end: number}} Extent The end is exclusive. */

// Over three tokens on lines of their own: signs that hold a word or a number together, as in “don’t”, “3,5” and Persian compounds.
const JOINED = /(?:[\p{L}\p{M}]\n['’׳״]\n\p{L}|\p{Nd}\n[.,]\n\p{Nd})/u;
const JOINERS = /(?:\u200c|\u200d|\u00ad)$/;

/**
 * @param {string[]} pieces Joined, they are the text.
 * @returns {Extent[]}
 */
function extentsOf(pieces) {
  let end = 0;
  return pieces.map((piece) => {
    const start = end;
    end += [...piece].length;
    return { start, end };
  });
}

/**
 * Whether the token is a sign inside a word, which its two neighbours belong to.
 * @param {string[]} tokens
 * @param {number} index
 */
function joinsNeighbours(tokens, index) {
  const before = tokens[index - 1]?.trim();
  const after = tokens[index + 1]?.trim();
  if (!before || !after) return false;
  return JOINERS.test(tokens[index]) || JOINED.test([before, tokens[index], after].join("\n"));
}

export class Wording {
  /** @type {Extent[] | null} */
  #words = null;
  /** @type {Extent[] | null} */
  #letters = null;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
    this.codePoints = [...text];
  }

  /** Words and punctuation, and single characters where a script has no spaces. */
  get words() {
    if (this.#words) return this.#words;
    const tokens = tokenise(this.text);
    /** @type {Extent[]} */
    const words = [];
    extentsOf(tokens).forEach((extent, index) => {
      if (!tokens[index].trim()) return;
      const continues = joinsNeighbours(tokens, index) || joinsNeighbours(tokens, index - 1);
      if (continues) words[words.length - 1].end = extent.end;
      else words.push(extent);
    });
    this.#words = words;
    return words;
  }

  /** What people see as single characters, spaces among them. */
  get letters() {
    this.#letters ??= extentsOf(characters(this.text));
    return this.#letters;
  }

  /** @param {boolean} byLetter */
  units(byLetter) {
    return byLetter ? this.letters : this.words;
  }

  /** @param {Extent} extent */
  slice({ start, end }) {
    return this.codePoints.slice(start, end).join("");
  }

  /**
   * The whole units from one offset to another, in either order. Spaces alone stay as they are, since they can be the error.
   * @param {number} from
   * @param {number} to
   * @param {boolean} byLetter
   * @returns {Extent}
   */
  snap(from, to, byLetter) {
    const first = Math.min(from, to);
    const last = Math.max(from, to);
    const touched = this.units(byLetter).filter(({ start, end }) => end > first && start <= last);
    if (!touched.length) return { start: first, end: last + 1 };
    return { start: touched[0].start, end: touched[touched.length - 1].end };
  }

  /**
   * Moves one edge to the next unit's, unless that would leave nothing.
   * @param {Extent} extent
   * @param {keyof Extent} edge
   * @param {number} step -1 is towards the start of the text, and 1 towards its end.
   * @param {boolean} byLetter
   */
  resized(extent, edge, step, byLetter) {
    const edges = this.units(byLetter).map((unit) => unit[edge]);
    const offset =
      step > 0
        ? edges.find((candidate) => candidate > extent[edge])
        : edges.findLast((candidate) => candidate < extent[edge]);
    const resized = { ...extent, [edge]: offset ?? extent[edge] };
    return resized.start < resized.end ? resized : extent;
  }

  /**
   * The unit before (-1) or after (1) the extent.
   * @param {Extent} extent
   * @param {number} step
   * @param {boolean} byLetter
   */
  neighbour(extent, step, byLetter) {
    const units = this.units(byLetter);
    const unit =
      step > 0
        ? units.find(({ start }) => start >= extent.end)
        : units.findLast(({ end }) => end <= extent.start);
    return unit ?? extent;
  }

  /**
   * The same letters in a wording that differs only in white space or Unicode normalisation.
   * @param {Extent} extent
   * @param {Wording} twin
   * @returns {Extent | null} Null if the twin has no such letters.
   */
  extentIn(extent, twin) {
    if (twin.text === this.text) return extent;
    const [own, twins] = [this, twin].map((wording) =>
      wording.letters.filter((letter) => wording.slice(letter).trim()),
    );
    const first = twins[own.findIndex(({ end }) => end > extent.start)];
    const last = twins[own.findLastIndex(({ start }) => start < extent.end)];
    if (own.length !== twins.length || !first || !last) return null;
    // Only white space was marked.
    if (first.start >= last.end) return { start: last.end, end: first.start };
    return { start: first.start, end: last.end };
  }
}

/**
 * @param {Extent} first
 * @param {Extent} second
 * @returns {Extent}
 */
export function spanning(first, second) {
  return { start: Math.min(first.start, second.start), end: Math.max(first.end, second.end) };
}

/**
 * @param {Extent} first
 * @param {Extent} second
 */
export function overlap(first, second) {
  return first.start < second.end && second.start < first.end;
}

/**
 * @param {Extent} outer
 * @param {Extent} inner
 */
export function covers(outer, inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}
