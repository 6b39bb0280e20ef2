/** For benchmarks/marking.py: reads pages of texts with their real spans as JSON, marks them by keys, and writes what each took. */

import { json } from "node:stream/consumers";

import { findCategories } from "../../../../static/js/spans/categories.js";
import { severitiesOf } from "../../../../static/js/spans/spans.js";
import { makeGrid } from "./grid.js";

const { rules, pages } = await json(process.stdin);
const categories = Object.keys(rules.categories);

/** The fewest first letters of one of its words that put the category first. */
function queryFor(category) {
  const words = category.toLowerCase().split(/\W+/);
  const beginnings = words.flatMap((word) => [...word].map((_, index) => word.slice(0, index + 1)));
  const fitting = beginnings.filter((query) => findCategories(categories, query)[0] === category);
  return fitting.sort((first, second) => first.length - second.length)[0];
}

/** Goes by what the page would show: the tags, and the open mark. */
function markByKeys(grid, span, lastGrade) {
  const { marker, cursor: cell } = grid.entry;
  const keys = [];
  function press(...names) {
    keys.push(...names);
    grid.press(...names);
  }
  const touchedWords = () =>
    marker
      .taggedWords(cell, cell.marks)
      .filter(({ side, extent }) => side === span.side && extent.end > span.start && extent.start < span.end)
      .sort((first, second) => first.extent.start - second.extent.start);

  let words = { start: null, end: null };
  if (span.start === null) {
    press("-");
  } else if (touchedWords().length) {
    words = { start: touchedWords()[0].extent.start, end: touchedWords().at(-1).extent.end };
    press(...touchedWords()[0].tag);
    if (touchedWords().length > 1) {
      const [first, ...rest] = touchedWords().at(-1).tag;
      press(categories.length ? first.toUpperCase() : first, ...rest);
    }
  } else {
    return null;
  }
  if (lastGrade?.severity === span.severity && lastGrade.category === span.category) press(" ");
  else {
    press(...(span.category && queryFor(span.category)), `${severitiesOf(rules).indexOf(span.severity) + 1}`);
  }

  const made = cell.marks.spans(grid.sheet.get(cell.field)).at(-1);
  const meant = { ...span, ...words };
  return {
    keys: keys.length,
    shifts: keys.filter((key) => /[A-Z]/.test(key)).length,
    words: span.start === null ? 0 : touchedWords().length,
    is_on_word_edges: words.start === span.start && words.end === span.end,
    is_right: Object.keys(meant).every((part) => made[part] === meant[part]),
  };
}

const results = pages.flatMap((texts) => {
  const sources = texts.map(({ source }) => source);
  const grid = makeGrid({ texts: texts.map(({ text }) => [text]), sources, categories: [], spans: rules });
  grid.press("/");
  let lastGrade = null;
  return texts.flatMap(({ spans }, row) => {
    grid.click(row);
    return spans.map((span) => {
      const result = markByKeys(grid, span, lastGrade);
      if (result) lastGrade = span;
      return result;
    });
  });
});
console.log(JSON.stringify(results));
