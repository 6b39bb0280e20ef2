/** Error spans as a field holds them, as in annotation/rating/protocols/spans.py. Raters know them as marks. */

/**
 * @import {Value} from "../saving/storage.js"
 * @import {Extent, Wording} from "./wording.js"
 *
 * @typedef {"source" | "translation"} Side
 *
 * @typedef {object} Span
 * @property {Side} side
 * @property {number | null} start Both are null for an omission that has no place.
 * @property {number | null} end
 * @property {string} text
 * @property {string} severity
 * @property {string} category
 * @property {string} note
 * @property {string | null} correction
 * @property {"rater" | "suggested"} origin
 *
 * @typedef {object} SpanRules
 * @property {Side[]} sides
 * @property {Record<string, number>} severities The weight of each.
 * @property {Record<string, Record<string, number>>} categories By category, the weight of each severity.
 * @property {number} most_spans
 * @property {number} longest_note
 */

export const NO_ERRORS = "[]";
const MOST_QUOTED = 60;

/** @type {Span} */
export const OMISSION = {
  side: "translation",
  start: null,
  end: null,
  text: "",
  severity: "",
  category: "",
  note: "",
  correction: null,
  origin: "rater",
};

/**
 * @param {Value} value
 * @returns {Span[]}
 */
export function readSpans(value) {
  /** @type {Partial<Span>[]} */
  const stored = JSON.parse(String(value ?? NO_ERRORS));
  return stored.map((span) => ({ ...OMISSION, ...span }));
}

/**
 * @param {Span} span
 * @returns {Extent | null}
 */
export function extentOf({ start, end }) {
  return start === null || end === null ? null : { start, end };
}

/**
 * The part of a span that says where it lies.
 * @param {Wording} wording
 * @param {Extent} extent
 */
export function placed(wording, { start, end }) {
  return { start, end, text: wording.slice({ start, end }) };
}

/** @param {SpanRules} rules */
export function hasCategories({ categories }) {
  return Object.keys(categories).length > 0;
}

/**
 * Mildest first.
 * @param {SpanRules} rules
 */
export function severitiesOf({ severities }) {
  return Object.keys(severities).sort((first, second) => severities[first] - severities[second]);
}

/**
 * @param {Span} span
 * @param {SpanRules} rules
 */
export function isGraded(span, rules) {
  return Boolean(span.severity && (span.category || !hasCategories(rules)));
}

/**
 * @param {Span[]} spans
 * @param {SpanRules} rules
 */
export function penaltyOf(spans, rules) {
  const graded = spans.filter((span) => isGraded(span, rules));
  const weights = graded.map(
    ({ category, severity }) => (rules.categories[category] ?? rules.severities)[severity],
  );
  // Tenths do not add up exactly.
  return Number(weights.reduce((sum, weight) => sum + weight, 0).toFixed(6));
}

/**
 * The spans' indexes as they are read: the translation's, then omissions, then the source's.
 * @param {Span[]} spans
 */
export function readingOrder(spans) {
  /** @param {Span} span */
  const group = (span) => (span.side === "source" ? 2 : Number(span.start === null));
  /** @type {(first: Span, second: Span) => number} */
  const compare = (first, second) => group(first) - group(second) || (first.start ?? 0) - (second.start ?? 0);
  return [...spans.keys()].sort((first, second) => compare(spans[first], spans[second]));
}

/** @param {string} name */
export function capitalised(name) {
  return name.replace(/^./u, (letter) => letter.toUpperCase());
}

/**
 * In quotation marks, and isolated, since the words may run the other way.
 * @param {string} words
 */
export function quoted(words) {
  const letters = [...words];
  const half = MOST_QUOTED / 2;
  const short =
    letters.length > MOST_QUOTED ? [...letters.slice(0, half), "…", ...letters.slice(-half)] : letters;
  return `“\u2068${short.join("")}\u2069”`;
}

/** @param {Span} span */
export function placeInWords({ side, start, text }) {
  if (start === null) return "Omission";
  return side === "source" ? `${quoted(text)} in the source` : quoted(text);
}

/** @param {Span} span */
export function spanInWords(span) {
  const parts = [`${placeInWords(span)}: ${span.severity || "not graded"}`];
  if (span.category) parts.push(span.category);
  if (span.correction !== null) {
    parts.push(span.correction ? `corrected to ${quoted(span.correction)}` : "deleted");
  }
  if (span.note) parts.push(`note: ${span.note}`);
  return parts.join(", ");
}

/**
 * A line for each span.
 * @param {Value} value
 */
export function spansInWords(value) {
  return readSpans(value).map(spanInWords).join("\n") || "No errors";
}
