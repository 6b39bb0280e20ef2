import assert from "node:assert/strict";
import { test } from "node:test";

import { changes, rarity, tokenise } from "../../../../static/js/text/diff.js";
import wordCases from "../../../support/word_cases.json" with { type: "json" };

// tests/annotation/common/test_words.py holds the server to the same cases.
for (const { name, pieces } of wordCases) {
  test(`cutting into words: ${name}`, () => assert.deepEqual(tokenise(pieces.join("")), pieces));
}

function marked({ kind, text }) {
  if (kind === "removed") return `[-${text}]`;
  if (kind === "added") return `[+${text}]`;
  return text;
}

const CHANGES = [
  ["", "", ""],
  ["Stejný text.", "Stejný text.", "Stejný text."],
  ["", "Nový", "[+Nový]"],
  ["Žlutý kůň pije.", "Žlutý kůň pil.", "Žlutý kůň [-pije][+pil]."],
  ["Ten velký pes spí", "Ten malý kocour spí", "Ten [-velký pes][+malý kocour] spí"],
  ["a b c", "a c", "a [-b ]c"],
  ["a b c kůň", "kůň d e f", "[-a b c ]kůň[+ d e f]"],
  ["我喜欢猫。", "我喜欢狗。", "我喜欢[-猫][+狗]。"],
  ["Ahoj 😀😀", "Ahoj 😀😁", "Ahoj 😀[-😀][+😁]"],
  ["un cafe\u0301 noir", "un cafe noir", "un [-cafe\u0301][+cafe] noir"],
];
for (const [before, after, expected] of CHANGES) {
  test(`from “${before}” to “${after}”`, () => {
    assert.equal(changes(before, after).map(marked).join(""), expected);
  });
}

test("the middle of very long texts counts as replaced", () => {
  const middle = "猫".repeat(1100);
  const kinds = changes(`<a${middle}b>`, `<c${middle}d>`).map((piece) => piece.kind);
  assert.deepEqual(kinds, ["same", "removed", "added", "same"]);
});

test("changes always add up to both texts", () => {
  const units = ["a", "b", " ", " ", "\n", "猫", "😀", "e\u0301", "."];
  let seed = 1;
  function randomBelow(limit) {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  }
  function randomText() {
    return Array.from({ length: randomBelow(12) }, () => units[randomBelow(units.length)]).join("");
  }
  function textWithout(kind, pieces) {
    return pieces.map((piece) => (piece.kind === kind ? "" : piece.text)).join("");
  }
  const pairs = Array.from({ length: 5000 }, () => [randomText(), randomText()]);
  const broken = pairs.filter(([before, after]) => {
    const pieces = changes(before, after);
    return textWithout("added", pieces) !== before || textWithout("removed", pieces) !== after;
  });
  assert.deepEqual(broken, []);
});

test("rarity is the share of the other texts that lack a word", () => {
  assert.deepEqual(rarity("the big red dog", ["the big dog", "the dog"]), [
    { text: "the ", share: 0 },
    { text: "big ", share: 0.5 },
    { text: "red", share: 1 },
    { text: " dog", share: 0 },
  ]);
});
