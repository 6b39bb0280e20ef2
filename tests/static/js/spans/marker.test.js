import assert from "node:assert/strict";
import { test } from "node:test";

import { doubts } from "../../../../static/js/grid/checks.js";
import { OMISSION } from "../../../../static/js/spans/spans.js";
import { makeGrid } from "../support/grid.js";

const SEVERITIES = { minor: 1, major: 5 };
const ESA = { sides: ["translation"], severities: SEVERITIES, categories: {}, most_spans: 4 };
const MQM = {
  ...ESA,
  sides: ["translation", "source"],
  categories: {
    "Accuracy/Omission": SEVERITIES,
    "Accuracy/Mistranslation": SEVERITIES,
    "Fluency/Punctuation": { minor: 0.1, major: 5 },
    "Style/Awkward": SEVERITIES,
  },
};
const TEXT = "The cat sat on a mat.";
const TEXTS = [
  [TEXT, "The  cat sat on a mat."],
  ["Two words", "Others"],
];
const CAT = { ...OMISSION, start: 4, end: 7, text: "cat", severity: "major", origin: "suggested" };

function markingGrid(spans, options = {}) {
  const categories = spans === MQM ? [] : [{ key: "score", label: "Score" }];
  const grid = makeGrid({ texts: TEXTS, categories, highest: 100, spans, ...options });
  const stored = (place = "1/1") => JSON.parse(grid.sheet.get(`spans/${place}`));
  const marks = (place) =>
    stored(place)?.map(({ text, severity, category }) => `${text}|${severity}|${category}`) ?? null;
  const summary = () => grid.model.cells[0].marks.summary(grid.sheet.get("spans/1/1"));
  function edit(text) {
    grid.press("e");
    grid.entry.writeText("edit/1/1", text, true);
    grid.press("Escape");
  }
  return { ...grid, stored, marks, summary, edit };
}

test("ESA by keys: tags mark and stretch, a digit grades, and the next digits are the score", () => {
  const grid = markingGrid(ESA);
  grid.type("/bb2b1-270\t");
  assert.deepEqual(grid.marks(), ["cat sat on|major|", "mat|minor|", "|major|"]);
  assert.equal(grid.sheet.get("score/1/1/score"), 70);
  assert.equal(grid.entry.cursor.field, "spans/1/2");
});

test("MQM by keys: letters find the category, the severity takes it, and Space repeats both", () => {
  const grid = markingGrid(MQM);
  grid.type("/bAm2gp1a hom1");
  assert.deepEqual(grid.marks(), [
    "cat sat|major|Accuracy/Mistranslation",
    ".|minor|Fluency/Punctuation",
    "The|minor|Fluency/Punctuation",
    "Eins|minor|Accuracy/Omission",
  ]);
  assert.equal(grid.stored()[3].side, "source");
  assert.equal(grid.summary(), "Penalty 6.2");
  grid.type("a");
  assert.match(grid.refusal(), /4 marks at most/);
});

test("the severity may come first, and a category that does not exist grades nothing", () => {
  const grid = markingGrid(MQM);
  grid.type("w2zz1");
  assert.match(grid.refusal(), /No category fits “zz”/);
  assert.equal(grid.summary(), "1 to grade");
  grid.press("Escape", "ArrowDown", "ArrowDown", "Enter");
  assert.deepEqual(grid.marks(), ["The|major|Accuracy/Mistranslation"]);
});

test("arrows move a new mark and resize any, by words or by letters", () => {
  const grid = markingGrid(ESA);
  grid.press("w", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "Control+ArrowLeft", "1");
  assert.deepEqual(grid.marks(), ["cat sat on|minor|"]);
  grid.press("F2", "F2", "Shift+ArrowLeft", "Control+ArrowRight", "Escape");
  assert.deepEqual(grid.marks(), ["at sat o|minor|"]);
});

test("words typed at an open mark are its note, digits and spaces too", () => {
  const grid = markingGrid(ESA);
  grid.type("wtoo 2 short\nreally");
  assert.deepEqual(grid.marks(), ["The||"]);
  grid.press("Escape", "2");
  assert.match(grid.stored()[0].note, /^too 2 short.*really$/s);
  assert.deepEqual(grid.scores().slice(1), []);
});

test("words typed at a text's marks are refused, and answer nothing", () => {
  for (const words of ["Pokud ano, 1 x", "the first word", "first of all", "so what"]) {
    const grid = markingGrid(ESA);
    grid.type(words);
    assert.match(grid.refusal(), /is no answer/, words);
    assert.deepEqual(grid.sheet.entered(), {}, words);
  }
});

test("“No errors” is said on purpose: neither a score nor a mark taken back says it", () => {
  const grid = markingGrid(ESA);
  grid.press("w", "Escape", "w", "1", "F2", "Delete");
  grid.type("80\t 90\tt");
  assert.deepEqual(grid.scores(), [null, 80, "[]", 90, "[]", 100]);
});

test("X answers one text after another, and says when it drops marks", () => {
  const grid = markingGrid(MQM);
  grid.type("ws1xxx");
  assert.deepEqual(grid.scores(), ["[]", "[]", "[]"]);
  assert.equal(grid.entry.overwrite.summary, "Removed the marks of Segment 1, A.");
  grid.send({ action: "undoOverwrite" });
  assert.deepEqual(grid.marks(), ["The|minor|Style/Awkward"]);
});

test("a mark is one step to undo, and so is its removal", () => {
  const grid = markingGrid(ESA);
  grid.type("/aa1b2");
  grid.press("F2", "Delete");
  assert.deepEqual(grid.marks(), ["on|major|"]);
  grid.press("Control+z", "Control+z");
  assert.deepEqual(grid.marks(), ["The cat|minor|"]);
  grid.press("Control+z");
  assert.equal(grid.marks(), null);
});

test("a mark closes when its text's marks change elsewhere", () => {
  const grid = markingGrid(ESA);
  grid.type("w");
  grid.sheet.set("spans/1/1", JSON.stringify([CAT]));
  grid.send({ action: "mark", command: { kind: "grade", severity: "minor" } });
  assert.match(grid.refusal(), /changed elsewhere/);
  assert.deepEqual(grid.marks(), ["cat|major|"]);
});

test("a twin takes the marks at its own offsets", () => {
  const grid = markingGrid(MQM);
  grid.type("/bAs1 ");
  grid.press("Escape", "s");
  assert.deepEqual(
    grid.stored("1/2").map(({ start, end, text }) => [start, end, text]),
    [[5, 12, "cat sat"]],
  );
});

test("suggestions are no answer until they are kept, changed or removed", () => {
  const outcomes = [
    [["F2", "Escape", "ArrowRight"], null],
    [[" "], [CAT]],
    [["F2", "1"], [{ ...CAT, severity: "minor" }]],
    [["F2", "Delete"], []],
    [["w", "Escape"], null],
  ];
  for (const [keys, expected] of outcomes) {
    const grid = markingGrid(ESA, { suggestions: [[[CAT]]] });
    assert.equal(grid.summary(), "1 suggested");
    grid.press(...keys);
    assert.deepEqual(grid.stored(), expected);
  }
});

test("each change of a post-edit becomes a mark to grade, one after the other", () => {
  const grid = markingGrid(ESA);
  grid.edit("The dog sat on a red mat");
  grid.type("211");
  const graded = grid.stored().map(({ text, correction, severity }) => [text, correction, severity]);
  assert.deepEqual(graded, [
    ["cat", "dog", "major"],
    ["", "red", "minor"],
    [".", "", "minor"],
  ]);
  assert.equal(grid.entry.marker.open, null);
});

test("editing again keeps grades, brings back no removed mark, and takes ungraded ones away with their change", () => {
  const grid = markingGrid(ESA);
  grid.edit("The dog sat in a rug.");
  grid.press("2", "Delete", "Escape");
  grid.edit("A hound sat in a mat.");
  const marks = grid.stored().map(({ text, correction, severity }) => [text, correction, severity]);
  assert.deepEqual(marks, [["The cat", "A hound", "major"]]);
});

test("a change inside a mark is its correction, and Reset and Undo take the edit's marks along", () => {
  const grid = markingGrid(ESA);
  grid.type("/bb1");
  grid.press("Escape");
  grid.edit("The cat lay on a rug.");
  const corrections = () => grid.stored().map(({ correction }) => correction);
  assert.deepEqual(corrections(), ["cat lay on", "rug"]);
  grid.press("Escape", "Control+o");
  assert.deepEqual(corrections(), [null]);
  grid.press("Control+z");
  assert.deepEqual(corrections(), ["cat lay on", "rug"]);
});

test("scoring goes on where it was after a post-edit, even if that made marks", () => {
  const grid = markingGrid(ESA);
  grid.type(" 50\t");
  grid.edit("The dog sat on a mat.");
  grid.type("20\t");
  assert.deepEqual([grid.marks(), grid.sheet.get("score/1/2/score")], [["cat||"], 20]);
});

test("on a short scale, a text's last score takes its decimals though the next text's marks come next", () => {
  const grid = markingGrid(ESA, { highest: 6 });
  grid.type(" 5.75m4,5 *");
  assert.deepEqual(grid.scores(), ["[]", 5.75, null, 4.5, "[]", 4.5]);
  grid.type("*");
  assert.deepEqual(grid.scores().slice(6), [null, 4.5]);
});

test("Submit doubts scores that the marks do not bear out", () => {
  const grid = markingGrid(ESA);
  grid.type("w2100\t 20\tw160\tt");
  assert.deepEqual(
    doubts(grid.model, grid.sheet).map(({ doubt }) => doubt),
    ["the top score, though errors are marked.", "a score of 20, but no errors are marked."],
  );
});

test("whatever is pressed, marks lie on their words, and Undo leads back to an empty sheet", () => {
  const keys = [
    ..."0125.- /abwxtsoeEnAm",
    ...["Tab", "Enter", "Escape", "Backspace", "Delete", "F2", "ArrowLeft", "ArrowRight", "ArrowDown"],
    ...["Shift+ArrowRight", "Shift+ArrowLeft", "Control+ArrowRight", "Control+a", "Control+z", "Control+y"],
  ];
  let seed = 1;
  for (let round = 0; round < 400; round++) {
    const grid = markingGrid(round % 2 ? ESA : MQM, {
      suggestions: [[], [[{ ...OMISSION, origin: "suggested" }]]],
    });
    const pressed = [];
    while (pressed.length < 60) {
      seed = (seed * 48271) % 2147483647;
      pressed.push(keys[seed % keys.length]);
      grid.press(pressed.at(-1));
      for (const { field, marks } of grid.model.cells.filter((cell) => cell.marks)) {
        for (const { side, start, end, text } of marks.spans(grid.sheet.get(field))) {
          const words = start === null ? "" : marks.texts[side].slice(start, end);
          assert.ok(words === text && (start === null || start < end), pressed.join("|"));
        }
      }
    }
    grid.history.undoTo(0);
    assert.deepEqual(grid.sheet.entered(), {}, pressed.join("|"));
  }
});
