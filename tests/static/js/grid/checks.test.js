import assert from "node:assert/strict";
import { test } from "node:test";

import { areMinutesDoubtful, doubts } from "../../../../static/js/grid/checks.js";
import { makeGrid } from "../support/grid.js";

const CASES = [
  { style: 6, overall: 6, edit: null, expected: [] },
  { style: 4, overall: 5, edit: null, expected: [] },
  { style: 2, overall: 3, edit: "Better.", expected: [] },
  { style: 5, overall: 6, edit: null, expected: ["the top score overall, though Style is 5."] },
  { style: 4, overall: 3, edit: null, expected: ["Overall is 3, but the text is not edited."] },
  { style: 6, overall: 6, edit: "Better.", expected: ["edited, though every score is the top one."] },
];
for (const { style, overall, edit, expected } of CASES) {
  test(`style ${style} and overall ${overall}, with the post-edit ${edit}`, () => {
    const values = { "score/1/1/style": style, "score/1/1/overall": overall, "edit/1/1": edit };
    const { model, sheet } = makeGrid({ texts: [["One.", null]], values });
    const messages = doubts(model, sheet).map(({ doubt }) => doubt);
    assert.deepEqual(messages, expected);
  });
}

const MINUTES = [
  [1.3, 80, true],
  [0, 0, true],
  [450, 45, true],
  [30, 45, false],
  [45, 5, false],
  [200, 100, false],
];
for (const [stated, measured, expected] of MINUTES) {
  test(`${stated} minutes stated and ${measured} measured`, () => {
    assert.equal(areMinutesDoubtful(stated, measured), expected);
  });
}
