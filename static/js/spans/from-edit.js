/** Spans from a rater's post-edit: each change becomes a span to grade, with its correction. */

import { changes } from "../text/diff.js";
import { extentOf, OMISSION, placed } from "./spans.js";
import { covers, overlap, spanning } from "./wording.js";

/**
 * @import {Span} from "./spans.js"
 * @import {Extent, Wording} from "./wording.js"
 * @typedef {Extent & {inserted: string}} Replacement Words that were only put in have an empty extent.
 */

/**
 * @param {Wording} wording
 * @param {string} postEdit
 */
function replacementsOf(wording, postEdit) {
  /** @type {Replacement[]} */
  const replacements = [];
  let offset = 0;
  for (const { kind, text } of changes(wording.text, postEdit)) {
    const start = offset;
    if (kind !== "added") offset += [...text].length;
    const last = replacements.at(-1);
    if (kind === "removed") replacements.push({ start, end: offset, inserted: "" });
    else if (kind === "added" && last?.end === start) last.inserted = text;
    else if (kind === "added") replacements.push({ start, end: start, inserted: text });
  }
  // White space at the ends of a text is no change.
  /** @param {Replacement} replacement */
  const isAtEnd = ({ start, end }) => start === 0 || end === wording.codePoints.length;
  return replacements.filter(
    (replacement) => !isAtEnd(replacement) || (wording.slice(replacement) + replacement.inserted).trim(),
  );
}

/**
 * Without the spaces around its words. Words that were only put in are an omission.
 * @param {Wording} wording
 * @param {Replacement} replacement
 * @returns {Span}
 */
function spanOf(wording, replacement) {
  const { start, end, inserted } = replacement;
  const hasWords = Boolean(wording.slice(replacement).trim());
  const correction = hasWords ? inserted.trim() : inserted.trim() || inserted;
  if (start === end || (!hasWords && inserted.trim())) return { ...OMISSION, correction };
  let extent = { start, end };
  if (hasWords) {
    const removed = wording.slice(replacement);
    extent = { start: start + removed.search(/\S/), end: end - (removed.length - removed.trimEnd().length) };
  }
  return { ...OMISSION, ...placed(wording, extent), correction };
}

/**
 * @param {Span} first
 * @param {Span} second
 */
function isSameChange(first, second) {
  const isSamePlace = first.side === second.side && first.start === second.start && first.end === second.end;
  return isSamePlace && first.correction === second.correction;
}

/**
 * @param {Span} span
 * @param {Span} change
 * @param {(first: Extent, second: Extent) => boolean} relation
 */
function lies(span, change, relation) {
  const extent = extentOf(span);
  const changed = extentOf(change);
  if (span.side === "source") return false;
  return extent && changed ? relation(extent, changed) : extent === changed;
}

/**
 * The span's words with the changes in them made, or null if it has none.
 * @param {Wording} wording
 * @param {Span} span
 * @param {Replacement[]} replacements
 */
function correctionOf(wording, span, replacements) {
  const extent = extentOf(span);
  if (!extent) return null;
  const inside = replacements.filter((replacement) => lies(span, spanOf(wording, replacement), covers));
  if (!inside.length) return null;
  let correction = "";
  let start = extent.start;
  for (const replacement of inside) {
    correction += wording.slice({ start, end: replacement.start }) + replacement.inserted;
    start = replacement.end;
  }
  correction += wording.slice({ start, end: extent.end });
  return correction.trim() || correction;
}

/**
 * @param {Span} span
 * @param {Span[]} changes
 */
function isAmong(span, changes) {
  return changes.some((change) => isSameChange(span, change));
}

/**
 * @param {Span} span
 * @param {Span} change
 */
function holds(span, change) {
  return change.start !== null && lies(span, change, covers);
}

/**
 * A change that no mark holds stretches a mark that it touches, or else is a mark of its own.
 * @param {Span[]} spans
 * @param {Span} change
 * @param {Wording} wording
 * @param {Replacement[]} replacements
 */
function withChange(spans, change, wording, replacements) {
  if (spans.some((span) => holds(span, change))) return spans;
  const index = spans.findIndex((span) => span.correction === null && lies(span, change, overlap));
  if (index < 0) return [...spans, change];
  const extent = extentOf(spans[index]);
  const changed = extentOf(change);
  if (!extent || !changed) return spans.with(index, { ...spans[index], correction: change.correction });
  const stretched = { ...spans[index], ...placed(wording, spanning(extent, changed)) };
  return spans.with(index, { ...stretched, correction: correctionOf(wording, stretched, replacements) });
}

/**
 * The spans after a post-edit has gone from one wording to another. A grade or a note is never lost,
 * a change inside a mark is that mark's correction, and a span that the rater removed does not come back.
 * @param {Span[]} spans
 * @param {Wording} wording The text as delivered.
 * @param {string} before
 * @param {string} after
 */
export function spansAfterEdit(spans, wording, before, after) {
  const replacements = replacementsOf(wording, after);
  const earlier = replacementsOf(wording, before).map((replacement) => spanOf(wording, replacement));
  const present = replacements.map((replacement) => spanOf(wording, replacement));
  const undone = earlier.filter((change) => !isAmong(change, present));
  const added = present.filter((change) => !isAmong(change, earlier));

  const kept = spans.filter((span) => !isAmong(span, undone) || span.severity || span.category || span.note);
  let result = kept.map((span) => {
    const isTouched = isAmong(span, undone) || [...undone, ...added].some((change) => holds(span, change));
    return isTouched ? { ...span, correction: correctionOf(wording, span, replacements) } : span;
  });
  for (const change of added) result = withChange(result, change, wording, replacements);
  return result;
}
