/** The marks of one text: which wordings they can lie in, and what its field holds. */

import { counted } from "../dom.js";
import { Refusal } from "../grid/numbers.js";
import { spansAfterEdit } from "./from-edit.js";
import { extentOf, hasCategories, isGraded, NO_ERRORS, penaltyOf, placed, readSpans } from "./spans.js";
import { tagWords } from "./word-tags.js";
import { Wording } from "./wording.js";

/**
 * @import {Segment} from "../grid/model.js"
 * @import {Value} from "../saving/storage.js"
 * @import {Side, Span, SpanRules} from "./spans.js"
 */

export class TextMarks {
  /** @type {Partial<Record<Side, Wording>>} Made when first needed, since a long grid has many. */
  #wordings = {};

  /**
   * @param {SpanRules} rules
   * @param {Segment} segment
   * @param {number} column
   */
  constructor(rules, segment, column) {
    this.rules = rules;
    this.texts = { translation: segment.texts[column] ?? "", source: segment.source ?? "" };
    this.suggestions = segment.suggestions[column] ?? [];
  }

  /** @param {Side} side */
  wording(side) {
    this.#wordings[side] ??= new Wording(this.texts[side]);
    return this.#wordings[side];
  }

  /** @param {Span | undefined} lastSpan */
  wordsTaggedAfter(lastSpan) {
    const sides = new Set([lastSpan?.side ?? "translation", ...this.rules.sides]);
    return tagWords(
      [...sides].map((side) => [side, this.wording(side)]),
      lastSpan?.end ?? 0,
    );
  }

  /**
   * Suggestions stand in until the rater has acted on the text.
   * @param {Value} value
   */
  spans(value) {
    return value === null ? this.suggestions : readSpans(value);
  }

  /**
   * To take one's own last mark away does not say that there are no errors. To take all suggestions away does.
   * @param {Span[]} spans
   */
  valueOf(spans) {
    return spans.length || this.suggestions.length ? JSON.stringify(spans) : null;
  }

  /** @param {Value} value */
  isAnswered(value) {
    return value !== null && readSpans(value).every((span) => isGraded(span, this.rules));
  }

  /**
   * What the text's cell reads.
   * @param {Value} value
   */
  summary(value) {
    const spans = this.spans(value);
    if (value === null) return spans.length ? `${spans.length} suggested` : "";
    if (!spans.length) return "No errors";
    const ungraded = spans.filter((span) => !isGraded(span, this.rules));
    if (ungraded.length) return `${ungraded.length} to grade`;
    return hasCategories(this.rules)
      ? `Penalty ${penaltyOf(spans, this.rules)}`
      : counted(spans.length, "error");
  }

  /**
   * What is still to do, for a value that is no answer.
   * @param {Value} value
   */
  lack(value) {
    const spans = this.spans(value);
    if (value === null) return spans.length ? "suggestions to check" : "marks or “No errors”";
    const ungraded = spans.filter((span) => !isGraded(span, this.rules));
    return `${counted(ungraded.length, "mark")} to grade`;
  }

  /**
   * @param {Value} value
   * @param {Value} oldEdit
   * @param {Value} newEdit
   */
  valueAfterEdit(value, oldEdit, newEdit) {
    const wording = this.wording("translation");
    const before = this.spans(value);
    const after = spansAfterEdit(
      before,
      wording,
      String(oldEdit ?? wording.text),
      String(newEdit ?? wording.text),
    );
    if (JSON.stringify(after) === JSON.stringify(before)) return value;
    return this.valueOf(after.slice(0, this.rules.most_spans));
  }

  /**
   * A twin's value with this text's offsets, which differ if the two differ in white space.
   * @param {TextMarks} twin
   * @param {Value} value
   */
  valueFrom(twin, value) {
    const spans = readSpans(value).map((span) => {
      const extent = extentOf(span);
      if (!extent) return span;
      const wording = this.wording(span.side);
      const ownExtent = twin.wording(span.side).extentIn(extent, wording);
      if (!ownExtent || ownExtent.start === ownExtent.end) {
        throw new Refusal("The two texts are written too differently to share their marks.");
      }
      return { ...span, ...placed(wording, ownExtent) };
    });
    return spans.length ? JSON.stringify(spans) : NO_ERRORS;
  }
}
