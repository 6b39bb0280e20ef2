/** Says how saving is going, and puts before the person whatever could not be saved. */

import { button, counted, make, setText } from "../dom.js";
import { isSpansKey } from "../grid/field-keys.js";
import { spansInWords } from "../spans/spans.js";
import { newestOfEachField } from "./outbox.js";

/**
 * @import {Outbox} from "./outbox.js"
 * @import {PendingChange, Value} from "./storage.js"
 * @typedef {{change: PendingChange, saved: Value}} Conflict
 */

/** How long this browser keeps what is not sent, where that is not for good. */
function keepingCaveat() {
  const isSafari = navigator.vendor.startsWith("Apple");
  return isSafari ? " Safari forgets them after a week without a visit here, so come back before then." : "";
}

/** @param {Outbox} outbox */
function savingState(outbox) {
  if (outbox.trouble === "offline") return { text: "Offline", tone: "warning" };
  if (outbox.trouble === "signed-out") return { text: "Signed out", tone: "error" };
  const needsPerson = outbox.held.size || outbox.storage.damaged.size || outbox.hasRefusedInput;
  if (needsPerson) return { text: "Not saved", tone: "error" };
  if (outbox.unsaved().length) return { text: "Saving…", tone: "" };
  return { text: "Saved", tone: "success" };
}

/**
 * @param {Outbox} outbox
 * @param {HTMLElement} chip
 */
export function showSavingState(outbox, chip) {
  function draw() {
    const { text, tone } = savingState(outbox);
    if (chip.textContent === text) return;
    setText(chip, text);
    chip.className = `chip ${tone}`;
    // A screen reader should hear of trouble, but not of every save.
    chip.ariaLive = tone === "warning" || tone === "error" ? "polite" : "off";
  }
  outbox.addEventListener("change", draw);
  draw();
}

/**
 * @param {string} field
 * @param {Value} value
 */
export function valueInWords(field, value) {
  if (value === null) return null;
  return isSpansKey(field) ? spansInWords(value) : String(value);
}

/**
 * @param {"dd" | "span"} tag
 * @param {string} field
 * @param {Value} value
 */
function valueElement(tag, field, value) {
  if (value === null) return make(tag, { className: "quiet" }, "Nothing entered");
  if (value === "") return make(tag, { className: "quiet" }, "Emptied");
  return make(tag, { className: "text", dir: "auto" }, valueInWords(field, value) ?? "");
}

/**
 * @param {string} tone
 * @param {...(Node | string)} children
 */
function notice(tone, ...children) {
  return make("div", { className: `notice stack ${tone}`, role: "alert" }, ...children);
}

/**
 * Any tab may send another's change, and then the saved value may be the one that was typed here.
 * @param {Outbox} outbox
 * @param {PendingChange[]} changes
 */
export function choiceLabels(outbox, changes) {
  const areOwn = changes.every((change) => outbox.isOwn(change));
  if (changes.length === 1) {
    return areOwn
      ? { unsaved: "Keep what I typed here", saved: "Keep the other" }
      : { unsaved: "Keep the unsaved value", saved: "Keep the saved value" };
  }
  return areOwn
    ? { unsaved: "Keep all that I typed here", saved: "Keep all the others" }
    : { unsaved: "Keep all the unsaved values", saved: "Keep all the saved values" };
}

/**
 * @param {Outbox} outbox
 * @param {Conflict} conflict
 */
function choiceBetween(outbox, { change, saved }) {
  const labels = choiceLabels(outbox, [change]);
  return make(
    "div",
    { className: "versions" },
    button(labels.unsaved, () => outbox.choose(change, saved, true)),
    valueElement("span", change.field, change.new),
    button(labels.saved, () => outbox.choose(change, saved, false)),
    valueElement("span", change.field, saved),
  );
}

/**
 * @param {Outbox} outbox
 * @param {Conflict[]} conflicts
 * @param {boolean} isListOpen
 */
function conflictNotice(outbox, conflicts, isListOpen) {
  const elsewhere = "also changed in another tab or on another device";
  if (conflicts.length === 1) {
    const { label, title } = conflicts[0].change;
    const heading = make("strong", {}, `${label} was ${elsewhere} (${title}).`);
    return notice("warning", heading, choiceBetween(outbox, conflicts[0]));
  }
  /** @param {boolean} keepMine */
  function chooseForAll(keepMine) {
    for (const { change, saved } of conflicts) outbox.choose(change, saved, keepMine);
  }
  const choices = conflicts.flatMap((conflict) => [
    make("p", {}, `${conflict.change.title}: ${conflict.change.label}`),
    choiceBetween(outbox, conflict),
  ]);
  const labels = choiceLabels(
    outbox,
    conflicts.map(({ change }) => change),
  );
  const summary = make("summary", {}, "Compare them, and choose one by one");
  return notice(
    "warning",
    make(
      "p",
      { className: "actions" },
      make("strong", {}, `${conflicts.length} values were ${elsewhere}.`),
      button(labels.unsaved, () => chooseForAll(true)),
      button(labels.saved, () => chooseForAll(false)),
    ),
    make("details", { className: "conflicts", open: isListOpen }, summary, ...choices),
  );
}

/** @param {PendingChange[]} changes */
function changeList(changes) {
  const terms = newestOfEachField(changes).flatMap((change) => [
    make("dt", {}, `${change.title}: ${change.label}`),
    valueElement("dd", change.field, change.new),
  ]);
  return make("dl", { className: "unsent", tabIndex: 0 }, ...terms);
}

/**
 * @param {Outbox} outbox
 * @param {string} reason
 * @param {PendingChange[]} changes
 */
function notSavedNotice(outbox, reason, changes) {
  function discard() {
    if (confirm(`Discard ${counted(changes.length, "change")} for good?`)) outbox.discard(changes);
  }
  return notice(
    "error",
    make("strong", {}, `${counted(changes.length, "change")} could not be saved. ${reason}`),
    changeList(changes),
    make(
      "p",
      { className: "actions" },
      `These changes stay in this browser, and are sent if the work opens again.${keepingCaveat()} ` +
        "You can also copy them to your coordinator.",
      button("Discard", discard),
    ),
  );
}

/** @param {Outbox} outbox */
function troubleNotice(outbox) {
  const kept = outbox.storage.hasFailed
    ? "This browser cannot keep your changes, so leave this page open."
    : `Your changes are kept in this browser.${keepingCaveat()}`;
  if (outbox.trouble === "offline") {
    return notice("warning", `The server cannot be reached. ${kept} They are sent as soon as it is back.`);
  }
  const waiting = outbox.unsaved();
  return notice(
    "error",
    `You are signed out. ${kept} Open your personal link again in this browser, and they are sent.`,
    waiting.length
      ? make("details", {}, make("summary", {}, "Show what is not saved yet"), changeList(waiting))
      : "",
  );
}

function storageNotice() {
  return notice(
    "warning",
    "This browser’s storage is blocked or full, so it keeps no copy of your changes. " +
      "They are still sent: leave this page open until it says “Saved”.",
  );
}

/** @param {Outbox} outbox */
function damagedNotice(outbox) {
  const remains = [...outbox.storage.damaged.values()];
  const heading = `${counted(remains.length, "unsent change")} in this browser’s storage cannot be read.`;
  const summary = make("summary", {}, "Show what is left");
  return notice(
    "error",
    make(
      "p",
      { className: "actions" },
      make("strong", {}, heading),
      "Check your latest work, and enter again what is missing.",
      button("Discard", () => outbox.discardDamaged()),
    ),
    make("details", {}, summary, ...remains.map((text) => make("p", { className: "text" }, text))),
  );
}

/**
 * @param {Outbox} outbox
 * @param {boolean} areConflictsListed
 */
function notices(outbox, areConflictsListed) {
  const shown = [];
  if (outbox.trouble) shown.push(troubleNotice(outbox));
  else if (outbox.storage.hasFailed) shown.push(storageNotice());
  if (outbox.storage.damaged.size) shown.push(damagedNotice(outbox));
  /** @type {Conflict[]} */
  const conflicts = [];
  /** @type {Map<string, PendingChange[]>} */
  const byReason = new Map();
  for (const { change, hold } of outbox.problems()) {
    if (hold.kind === "conflict") {
      conflicts.push({ change, saved: hold.value });
    } else {
      const withSameReason = byReason.get(hold.reason) ?? [];
      byReason.set(hold.reason, [...withSameReason, change]);
    }
  }
  if (conflicts.length) shown.push(conflictNotice(outbox, conflicts, areConflictsListed));
  for (const [reason, changes] of byReason) shown.push(notSavedNotice(outbox, reason, changes));
  return shown;
}

/**
 * The panel is never modal: a dialog would swallow the keys of someone who is typing.
 * @param {Outbox} outbox
 * @param {HTMLElement} panel
 */
export function showProblems(outbox, panel) {
  let drawn = "";
  function draw() {
    const problems = outbox.held.size ? outbox.problems() : [];
    // Only the notice for someone who is signed out lists changes that are not held.
    const newestListed = outbox.trouble === "signed-out" ? outbox.unsaved().at(-1) : null;
    const { hasFailed, damaged } = outbox.storage;
    const content = JSON.stringify([outbox.trouble, hasFailed, damaged.size, problems, newestListed?.at]);
    if (content === drawn) return;
    drawn = content;
    const areConflictsListed = panel.querySelector(".conflicts[open]") !== null;
    panel.replaceChildren(...notices(outbox, areConflictsListed));
  }
  outbox.addEventListener("change", draw);
  draw();
}
