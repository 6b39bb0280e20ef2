/** For benchmarks/typing_scores.py: reads documents with their keys as JSON, and writes the scores that they give. */

import { json } from "node:stream/consumers";

import { makeGrid } from "./grid.js";

const { categories, documents } = await json(process.stdin);
const scores = documents.map(({ texts, keys }) => {
  const grid = makeGrid({ texts, categories: categories.map((key) => ({ key, label: key })) });
  grid.press(...keys);
  return grid.model.cells.map((cell) => grid.sheet.get(cell.field));
});
console.log(JSON.stringify(scores));
