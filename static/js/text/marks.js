/** Differences as elements. */

import { make } from "../dom.js";
import { rarity, tokenise } from "./diff.js";

/** @import {Piece} from "./diff.js" */

const CONTEXT_TOKENS = 6;

/**
 * Tracked changes, with long unchanged stretches cut short.
 * @param {Piece[]} pieces
 */
export function trackedChanges(pieces) {
  return pieces.map(({ kind, text }, index) => {
    if (kind !== "same") return make(kind === "added" ? "ins" : "del", {}, text);
    const tokens = tokenise(text);
    const head = index > 0 ? tokens.slice(0, CONTEXT_TOKENS) : [];
    const tail = index < pieces.length - 1 ? tokens.slice(-CONTEXT_TOKENS) : [];
    return tokens.length > head.length + tail.length + 2
      ? `${head.join("")} … ${tail.join("")}`.replace(/\s+…\s+/, " … ")
      : text;
  });
}

/**
 * The text, marked lightly where some of the others differ and strongly where all do.
 * @param {string} text
 * @param {string[]} others
 */
export function markedDifferences(text, others) {
  return rarity(text, others).map((run) =>
    run.share ? make("mark", { className: run.share === 1 ? "alone" : "" }, run.text) : run.text,
  );
}
