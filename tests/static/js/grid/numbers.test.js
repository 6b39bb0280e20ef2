import assert from "node:assert/strict";
import { test } from "node:test";

import { readMinutes, readPasted, readScore } from "../../../../static/js/grid/numbers.js";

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

const MINUTES = [
  ...["45", "45 min", "45min.", "45 minut", "٤٥", "۴۵ دقیقه", "४५", "４５分", "45'", "0:45"].map((text) => [
    text,
    45,
  ]),
  ...["1:30", "1,5 h", "1 h 30", "1 hod 30 min", "1時間30分"].map((text) => [text, 90]),
  ["12,5", 12.5],
  [" ", null],
];
for (const [text, minutes] of MINUTES) {
  test(`“${text}” is ${minutes} minutes`, () => assert.equal(readMinutes(text), minutes));
}

for (const text of ["1 day", "45 s", "1,000", "40-50", "4 5", "1:75", "min"]) {
  test(`“${text}” is refused as minutes`, () => assert.throws(() => readMinutes(text), /not a time/));
}
