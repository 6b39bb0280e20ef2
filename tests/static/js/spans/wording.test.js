import assert from "node:assert/strict";
import { test } from "node:test";

import { findCategories } from "../../../../static/js/spans/categories.js";
import { spansAfterEdit } from "../../../../static/js/spans/from-edit.js";
import { tagWords } from "../../../../static/js/spans/word-tags.js";
import { Wording } from "../../../../static/js/spans/wording.js";

test("words are what a reader would point at", () => {
  const cases = {
    "Don’t pay 3,50 €, ok?": "Don’t|pay|3,50|€|,|ok|?",
    "a\u0300b 👩‍🚀🇨🇿\nx": "a\u0300b|👩‍🚀|🇨🇿|x",
    "我爱GPU。ไม่": "我|爱|GPU|。|ไ|ม่",
    "ב-12 צה״ל می\u200cروم": "ב|-|12|צה״ל|می\u200cروم",
    "'quoted' 1. 2": "'|quoted|'|1|.|2",
  };
  for (const [text, expected] of Object.entries(cases)) {
    const wording = new Wording(text);
    assert.equal(wording.words.map((word) => wording.slice(word)).join("|"), expected);
  }
});

test("snapping takes whole words or whole letters, in either direction, and counts code points", () => {
  const wording = new Wording("😀 one  twa\u0300 x");
  assert.deepEqual(wording.snap(8, 3, false), { start: 2, end: 11 });
  assert.deepEqual(wording.snap(1, 5, false), { start: 2, end: 5 });
  assert.deepEqual(wording.snap(8, 9, true), { start: 8, end: 11 });
  assert.deepEqual(wording.snap(5, 6, false), { start: 5, end: 7 });
});

test("no tag begins another, however long the text", () => {
  for (const count of [1, 26, 27, 51, 52, 676, 677, 1500]) {
    const tags = tagWords([["translation", new Wording("w ".repeat(count))]], 0).map(({ tag }) => tag);
    const sorted = tags.toSorted();
    assert.equal(tags.length, count);
    assert.ok(sorted.slice(1).every((tag, index) => !tag.startsWith(sorted[index])));
  }
});

test("a category is found by the beginnings of its words, without accents", () => {
  const categories = ["Fluency/Spelling", "Style/Awkward", "Terminology/Wrong in context", "Přesnost/Čísla"];
  const found = (query) => findCategories(categories, query).map((category) => categories.indexOf(category));
  assert.deepEqual(["s", "SP", "t con", "cis", "ward", "xy", " "].map(found), [
    [1, 0, 3],
    [0],
    [2],
    [3],
    [1],
    [],
    [0, 1, 2, 3],
  ]);
});

test("the spans of any post-edit lie on their words, and go when it is undone", () => {
  const pieces = ["a", "bc", " ", " ", "\n", ",", "你", "e\u0301", "😀", "ש1"];
  let seed = 1;
  function below(limit) {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  }
  const randomText = () => Array.from({ length: below(10) }, () => pieces[below(pieces.length)]).join("");
  for (let round = 0; round < 3000; round++) {
    const text = randomText();
    const edit = randomText();
    const wording = new Wording(text);
    const spans = spansAfterEdit([], wording, text, edit);
    const message = JSON.stringify({ text, edit, spans });
    for (const span of spans) {
      assert.equal(
        span.start === null ? "" : [...text].slice(span.start, span.end).join(""),
        span.text,
        message,
      );
      assert.ok(span.start === null || span.start < span.end, message);
    }
    assert.ok(spans.length || text.trim() === edit.trim(), message);
    assert.deepEqual(spansAfterEdit(spans, wording, edit, text), [], message);
  }
});
