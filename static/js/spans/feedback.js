/** The marks that an exercise expects, beside the rater's own. */

import { counted, make } from "../dom.js";
import { highlightOf, spanLine } from "./marks-view.js";
import { ShownText } from "./shown-text.js";
import { extentOf } from "./spans.js";
import { overlap } from "./wording.js";

/**
 * @import {RatedText} from "../grid/model.js"
 * @import {GridView} from "../grid/view.js"
 * @import {Span, SpanRules} from "./spans.js"
 */

/**
 * People differ on where an error begins and ends, so any overlap will do, as in `is_found` on the server.
 * @param {Span} own
 * @param {Span} expected
 */
function isSameError(own, expected) {
  const extents = [extentOf(own), extentOf(expected)];
  if (extents[0] && extents[1]) return own.side === expected.side && overlap(extents[0], extents[1]);
  return [own, expected].every((span) => span.start === null || span.side === "source");
}

/**
 * @param {Span} expected
 * @param {Span[]} ownSpans
 * @param {SpanRules} rules
 */
function verdictOn(expected, ownSpans, rules) {
  const matches = ownSpans.filter((own) => isSameError(own, expected));
  const otherGrades = /** @type {const} */ (["severity", "category"])
    .filter((part) => expected[part] && !matches.some((own) => own[part] === expected[part]))
    .map((part) => matches[0]?.[part]);
  const isMet = matches.length > 0;
  const remark = isMet && otherGrades.length ? `(you said ${otherGrades.join(", ")})` : "";
  const line = spanLine({ ...expected, origin: "rater" }, rules, "Error");
  return { isMet, element: make("p", {}, isMet ? "✓ Found: " : "✗ Missed: ", ...line, remark) };
}

/**
 * @param {GridView} view
 * @param {RatedText} ratedText
 * @param {Span[]} expectedSpans
 */
export function compareMarks(view, { marksCell, text }, expectedSpans) {
  if (!marksCell?.marks) return null;
  const { rules } = marksCell.marks;
  const ownSpans = marksCell.marks.spans(view.sheet.get(marksCell.field) ?? "[]");
  if (!expectedSpans.length) {
    const isMet = !ownSpans.length;
    const remark = isMet
      ? "✓ No errors, as expected"
      : `✗ No errors were expected, and you marked ${ownSpans.length}`;
    return { verdicts: [{ isMet }], elements: [make("p", {}, remark)] };
  }
  const shown = new ShownText(text, view.model.data.target);
  shown.marks = expectedSpans.flatMap(
    (span) => (span.side === "translation" && highlightOf(span, shown, rules)) || [],
  );
  shown.draw();
  const verdicts = expectedSpans.map((expected) => verdictOn(expected, ownSpans, rules));
  const others = ownSpans.filter((own) => !expectedSpans.some((expected) => isSameError(own, expected)));
  const elements = [
    make("strong", {}, "Expected"),
    shown.element,
    ...verdicts.map((verdict) => verdict.element),
    others.length ? make("p", {}, `You made ${counted(others.length, "other mark")}.`) : "",
  ];
  return { verdicts, elements };
}
