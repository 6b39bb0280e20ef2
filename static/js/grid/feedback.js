/** What the coordinator expected in an exercise, beside what was entered. */

import { make, setText } from "../dom.js";

/** @import {GridView} from "./view.js" */

/** @param {GridView} view */
export function showFeedback(view) {
  const { model, values } = view;
  const outcomes = model.data.feedback.flatMap(({ position, column, ranges, text }) => {
    const version = model.versionOf.get(`edit/${position}/${column}`);
    if (!version) return [];
    const verdicts = version.cells
      .filter((cell) => cell.category.key in ranges)
      .map((cell) => {
        const [low, high] = ranges[cell.category.key];
        const score = values.get(cell.field);
        const isMet = typeof score === "number" && low <= score && score <= high;
        view.input(cell).classList.add(isMet ? "met" : "missed");
        return {
          isMet,
          text: `${isMet ? "✓" : "✗"} ${cell.category.label}: expected ${low === high ? low : `${low} to ${high}`}`,
        };
      });
    const tone = verdicts.every((verdict) => verdict.isMet) ? "success" : "warning";
    const lines = [
      ...verdicts.map((verdict) => make("p", {}, verdict.text)),
      make("p", { className: "text", dir: "auto" }, text),
    ];
    view
      .input(version.cells[0])
      .parentElement?.before(make("div", { className: `notice feedback ${tone}` }, ...lines));
    return verdicts.map((verdict) => verdict.isMet);
  });
  const summary = document.getElementById("feedback-summary");
  if (summary && outcomes.length)
    setText(
      summary,
      `Within the expected range: ${outcomes.filter(Boolean).length} of ${outcomes.length} scores.`,
    );
}
