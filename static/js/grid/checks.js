/** Scores and minutes that may be slips. They are pointed out at submit, and never block it. */

/**
 * @import {GridModel, RatedText} from "./model.js"
 * @import {Sheet} from "../saving/sheet.js"
 */

/**
 * @param {RatedText} ratedText
 * @param {GridModel} model
 * @param {Sheet} sheet
 */
function doubtAbout(ratedText, model, sheet) {
  if (ratedText.marksCell) return doubtAboutMarks(ratedText, sheet);
  const { categories, lowest, highest, overall } = model.data.rubric;
  const scores = ratedText.scoreCells.map((cell) => Number(sheet.get(cell.field)));
  const worstScore = Math.min(...scores);
  const cell = ratedText.scoreCells[scores.indexOf(worstScore)];
  const overallScore = scores[categories.findIndex((category) => category.key === overall)];
  const isEdited = ratedText.editField !== null && sheet.get(ratedText.editField) !== null;
  const worst = `${cell.category.label} is ${worstScore}`;
  if (overallScore === highest && worstScore < highest) {
    return { cell, doubt: `the top score overall, though ${worst}.` };
  }
  if (ratedText.editField && !isEdited && worstScore <= (lowest + highest) / 2) {
    return { cell, doubt: `${worst}, but the text is not edited.` };
  }
  if (isEdited && worstScore === highest) {
    return { cell, doubt: "edited, though every score is the top one." };
  }
  return null;
}

/**
 * Where a text has marks, they and not its post-edit are what its scores should agree with.
 * @param {RatedText} ratedText
 * @param {Sheet} sheet
 */
function doubtAboutMarks({ marksCell, scoreCells }, sheet) {
  if (!marksCell?.marks || !scoreCells.length) return null;
  const spans = marksCell.marks.spans(sheet.get(marksCell.field));
  const worstScore = Math.min(...scoreCells.map((cell) => Number(sheet.get(cell.field))));
  const { lowest, highest } = marksCell.scale;
  if (!spans.length && worstScore <= (lowest + highest) / 2) {
    return { cell: marksCell, doubt: `a score of ${worstScore}, but no errors are marked.` };
  }
  if (spans.length && worstScore === highest) {
    return { cell: marksCell, doubt: "the top score, though errors are marked." };
  }
  return null;
}

/**
 * @param {GridModel} model
 * @param {Sheet} sheet Has every score.
 */
export function doubts(model, sheet) {
  const ratedTexts = model.rows.flat().filter((ratedText) => ratedText !== null);
  return ratedTexts.map((ratedText) => doubtAbout(ratedText, model, sheet)).filter((doubt) => doubt !== null);
}

// Work away from the page is common, so only much more than was measured is doubted.
const MOST_TIMES_MEASURED = 3;
const MOST_MINUTES_AWAY = 60;

/**
 * Whether the stated minutes look like a slip, such as 1.30 for an hour and a half.
 * @param {number} stated
 * @param {number} measured
 */
export function areMinutesDoubtful(stated, measured) {
  const isFarAbove = stated > measured * MOST_TIMES_MEASURED && stated > measured + MOST_MINUTES_AWAY;
  return stated <= measured / 2 || isFarAbove;
}
