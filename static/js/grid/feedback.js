/** What the coordinator expected in an exercise, beside what was entered. */

import { make, setText } from "../dom.js";
import { editKey } from "./field-keys.js";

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

/** @param {GridView} view */
export function showFeedback(view) {
  const { model } = view;
  const allVerdicts = [];
  for (const { position, column, ranges, text } of model.data.feedback) {
    const ratedText = model.ratedTextOf.get(editKey(position, column));
    if (!ratedText) continue;
    const judgedCells = ratedText.cells.filter((cell) => cell.category.key in ranges);
    const verdicts = judgedCells.map((cell) => markCell(view, cell, ranges[cell.category.key]));
    const tone = verdicts.every((verdict) => verdict.isMet) ? "success" : "warning";
    const notice = make(
      "div",
      { className: `notice feedback ${tone}` },
      ...verdicts.map((verdict) => make("p", {}, verdict.text)),
      make("p", { className: "text", dir: "auto" }, text),
    );
    const scores = view.input(ratedText.cells[0]).parentElement;
    scores?.before(notice);
    allVerdicts.push(...verdicts);
  }
  const summary = document.getElementById("feedback-summary");
  if (!summary || !allVerdicts.length) return;
  const met = allVerdicts.filter((verdict) => verdict.isMet);
  setText(summary, `Within the expected range: ${met.length} of ${allVerdicts.length} scores.`);
}
