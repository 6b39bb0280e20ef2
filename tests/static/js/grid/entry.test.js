import assert from "node:assert/strict";
import { beforeEach, describe, test } from "node:test";

import { Entry } from "../../../../static/js/grid/entry.js";
import { UndoHistory } from "../../../../static/js/grid/history.js";
import { startBrowser, wait } from "../support/browser.js";
import { makeGrid } from "../support/grid.js";

let browser;

beforeEach(() => {
  browser = startBrowser();
});

/** Named keys stand in braces, as in "5{Backspace}4". */
function typed(keys, options = {}) {
  const grid = makeGrid(options);
  for (const [character, name] of keys.matchAll(/\{(.+?)\}|./gsu)) grid.press(name ?? character);
  return grid;
}

describe("a number lands whole in its cell", () => {
  const TYPING = [
    { keys: "560", scores: [5, 6, 0], cursorAt: 3 },
    { keys: "5.54", scores: [5.5, 4], cursorAt: 2 },
    { keys: "5..5", scores: [5.5], cursorAt: 1 },
    { keys: ".5", scores: [0.5], cursorAt: 1 },
    { keys: "٤٫٥５", scores: [4.5, 5], cursorAt: 2 },
    { keys: "a9a54", scores: [5.9, 5.5, 4], cursorAt: 3 },
    { keys: "5\t4.2\t\t3", scores: [5, 4.2, null, 3], cursorAt: 4 },
    { keys: "t\t4", scores: [6, 6, 4], cursorAt: 3 },
    { keys: "5\n4", scores: [5, null, null, null, 4], cursorAt: 5 },
    { keys: "5.2{ArrowLeft}{F2}5\t1", scores: [5.25, 1], cursorAt: 2 },
    { keys: "5{ArrowRight}4{ArrowRight}3", scores: [5, 4, 3], cursorAt: 3 },
    { keys: "5{ArrowRight}{ArrowRight}4", scores: [5, null, 4], cursorAt: 3 },
    { keys: "5{ArrowDown}4", scores: [5, null, null, null, 4], cursorAt: 5 },
    { keys: "{ArrowDown}5{ArrowUp}4", scores: [4, null, null, null, 5], cursorAt: 1 },
    { keys: "\t5{ArrowLeft}4", scores: [4, 5], cursorAt: 1 },
    { keys: "5{ArrowUp}4", scores: [5, 4], cursorAt: 2 },
    { keys: "1", highest: 10, scores: [1], cursorAt: 0 },
    { keys: "10 7\t1 0 ", highest: 10, scores: [10, 7, 1, 0], cursorAt: 4 },
    { keys: "100\t85 0\t12.25", highest: 100, scores: [100, 85, 0, 12.25], cursorAt: 3 },
    { keys: "85  70", highest: 100, scores: [85, 85, 70], cursorAt: 2 },
    { keys: "85{ArrowRight}70\n60", highest: 100, scores: [85, 70, null, null, null, 60], cursorAt: 5 },
    { keys: "580{Backspace}\t", highest: 100, scores: [58], cursorAt: 1 },
    { keys: "2", lowest: 10, highest: 50, scores: [], cursorAt: 0 },
    { keys: "25", lowest: 10, highest: 50, scores: [25], cursorAt: 0 },
  ];
  for (const { keys, scores, cursorAt, ...scale } of TYPING) {
    test(`${JSON.stringify(keys)} on a scale up to ${scale.highest ?? 6}`, () => {
      const grid = typed(keys, scale);
      assert.deepEqual([grid.scores(), grid.entry.cursor.index, grid.refusal()], [scores, cursorAt, ""]);
    });
  }

  test("Tab ends the score however long after it", async () => {
    const grid = typed("5");
    await wait(1800);
    grid.type("\t4");
    assert.deepEqual(grid.scores(), [5, 4]);
  });

  for (const keys of ["4 ", "45", "4t", "4\n5", "4\t5", "4a5"]) {
    test(`the last cell keeps its 4 after ${JSON.stringify(keys)}`, () => {
      const grid = typed(`ttttt6${keys}`);
      assert.equal(grid.scores().at(-1), 4);
      assert.match(grid.refusal(), /last cell/);
    });
  }

  test("the last cell takes a decimal, and another score once it is chosen", () => {
    const grid = typed("ttttt64.5");
    assert.equal(grid.scores().at(-1), 4.5);
    grid.click(11);
    grid.type("3");
    assert.equal(grid.scores().at(-1), 3);
  });

  test("a control can set a whole score, and is refused one off the scale", () => {
    const grid = typed("580", { highest: 100 });
    grid.send({ action: "setScore", cell: grid.model.cells[0], text: "73" });
    grid.send({ action: "setScore", cell: grid.model.cells[1], text: "101" });
    assert.deepEqual(grid.scores(), [73]);
    assert.match(grid.refusal(), /101 is not between/);
  });
});

describe("a refused number holds the cursor until it is mended", () => {
  const REFUSED = [
    { keys: "7", reason: /7 is not between 0 and 6/ },
    { keys: "743", reason: /743 is not between/ },
    { keys: "6.5", reason: /6.5 is not between/ },
    { keys: "0", lowest: 1, highest: 5, reason: /0 is not between 1 and 5/ },
    { keys: "105", highest: 100, reason: /105 is not between/ },
    { keys: "580", highest: 100, reason: /580 is not between/ },
    { keys: "1080", highest: 100, reason: /1080 is not between/ },
    { keys: "080", highest: 100, reason: /two scores/ },
    { keys: "12.580", highest: 100, reason: /two decimals/ },
    { keys: "107", highest: 10, reason: /107 is not between/ },
    { keys: "2\t", lowest: 10, highest: 50, reason: /2 is not between/ },
  ];
  for (const { keys, reason, ...scale } of REFUSED) {
    test(`${JSON.stringify(keys)} on a scale up to ${scale.highest ?? 6}`, () => {
      const grid = typed(keys, scale);
      grid.press("Tab", "Enter", "ArrowRight", "Control+Enter");
      grid.click(5);
      grid.send({ action: "top" });
      grid.send({ action: "paste", text: "3" });
      assert.match(grid.refusal(), reason);
      assert.deepEqual([grid.scores(), grid.entry.cursor.index, grid.requests], [[], 0, []]);
    });
  }

  for (const [keys, reason] of [
    [" ", /no score to repeat/],
    ["s", /same text/],
  ]) {
    test(`a refused ${JSON.stringify(keys)} holds it against keys, shows nothing in the cell, and yields to a click`, () => {
      const grid = typed(keys);
      grid.press("Tab", "Enter", "ArrowRight", "Control+Enter");
      grid.send({ action: "top" });
      grid.send({ action: "paste", text: "3" });
      assert.match(grid.refusal(), reason);
      assert.deepEqual([grid.scores(), grid.entry.cursor.index, grid.requests], [[], 0, []]);
      assert.equal(grid.entry.typed.shownText, undefined);
      grid.click(1);
      grid.type("4");
      assert.deepEqual([grid.scores(), grid.refusal()], [[null, 4], ""]);
    });
  }

  for (const mending of ["{Escape}", "{Delete}", "{Control+z}", "{Backspace}{Backspace}{Backspace}"]) {
    test(`${mending} clears it, and no other score`, () => {
      assert.deepEqual(typed(`5743${mending}243`).scores(), [5, 2, 4, 3]);
    });
  }

  test("the cell's earlier score stays", () => {
    assert.deepEqual(typed("40\t{ArrowLeft}580{Escape}", { highest: 100 }).scores(), [40]);
  });

  test("it is still there after a comment", () => {
    const grid = typed("7cNote{Escape}4");
    assert.deepEqual(grid.sheet.entered(), { "comment/1": "Note" });
    assert.match(grid.refusal(), /74 is not between/);
  });
});

describe("a second decimal", () => {
  const MENDED = [
    ["5.7m54", [5.75, 4]],
    ["5.75m4", [5.75, 4]],
    ["5.754m3", [5.75, 4, 3]],
    ["5.79m4", [5.79, 4]],
    ["5.75 m4", [5.75, 5.75, 4]],
    ["a75m", [5.75]],
  ];
  for (const [keys, scores] of MENDED) {
    test(`is taken in ${keys}`, () => assert.deepEqual(typed(keys).scores(), scores));
  }

  test("is offered at its cell while the quick rule applies", () => {
    const grid = typed("5.754");
    assert.deepEqual(grid.scores(), [5.7, 5, 4]);
    assert.equal(grid.entry.decimalOffer.typed.cell.index, 0);
  });

  const BESIDE_SCORES = [
    ["123{Home}5.75m", [5.75, 2, 3]],
    ["444{Home}3,75\n", [3.75, 4, 4]],
    ["444{Home}5.50", [5.5, 4, 4]],
    ["444{Home}a75", [5.75, 4, 4]],
    ["444{Home}3.7\t2", [3.7, 2, 4]],
    ["4{Home}3.75", [3.75]],
    ["\t4{Home}3.75", [3.75, 4]],
  ];
  for (const [keys, scores] of BESIDE_SCORES) {
    test(`needs no M in or before a filled cell: ${JSON.stringify(keys)}`, () => {
      const grid = typed(keys);
      assert.deepEqual([grid.scores(), grid.refusal()], [scores, ""]);
    });
  }

  test("a digit that runs on into a filled cell says what it replaced", () => {
    const grid = typed("444{Home}3.75");
    assert.equal(grid.entry.overwrite, null);
    grid.type("1");
    assert.equal(grid.entry.overwrite.summary, "Replaced the 4 in Segment 1, A, Overall.");
    grid.send({ action: "undoOverwrite" });
    assert.deepEqual(grid.scores(), [3.75, 4, 4]);
  });
});

describe("typing meant as text never runs as commands", () => {
  test("Enter is a line break in a post-edit and in a comment", () => {
    const grid = typed("54e\nPokud ano{Escape}cSee:\n1. wrong tense\t");
    assert.deepEqual(grid.scores(), [5, 4]);
    assert.equal(grid.sheet.get("edit/1/1"), "One.\nPokud ano");
    assert.equal(grid.sheet.get("comment/1"), "See:\n1. wrong tense");
  });

  for (const leave of ["Escape", "Tab", "Shift+Tab", "Control+Enter"]) {
    test(`${leave} leaves a clicked text, and scoring goes on where it was`, () => {
      const grid = typed("54");
      grid.send({ action: "openText", field: "edit/1/1" });
      grid.press("!", leave, "3", "2");
      assert.deepEqual(
        [grid.scores(), grid.sheet.get("edit/1/1"), grid.requests],
        [[5, 4, 3, 2], "One.!", []],
      );
    });
  }

  for (const prose of [
    "Pokud ano 5",
    "To je 1. věta",
    "toho si važ",
    "tak to ne",
    "not so",
    "a to je",
    "too long",
    "the end",
    "oh, 4 too",
    ...["ok", "to", "no", "so", "do", "at", "as", "an", "tu", "ty"],
  ]) {
    test(`“${prose}” outside a text is refused, and changes nothing`, () => {
      const grid = typed("54e!{Escape}32{Home}");
      const before = grid.sheet.entered();
      grid.type(prose);
      assert.deepEqual(grid.sheet.entered(), before);
      assert.match(grid.refusal(), /is no score/);
    });
  }

  test("a comment on the whole passage, which has none, is held as well", () => {
    const grid = typed("{Control+End}{Home}c5 terms");
    assert.deepEqual(grid.sheet.entered(), {});
  });

  test("one stray key after a run of shortcuts costs none of them", () => {
    assert.deepEqual(typed("tttx{Escape}4").scores(), [6, 6, 6, 6, 6, 6, 4]);
  });

  test("white space around a text is no post-edit", () => {
    const grid = makeGrid();
    grid.entry.writeText("edit/1/1", "One.\n", true);
    grid.entry.writeText("comment/1", " \n", true);
    assert.deepEqual(grid.sheet.entered(), {});
  });
});

describe("where scoring goes on after a text", () => {
  function edit(grid, field) {
    grid.send({ action: "openText", field });
    grid.type("!");
  }

  test("at the first empty cell of a text that lacks scores, by key or keypad", () => {
    for (const leave of [["Tab"], []]) {
      const grid = typed("54{Home}");
      edit(grid, "edit/2/2");
      grid.press(...leave);
      grid.send({ action: "digit", character: "1" });
      assert.deepEqual(grid.scores(), [5, 4, null, null, null, null, 1]);
    }
  });

  for (const field of ["edit/1/2", "comment/2"]) {
    test(`at an empty cell, if the cursor was left on a score before ${field}`, () => {
      const grid = typed("5432{Control+Home}");
      edit(grid, field);
      grid.type("\t1");
      assert.deepEqual(grid.scores(), [5, 4, 3, 2, 1]);
    });
  }

  test("at a score of that text which the rater has just chosen", () => {
    assert.deepEqual(typed("5432{Control+Home}e!\t1").scores(), [1, 4, 3, 2]);
  });

  test("not at a score that the cursor reached by itself", () => {
    assert.deepEqual(typed("5432{Control+Home}1e!\t0").scores(), [1, 4, 3, 2, 0]);
  });

  test("nowhere, if no cell is empty", () => {
    const grid = typed("tttttt{Control+Home}");
    edit(grid, "edit/2/2");
    grid.type("\t1");
    assert.deepEqual(grid.scores(), Array(12).fill(6));
    assert.match(grid.refusal(), /choose a cell/);
  });

  test("a click on a text ends the open score", () => {
    const grid = typed("5", { highest: 100 });
    edit(grid, "edit/1/1");
    grid.type("\t8");
    assert.deepEqual(grid.scores(), [5, 8]);
  });
});

describe("E, C and Reset act on the text just scored", () => {
  const OPENED = [
    ["54e", "edit/1/1"],
    ["te", "edit/1/1"],
    ["54\te", "edit/1/1"],
    ["54\ne", "edit/1/1"],
    ["543e", "edit/1/2"],
    ["54{Escape}e", "edit/1/2"],
    ["54{ArrowRight}e", "edit/1/2"],
    ["5432c", "comment/1"],
    ["5432e{Escape}c", "comment/1"],
    ["54321c", "comment/2"],
  ];
  for (const [keys, field] of OPENED) {
    test(`${JSON.stringify(keys)} opens ${field}`, () => assert.equal(typed(keys).entry.openText, field));
  }

  test("also after a separator", () => {
    assert.equal(typed("50 40 e", { highest: 100 }).entry.openText, "edit/1/1");
  });

  test("Ctrl+O resets it", () => {
    assert.equal(typed("e!{Escape}54{Control+o}").sheet.get("edit/1/1"), null);
  });
});

describe("shortcuts", () => {
  test("repeating fills the rest of the text with the last score", () => {
    const grid = typed("4 ");
    assert.deepEqual([grid.scores(), grid.entry.cursor.index, grid.entry.overwrite], [[4, 4], 2, null]);
  });

  test("Backspace clears the score just typed, and then the one before", () => {
    const grid = typed("456{Backspace}");
    assert.deepEqual(grid.scores(), [4, 5]);
    grid.press("Backspace");
    assert.deepEqual(grid.scores(), [4]);
  });

  test("a score with decimals is undone and redone as one step", () => {
    const grid = typed("35.5{Control+z}");
    assert.deepEqual([grid.scores(), grid.entry.cursor.index], [[3], 1]);
    grid.press("Control+y");
    assert.deepEqual(grid.scores(), [3, 5.5]);
  });

  test("a text takes its twin's scores once that has all, and never pushes its own", () => {
    const texts = [["Same.", "Same."]];
    assert.match(typed("s", { texts }).refusal(), /Score one of the identical/);
    assert.match(typed("4\t\ts", { texts }).refusal(), /Segment 1, A still lacks Overall/);
    assert.deepEqual(typed("45s", { texts }).scores(), [4, 5, 4, 5]);
    assert.deepEqual(typed("453{Home}s", { texts }).scores(), [4, 5, 3]);
  });

  test("a pasted block starts at the cursor", () => {
    const grid = typed("6");
    grid.send({ action: "paste", text: "1\t2\n3\t4\n" });
    assert.deepEqual(grid.scores(), [6, 1, 2, null, null, 3, 4]);
  });

  test("a block that does not fit pastes nothing", () => {
    const grid = makeGrid({ texts: [["One.", null]] });
    grid.send({ action: "paste", text: "1 2 3" });
    assert.match(grid.refusal(), /Nothing was pasted/);
    assert.deepEqual(grid.scores(), []);
  });

  const OVERWRITING = [
    [{ action: "top" }, "Replaced 2 scores in Segment 1, A."],
    [{ action: "same" }, "Replaced 2 scores in Segment 1, A."],
    [{ action: "paste", text: "0 0 0" }, "Pasted over 3 scores in Segment 1, A and after it."],
    [{ action: "clear" }, "Cleared the 1 in Segment 1, A, Style."],
    [{ action: "reset" }, "Reset Segment 1, A, post-edit."],
  ];
  for (const [input, text] of OVERWRITING) {
    test(`${input.action} says what it overwrote, and can be undone after a reload`, () => {
      const grid = typed("e!{Escape}1234{Control+Home}", { texts: [["Same.", "Same."]] });
      const before = grid.sheet.entered();
      grid.history.keepAcrossReloads();
      grid.send(input);
      assert.equal(grid.entry.overwrite.summary, text);
      browser.window.dispatchEvent(new Event("pagehide"));
      const history = new UndoHistory(grid.sheet);
      history.keepAcrossReloads();
      const reloaded = new Entry(grid.model, history);
      assert.equal(reloaded.overwrite.summary, text);
      reloaded.send({ action: "undo" });
      assert.deepEqual(grid.sheet.entered(), before);
    });
  }

  test("an overwrite stays on offer while typing goes on, and is undone alone", () => {
    const grid = typed("12{Home}t345");
    grid.send({ action: "undoOverwrite" });
    assert.deepEqual([grid.scores(), grid.entry.overwrite], [[1, 2, 3, 4, 5], null]);
  });

  test("the Repeat button ends an open score and repeats it", () => {
    const grid = typed("85", { highest: 100 });
    grid.send({ action: "repeat" });
    assert.deepEqual(grid.scores(), [85, 85]);
  });

  test("Undo in a text undoes its Reset and its words, and never a score", () => {
    const grid = typed("e and two{Escape}5e");
    grid.send({ action: "reset" });
    grid.press("Control+z");
    assert.equal(grid.sheet.get("edit/1/1"), "One. and two");
    grid.press("Control+z");
    assert.equal(grid.sheet.get("edit/1/1"), "One. and ");
    grid.press("Control+z", "Control+z");
    assert.deepEqual([grid.sheet.entered(), grid.entry.openText], [{ "score/1/1/style": 5 }, "edit/1/1"]);
  });

  test("a closed sheet can be moved in, and takes nothing", () => {
    const grid = typed("54");
    grid.sheet.closed = "Submitted.";
    grid.press("ArrowLeft", "3", "t", "Delete", "Control+z", "Control+Enter");
    assert.deepEqual([grid.scores(), grid.entry.cursor.index, grid.requests], [[5, 4], 1, []]);
  });
});
