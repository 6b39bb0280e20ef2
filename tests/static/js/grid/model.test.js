import assert from "node:assert/strict";
import { test } from "node:test";

import { makeGrid } from "../support/grid.js";

test("cells go in reading order, pass over gaps and end with the whole passage", () => {
  const { model } = makeGrid({ texts: [[null, "Uno."]] });
  const fields = model.cells.map((cell) => cell.field);
  assert.deepEqual(fields, [
    "score/1/2/style",
    "score/1/2/overall",
    "total/1/style",
    "total/1/overall",
    "total/2/style",
    "total/2/overall",
  ]);
  assert.deepEqual(model.line(0), [null, null, model.cells[0], model.cells[1]]);
});

test("moving down passes over a gap, and moving up stops at the top", () => {
  const { model } = makeGrid({
    texts: [
      ["One.", "Uno."],
      [null, "Dos."],
    ],
  });
  const [first] = model.cells;
  assert.equal(model.vertical(first, 1).field, "total/1/style");
  assert.equal(model.vertical(first, -1), first);
});

test("twins may differ in Unicode form and spacing, but not in case", () => {
  const { model } = makeGrid({
    texts: [
      ["café  noir", "cafe\u0301 noir"],
      ["Yes", "yes"],
    ],
  });
  const twinCounts = model.rows.map(([first]) => first.twins.length);
  assert.deepEqual(twinCounts, [1, 0, 0]);
});

const LABELS = {
  "score/2/1/style": "Segment 2, A, Style",
  "total/2/overall": "Whole passage, B, Overall",
  "edit/1/2": "Segment 1, B, post-edit",
  "comment/2": "Segment 2, comment",
  minutes: "Minutes spent",
};
for (const [field, label] of Object.entries(LABELS)) {
  test(`the label of ${field}`, () => assert.equal(makeGrid().model.labelOf(field), label));
}
