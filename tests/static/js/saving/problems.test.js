import assert from "node:assert/strict";
import { test } from "node:test";

import { Outbox } from "../../../../static/js/saving/outbox.js";
import { choiceLabels } from "../../../../static/js/saving/problems.js";
import { startBrowser } from "../support/browser.js";

test("a tab that sends another's change does not say that it was typed here", async () => {
  const { server } = startBrowser();
  const first = new Outbox("anna");
  const second = new Outbox("anna");
  first.add({ sheetUrl: "/sheet/", title: "doc", field: "a", label: "a", old: null, new: 1 });
  server.state.values.a = 2;
  server.replies.push({ status: 200, data: { answers: [{ outcome: "conflict", value: 2 }] } });
  await second.send();
  const [{ change }] = second.problems();
  assert.deepEqual(choiceLabels(second, [change]), {
    unsaved: "Keep the unsaved value",
    saved: "Keep the saved value",
  });
  assert.equal(choiceLabels(first, [change]).unsaved, "Keep what I typed here");
});
