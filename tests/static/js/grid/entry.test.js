import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { startBrowser, wait } from "../support/browser.js";
import { makeGrid } from "../support/grid.js";

beforeEach(() => startBrowser());

const TYPING = [
  { keys: "560", highest: 6, scores: [5, 6, 0], cursorAt: 3 },
  { keys: "5.54", highest: 6, scores: [5.5, 4], cursorAt: 2 },
  { keys: "5..5", highest: 6, scores: [5.5], cursorAt: 1 },
  { keys: ".5", highest: 6, scores: [0.5], cursorAt: 1 },
  { keys: "1", highest: 10, scores: [1], cursorAt: 0 },
  { keys: "107", highest: 10, scores: [10, 7], cursorAt: 2 },
  { keys: "100850", highest: 100, scores: [100, 85, 0], cursorAt: 3 },
];
for (const { keys, highest, scores, cursorAt } of TYPING) {
  test(`typing ${keys} on a scale up to ${highest}`, () => {
    const grid = makeGrid({ highest });
    grid.type(keys);
    assert.deepEqual(grid.scores(), scores);
    assert.equal(grid.cursor.cell.index, cursorAt);
  });
}

test("a score off the scale is refused, and the cursor stays", () => {
  const grid = makeGrid();
  assert.throws(() => grid.type("7"), /7 is not between 0 and 6/);
  assert.deepEqual(grid.scores(), []);
  assert.equal(grid.cursor.cell.index, 0);
});

test("the first digits of a refused score are not kept", () => {
  const grid = makeGrid({ highest: 100 });
  assert.throws(() => grid.type("105"), /105 is not between/);
  assert.deepEqual(grid.scores(), []);
});

test("a first digit below the scale waits for the second", () => {
  const grid = makeGrid({ lowest: 10, highest: 50 });
  grid.type("2");
  assert.deepEqual(grid.scores(), []);
  grid.type("5");
  assert.deepEqual(grid.scores(), [25]);
});

test("Tab moves from the typed score only right after it", async () => {
  const grid = makeGrid();
  grid.type("5");
  assert.equal(grid.entry.origin().index, 0);
  grid.type("4");
  await wait(1500);
  assert.equal(grid.entry.origin().index, 2);
});

test("repeating fills the rest of the text with the last score", () => {
  const grid = makeGrid();
  assert.throws(() => grid.entry.repeat(), /no score to repeat/);
  grid.type("4");
  grid.entry.repeat();
  assert.deepEqual(grid.scores(), [4, 4]);
  assert.equal(grid.cursor.cell.index, 2);
});

test("Backspace clears the score just typed, and then the one before", () => {
  const grid = makeGrid();
  grid.type("456");
  grid.entry.backspace();
  assert.deepEqual(grid.scores(), [4, 5]);
  grid.entry.backspace();
  assert.deepEqual(grid.scores(), [4]);
});

test("a score with decimals is undone and redone as one step", () => {
  const grid = makeGrid();
  grid.type("35.5");
  grid.entry.undoOrRedo("undo");
  assert.deepEqual(grid.scores(), [3]);
  assert.equal(grid.cursor.cell.index, 1);
  grid.entry.undoOrRedo("redo");
  assert.deepEqual(grid.scores(), [3, 5.5]);
});

test("identical texts share scores once one of them has all", () => {
  const grid = makeGrid({ texts: [["Same.", "Same."]] });
  const second = grid.model.rows[0][1];
  assert.throws(() => grid.entry.copyAcross(second), /Score one of the identical/);
  grid.type("45");
  grid.entry.copyAcross(second);
  assert.deepEqual(grid.scores(), [4, 5, 4, 5]);
});

test("a pasted block starts at the cursor", () => {
  const grid = makeGrid();
  grid.type("6");
  grid.entry.paste("1\t2\n3\t4\n");
  assert.deepEqual(grid.scores(), [6, 1, 2, null, null, 3, 4]);
});

test("a block that does not fit pastes nothing", () => {
  const grid = makeGrid({ texts: [["One.", null]] });
  assert.throws(() => grid.entry.paste("1 2 3"), /Nothing was pasted/);
  assert.deepEqual(grid.scores(), []);
});
