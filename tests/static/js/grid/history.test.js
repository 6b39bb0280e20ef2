import assert from "node:assert/strict";
import { test } from "node:test";

import { startBrowser } from "../support/browser.js";
import { makeGrid } from "../support/grid.js";

test("a continued step is undone to the value before its first change", () => {
  const { history, sheet } = makeGrid();
  const step = history.change([["note", "a"]]);
  history.change([["note", "ab"]], step);
  assert.equal(history.undo(), "note");
  assert.equal(sheet.get("note"), null);
});

test("a step cannot be continued after another", () => {
  const { history, sheet } = makeGrid();
  const step = history.change([["note", "a"]]);
  history.change([["minutes", 1]]);
  history.change([["note", "ab"]], step);
  history.undo();
  assert.equal(sheet.get("note"), "a");
});

test("only a real change ends what can be redone", () => {
  const { history } = makeGrid();
  history.change([["note", "a"]]);
  history.undo();
  history.change([["note", null]]);
  assert.equal(history.redo(), "note");
  history.undo();
  history.change([["note", "b"]]);
  assert.equal(history.redo(), undefined);
});

test("a closed sheet keeps its steps until it opens again", () => {
  const { history, sheet } = makeGrid();
  history.change([["note", "a"]]);
  sheet.closed = "Submitted.";
  assert.equal(history.undo(), undefined);
  sheet.closed = "";
  assert.equal(history.undo(), "note");
});

test("a field that was changed elsewhere since is left as it is", () => {
  const { history, sheet } = makeGrid();
  history.change([
    ["a", 1],
    ["b", 1],
  ]);
  sheet.set("b", 2);
  history.undo();
  assert.deepEqual(sheet.entered(), { b: 2 });
});

for (const stored of ["{", "null", '{"done":[{"changes":[{}],"summary":""}],"undone":[]}']) {
  test(`kept steps that read ${stored} are passed over`, () => {
    startBrowser();
    sessionStorage.setItem("ortolan/undo/sheet/", stored);
    const { history } = makeGrid();
    history.keepAcrossReloads();
    assert.equal(history.undo(), undefined);
  });
}
