import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { Outbox } from "../../../../static/js/saving/outbox.js";
import { Sheet } from "../../../../static/js/saving/sheet.js";
import { startBrowser, wait } from "../support/browser.js";

let browser;

beforeEach(() => {
  browser = startBrowser();
});

async function openTab() {
  const state = structuredClone(browser.server.state);
  const sheet = new Sheet(new Outbox("anna"), { sheetUrl: "/sheet/", title: "doc" }, state);
  await wait();
  return sheet;
}

function answerNextSave(answer) {
  browser.server.replies.push({ status: 200, data: { answers: [answer] } });
}

test("a new page shows what an earlier one could not send", async () => {
  const first = await openTab();
  first.set("a", 1);
  browser.server.replies.push({ status: 0 });
  const second = await openTab();
  assert.equal(second.get("a"), 1);
});

test("coming back to a tab shows what was saved elsewhere, and redraws only that", async () => {
  browser.server.state.values = { same: 1, cleared: 2 };
  const sheet = await openTab();
  const redrawn = [];
  sheet.showOn({ show: (field) => redrawn.push(field) });
  browser.server.state.values = { same: 1, added: 0 };
  browser.window.dispatchEvent(new Event("focus"));
  await wait();
  assert.deepEqual(redrawn, ["added", "cleared"]);
  assert.equal(sheet.get("added"), 0);
  assert.equal(sheet.get("cleared"), null);
});

test("one's own value stays in view during a conflict", async () => {
  const sheet = await openTab();
  browser.server.state.values.a = 9;
  answerNextSave({ outcome: "conflict", value: 9 });
  sheet.set("a", 1);
  await wait(300);
  assert.equal(sheet.get("a"), 1);
  sheet.outbox.choose(sheet.outbox.pending[0], 9, false);
  assert.equal(sheet.get("a"), 9);
});

test("a refused value gives way to the saved one", async () => {
  browser.server.state.values.a = 5;
  const sheet = await openTab();
  answerNextSave({ outcome: "refused", reason: "No." });
  sheet.set("a", 99);
  await wait(300);
  assert.equal(sheet.get("a"), 5);
});

test("a sheet that closes says why, and takes no more changes", async () => {
  const sheet = await openTab();
  browser.server.state.closed = "Submitted.";
  await sheet.outbox.refresh("/sheet/");
  sheet.set("a", 1);
  sheet.increase("active", 15);
  assert.equal(browser.closedNotice.textContent, "Submitted.");
  assert.deepEqual(sheet.outbox.pending, []);
});

test("a page that never lost the focus catches up by itself, and says with what", async () => {
  const sheet = await openTab();
  const caughtUp = [];
  sheet.showOn({ show() {}, showCaughtUp: (fields) => caughtUp.push(...fields) });
  browser.server.state.values = { a: 1, active: 30 };
  await wait(15_000);
  assert.deepEqual([sheet.entered(), caughtUp], [{ a: 1 }, ["a"]]);
});

test("one conflict brings the rest of the page up to date", async () => {
  const sheet = await openTab();
  browser.server.state.values = { a: 9, b: 8 };
  answerNextSave({ outcome: "conflict", value: 9 });
  sheet.set("a", 1);
  await wait(300);
  assert.deepEqual(sheet.entered(), { a: 1, b: 8 });
});
