import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { OutboxStorage } from "../../../../static/js/saving/storage.js";
import { startBrowser } from "../support/browser.js";

// Browsers hold unsent changes in this form across an upgrade, so it must never change.
const KEY = "ortolan/outbox/anna/1-2-3/7";
const STORED =
  '{"scope":"/sheet/","title":"doc","field":"a","label":"A","old":null,"new":1,"writer":"1-2-3","number":7,"at":5,"sent":true}';

beforeEach(() => startBrowser());

test("a stored change is read, and written back in the same form", () => {
  localStorage.setItem(KEY, STORED);
  const storage = new OutboxStorage("anna");
  const [change] = storage.all();
  assert.equal(change.sheetUrl, "/sheet/");
  storage.remove(change);
  assert.deepEqual({ ...localStorage }, {});
  storage.put(change);
  assert.deepEqual({ ...localStorage }, { [KEY]: STORED });
});

test("another person's changes are not read", () => {
  localStorage.setItem(KEY, STORED);
  assert.deepEqual(new OutboxStorage("ann").all(), []);
});
