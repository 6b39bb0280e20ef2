import assert from "node:assert/strict";
import { test } from "node:test";

import { countActiveTime } from "../../../../static/js/saving/active-time.js";

for (const [openSeconds, expected] of [
  [119, 119],
  [120, 0],
  [3600, 0],
]) {
  test(`a page that is left untouched for ${openSeconds} s counts ${expected} s`, (context) => {
    let now = 0;
    context.mock.method(Date, "now", () => now);
    Object.assign(globalThis, { document: { hidden: false }, addEventListener() {} });
    let counted = 0;
    const report = countActiveTime((seconds) => {
      counted += seconds;
    });
    now = openSeconds * 1000;
    report();
    assert.equal(counted, expected);
  });
}
