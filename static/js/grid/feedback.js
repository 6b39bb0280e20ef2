/** What the coordinator expected in an exercise, beside what was entered. */

import { make, setText } from "../dom.js";
import { compareMarks } from "../spans/feedback.js";

/**
 * @import {Cell} from "./model.js"
 * @import {GridView} from "./view.js"
 */

/**
 * Marks the cell as within or outside its expected range, and words the verdict.
 * @param {GridView} view
 * @param {Cell} cell
 * @param {[number, number]} range
 */
function markCell(view, cell, [low, high]) {
  const score = view.sheet.get(cell.field);
  const isMet = typeof score === "number" && low <= score && score <= high;
  view.input(cell).classList.add(isMet ? "met" : "missed");
  const sign = isMet ? "✓" : "✗";
  const expected = low === high ? low : `${low} to ${high}`;
  return { isMet, text: `${sign} ${cell.category.label}: expected ${expected}` };
}

/** @param {{isMet: boolean}[]} verdicts */
function metShare(verdicts) {
  return `${verdicts.filter((verdict) => verdict.isMet).length} of ${verdicts.length}`;
}

/** @param {GridView} view */
export function showFeedback(view) {
  const { model } = view;
  const scoreVerdicts = [];
  const markVerdicts = [];
  for (const { position, column, ranges, spans, text } of model.data.feedback) {
    const row = model.data.segments.findIndex((segment) => segment.position === position);
    const ratedText = model.rows[row]?.[column - 1];
    if (!ratedText) continue;
    const judgedCells = ratedText.scoreCells.filter((cell) => cell.category.key in ranges);
    const verdicts = judgedCells.map((cell) => markCell(view, cell, ranges[cell.category.key]));
    const marks = spans && compareMarks(view, ratedText, spans);
    const tone = [...verdicts, ...(marks?.verdicts ?? [])].every((verdict) => verdict.isMet)
      ? "success"
      : "warning";
    const notice = make(
      "div",
      { className: `notice feedback ${tone}` },
      ...(marks?.elements ?? []),
      ...verdicts.map((verdict) => make("p", {}, verdict.text)),
      make("p", { className: "text", dir: "auto" }, text),
    );
    view.input(ratedText.cells[0]).parentElement?.before(notice);
    scoreVerdicts.push(...verdicts);
    markVerdicts.push(...(marks?.verdicts ?? []));
  }
  const summary = document.getElementById("feedback-summary");
  const sentences = [];
  if (markVerdicts.length) sentences.push(`Marks as expected: ${metShare(markVerdicts)}.`);
  if (scoreVerdicts.length) sentences.push(`Within the expected range: ${metShare(scoreVerdicts)} scores.`);
  if (summary) setText(summary, sentences.join(" "));
}
