import assert from "node:assert/strict";
import { test } from "node:test";

import { readPasted, readScore } from "../../../../static/js/grid/numbers.js";

const RUBRIC = { lowest: 0, highest: 6 };

const SCORES = [
  ["0", 0],
  [" 5,5 ", 5.5],
  [".25", 0.25],
  ["5.", 5],
  ["５", 5],
  [" ", null],
];
for (const [text, score] of SCORES) {
  test(`“${text}” is read as ${score}`, () => assert.equal(readScore(text, RUBRIC), score));
}

const REFUSALS = [
  ["1e0", /not a number/],
  ["-1", /not a number/],
  ["6.01", /not between 0 and 6/],
  ["1.234", /two decimals/],
];
for (const [text, message] of REFUSALS) {
  test(`“${text}” is refused`, () => assert.throws(() => readScore(text, RUBRIC), message));
}

const PASTED = [
  ["1\t\t3\r\n4\r\n", [[1, null, 3], [4]]],
  ["1,5; 2", [[1.5, 2]]],
  ["1, 2 3", [[1, 2, 3]]],
];
for (const [text, rows] of PASTED) {
  test(`pasting ${JSON.stringify(text)}`, () => assert.deepEqual(readPasted(text, RUBRIC), rows));
}
