/** Differences as elements. */

import { make } from "../dom.js";
import { rarity, tokenise } from "./diff.js";

/** @import {Piece} from "./diff.js" */

/**
 * Tracked changes, with long unchanged stretches cut short.
 * @param {Piece[]} pieces
 * @param {number} context Words and spaces to keep beside a change.
 */
export function trackedChanges(pieces, context = 6) {
  return pieces.map(({ kind, text }, index) => {
    if (kind !== "same") return make(kind === "added" ? "ins" : "del", {}, text);
    if (context === Infinity) return text;
    const tokens = tokenise(text);
    const head = index > 0 ? tokens.slice(0, context) : [];
    const tail = index < pieces.length - 1 ? tokens.slice(-context) : [];
    const isWorthCutting = tokens.length > head.length + tail.length + 2;
    if (!isWorthCutting) return text;
    return `${head.join("")} … ${tail.join("")}`.replace(/\s+…\s+/, " … ");
  });
}

/**
 * The text, marked lightly where some of the others differ and strongly where all do.
 * @param {string} text
 * @param {string[]} others
 */
export function markedDifferences(text, others) {
  return rarity(text, others).map((run) => {
    if (!run.share) return run.text;
    return make("mark", { className: run.share === 1 ? "alone" : "" }, run.text);
  });
}

/**
 * What follows a segment in running text. One with no closing mark is a heading or an item, and ends its line.
 * @param {string} text
 * @param {string} language
 */
export function separatorAfter(text, language) {
  if (!/[\p{STerm}…:;,][\p{Pf}\p{Pi}\p{Pe}"']*$/u.test(text)) return "\n";
  return /^(ja|zh|cmn|yue)\b/.test(language) ? "" : " ";
}
