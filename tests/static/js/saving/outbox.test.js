import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { Outbox } from "../../../../static/js/saving/outbox.js";
import { blockStorage, startBrowser, wait } from "../support/browser.js";

const SHEET = "/sheet/";
const LOST = { status: 0 };
let server;
let window;
let outbox;

beforeEach(() => {
  ({ server, window } = startBrowser());
  outbox = new Outbox("anna");
});

function change(field, old, value, extra = {}) {
  return { sheetUrl: SHEET, title: "doc", field, label: field, old, new: value, ...extra };
}

function seconds(amount) {
  return change("active", null, amount, { isCounter: true });
}

function answer(outcome, details) {
  return { status: 200, data: { answers: [{ outcome, ...details }] } };
}

/** The changes of each save so far, as in "a: null → 1". */
function sent() {
  const describe = (change) => `${change.field}: ${change.old} → ${change.new}`;
  return server.saves.map((save) => save.changes.map(describe));
}

function holds() {
  return outbox.problems().map((problem) => problem.hold);
}

async function causeConflict() {
  server.state.values.a = 9;
  server.replies.push(answer("conflict", { value: 9 }));
  outbox.add(change("a", null, 1));
  await outbox.send();
}

test("changes go out together and in order after a pause, and are then forgotten", async () => {
  outbox.add(change("b", null, 1));
  outbox.add(change("a", null, 2));
  await wait(299);
  assert.deepEqual(sent(), []);
  await wait(1);
  assert.deepEqual(sent(), [["b: null → 1", "a: null → 2"]]);
  assert.deepEqual(outbox.pending, []);
  assert.deepEqual(Object.keys(localStorage), []);
});

test("typing without a pause is sent after two seconds, merged into one change", async () => {
  for (let value = 1; value <= 10; value++) {
    outbox.add(change("a", value - 1, value));
    await wait(200);
  }
  assert.deepEqual(sent(), [["a: 0 → 10"]]);
});

test("unsent amounts of a counter add up", async () => {
  outbox.add(seconds(15));
  outbox.add(seconds(5));
  await outbox.send();
  assert.deepEqual(sent(), [["active: null → 20"]]);
});

test("a change that is on its way takes in no later one", async () => {
  const reply = Promise.withResolvers();
  server.replies.push(reply.promise);
  outbox.add(change("a", null, 1));
  const sending = outbox.send();
  outbox.add(change("a", 1, 2));
  reply.resolve(answer("saved", { value: 1 }));
  await sending;
  assert.deepEqual(sent(), [["a: null → 1"], ["a: 1 → 2"]]);
});

test("a batch is for one sheet", async () => {
  outbox.add(change("a", null, 1));
  outbox.add(change("a", null, 2, { sheetUrl: "/other/" }));
  await outbox.send();
  const urls = server.saves.map((save) => save.url);
  assert.deepEqual(urls, [SHEET, "/other/"]);
});

test("long texts are cut into batches, and one that is too long still goes alone", async () => {
  const lengths = { a: 70_000, b: 70_000, c: 70_000, d: 200_000 };
  for (const [field, length] of Object.entries(lengths)) outbox.add(change(field, null, "x".repeat(length)));
  await outbox.send();
  const sizes = server.saves.map((save) => save.changes.length);
  assert.deepEqual(sizes, [2, 1, 1]);
});

test("after a lost answer the very same batch is repeated, and later changes merge behind it", async () => {
  server.replies.push(LOST);
  outbox.add(change("a", null, 1));
  await outbox.send();
  assert.equal(outbox.trouble, "offline");
  outbox.add(change("a", 1, 2));
  outbox.add(change("a", 2, 3));
  await wait(2000);
  assert.deepEqual(server.saves[1], server.saves[0]);
  assert.deepEqual(sent()[2], ["a: 1 → 3"]);
  assert.equal(outbox.trouble, "");
});

for (const [status, trouble] of [
  [401, "signed-out"],
  [403, "signed-out"],
  [500, "offline"],
  [200, "offline"],
]) {
  test(`status ${status} without answers keeps the change, and counts as ${trouble}`, async () => {
    server.replies.push({ status });
    outbox.add(change("a", null, 1));
    await outbox.send();
    assert.equal(outbox.trouble, trouble);
    assert.equal(outbox.pending.length, 1);
  });
}

test("a conflict waits for the person", async () => {
  await causeConflict();
  await wait(60_000);
  assert.deepEqual(holds(), [{ kind: "conflict", value: 9 }]);
  assert.equal(server.saves.length, 1);
});

test("keeping one's own value sends it on top of the other", async () => {
  await causeConflict();
  outbox.choose(outbox.pending[0], 9, true);
  await outbox.send();
  assert.deepEqual(sent()[1], ["a: 9 → 1"]);
  assert.deepEqual(holds(), []);
});

test("keeping the other value drops one's own", async () => {
  await causeConflict();
  outbox.choose(outbox.pending[0], 9, false);
  assert.deepEqual(outbox.pending, []);
});

test("a conflict ends when the server comes to have the same value", async () => {
  await causeConflict();
  server.state.values.a = 1;
  await outbox.refresh(SHEET);
  assert.deepEqual(outbox.pending, []);
});

for (const reply of [answer("refused", { reason: "No." }), { status: 413, data: { detail: "No." } }]) {
  test(`a refusal with status ${reply.status} is kept until it is discarded`, async () => {
    server.replies.push(reply);
    outbox.add(change("a", null, 1));
    await outbox.send();
    assert.deepEqual(holds(), [{ kind: "refused", reason: "No." }]);
    outbox.discard(outbox.pending);
    assert.deepEqual(Object.keys(localStorage), []);
  });
}

test("a refused counter troubles nobody", async () => {
  server.replies.push(answer("refused", { reason: "No." }));
  outbox.add(seconds(15));
  await outbox.send();
  assert.deepEqual(outbox.pending, []);
});

test("changes to a closed sheet are sent when it opens again, without its counters", async () => {
  server.state.closed = "Submitted.";
  server.replies.push({ status: 409, data: { detail: "Submitted." } });
  outbox.add(change("a", null, 1));
  outbox.add(seconds(15));
  await outbox.send();
  assert.deepEqual(holds(), [{ kind: "closed", reason: "Submitted." }]);
  server.state.closed = "";
  await wait(20_000);
  assert.deepEqual(sent()[1], ["a: null → 1"]);
});

test("a sheet that is gone holds its changes", async () => {
  server.replies.push({ status: 404 });
  outbox.add(change("a", null, 1));
  await outbox.send();
  assert.match(holds()[0].reason, /no longer yours/);
});

test("leaving the page sends at once, and keeps the changes for the next page", () => {
  outbox.add(change("a", null, 1));
  window.dispatchEvent(new Event("pagehide"));
  assert.equal(server.saves[0].keepalive, true);
  assert.equal(new Outbox("anna").pending.length, 1);
});

test("the next page sends in the order of typing, even if the clock was set back", async (context) => {
  outbox.add(change("a", null, 1));
  context.mock.method(Date, "now", () => 5);
  const secondTab = new Outbox("anna");
  secondTab.add(change("a", 1, 2));
  await new Outbox("anna").send();
  assert.deepEqual(sent(), [["a: null → 1"], ["a: 1 → 2"]]);
  assert.notEqual(server.saves[0].writer, server.saves[1].writer);
});

test("a change that another tab has sent takes in no later one", async () => {
  outbox.add(change("a", null, 1));
  await new Outbox("anna").send();
  outbox.add(change("a", 1, 2));
  await outbox.send();
  assert.deepEqual(sent()[1], ["a: null → 1", "a: 1 → 2"]);
  assert.deepEqual(server.saves[1].changes[0], server.saves[0].changes[0]);
});

test("with storage blocked, changes still merge and are sent, and leaving asks first", async () => {
  blockStorage();
  const mayLeave = () => window.dispatchEvent(new Event("beforeunload", { cancelable: true }));
  outbox.add(change("a", null, 1));
  outbox.add(change("a", 1, 2));
  assert.equal(mayLeave(), false);
  await outbox.send();
  assert.deepEqual(sent(), [["a: null → 2"]]);
  assert.equal(mayLeave(), true);
});

function tellOfStorageChange() {
  window.dispatchEvent(Object.assign(new Event("storage"), { key: null }));
}

/** A tab that was closed before it could send anything. */
function leaveUnsent(unsent) {
  outbox.storage.put({ ...unsent, writer: "closed-tab", number: 1, at: 1 });
}

test("what another tab has left counts as unsaved here, and is sent without being asked for", async () => {
  leaveUnsent(change("a", null, 1));
  tellOfStorageChange();
  assert.equal(outbox.unsaved().length, 1);
  await wait(3000);
  assert.deepEqual([sent(), outbox.unsaved()], [[["a: null → 1"]], []]);
});

test("sending takes along what another tab has left, even unannounced", async () => {
  leaveUnsent(change("a", null, 1));
  await outbox.send();
  assert.deepEqual(sent(), [["a: null → 1"]]);
});

test("a change that its own tab has merged into a later one is not sent from here", async () => {
  const otherTab = new Outbox("anna");
  otherTab.add(change("a", null, 1));
  tellOfStorageChange();
  otherTab.add(change("a", 1, 2));
  await outbox.send();
  assert.deepEqual(sent(), [["a: null → 2"]]);
});

test("a conflict that another tab has settled ends here too", async () => {
  await causeConflict();
  const otherTab = new Outbox("anna");
  otherTab.choose(otherTab.pending[0], 9, false);
  tellOfStorageChange();
  assert.deepEqual(holds(), []);
});

test("blocked storage is known before anything is typed", () => {
  blockStorage();
  assert.equal(new Outbox("anna").storage.hasFailed, true);
});

for (const damaged of ['{"scope":"/sheet/","fie', "null", "[]", '{"scope":"/sheet/","number":"x"}']) {
  test(`the stored change ${damaged} is set aside, and the others are sent`, async () => {
    localStorage.setItem("ortolan/outbox/anna/old-tab/1", damaged);
    leaveUnsent(change("a", null, 1));
    const nextPage = new Outbox("anna");
    await nextPage.send();
    assert.deepEqual([sent(), [...nextPage.storage.damaged.values()]], [[["a: null → 1"]], [damaged]]);
    nextPage.discardDamaged();
    assert.deepEqual(Object.keys(localStorage), []);
  });
}
