import assert from "node:assert/strict";
import { test } from "node:test";

import { asProse } from "../../../../static/js/consensus/joins.js";
import proseCases from "../../../support/prose_cases.json" with { type: "json" };

// tests/annotation/common/test_joins.py holds the server to the same cases.
for (const { parts, whole } of proseCases) {
  test(`parts read as prose: ${whole}`, () => assert.equal(asProse(parts), whole));
}
