import assert from "node:assert/strict";
import { test } from "node:test";

import { abbreviations } from "../../../../static/js/grid/abbreviations.js";

const HEADS = [
  [["Spelling", "Style"], "Spel Style"],
  [["Term accuracy", "Term consistency", "Grammar"], "TeAc TeCo Gram"],
  [["Terminology", "Terms"], "TeIn Terms"],
  [["Term use A", "Term use B", "Terminology"], "TeU1 TeU2 TeIn"],
];
for (const [labels, heads] of HEADS) {
  test(`${labels} are headed ${heads}`, () => assert.equal(abbreviations(labels).join(" "), heads));
}
