/** Says how saving is going, and puts before the person whatever could not be saved. */

import { button, counted, make, setText } from "../dom.js";
import { newestOfEachField } from "./outbox.js";

/**
 * @import {Outbox} from "./outbox.js"
 * @import {PendingChange, Value} from "./storage.js"
 */

/** @param {Outbox} outbox */
function savingState(outbox) {
  if (outbox.trouble === "offline") return { text: "Offline", tone: "warning" };
  if (outbox.trouble === "signed-out") return { text: "Signed out", tone: "error" };
  if (outbox.held.size) return { text: "Not saved", tone: "error" };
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
 * @param {"dd" | "span"} tag
 * @param {Value} value
 */
function valueElement(tag, value) {
  if (value === null) return make(tag, { className: "quiet" }, "Nothing entered");
  if (value === "") return make(tag, { className: "quiet" }, "Emptied");
  return make(tag, { className: "text", dir: "auto" }, String(value));
}

/**
 * @param {string} tone
 * @param {...(Node | string)} children
 */
function notice(tone, ...children) {
  return make("div", { className: `notice stack ${tone}`, role: "alert" }, ...children);
}

/**
 * @param {Outbox} outbox
 * @param {PendingChange} change
 * @param {Value} saved
 */
function conflictNotice(outbox, change, saved) {
  const heading = `${change.label} was also changed in another tab or on another device (${change.title}).`;
  const choices = make(
    "div",
    { className: "versions" },
    button("Keep what I typed here", () => outbox.choose(change, saved, true)),
    valueElement("span", change.new),
    button("Keep the other", () => outbox.choose(change, saved, false)),
    valueElement("span", saved),
  );
  return notice("warning", make("strong", {}, heading), choices);
}

/** @param {PendingChange[]} changes */
function changeList(changes) {
  const terms = newestOfEachField(changes).flatMap((change) => [
    make("dt", {}, `${change.title}: ${change.label}`),
    valueElement("dd", change.new),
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
      "This stays in this browser, and is sent if the work opens again. You can also copy it to your coordinator.",
      button("Discard", discard),
    ),
  );
}

/** @param {Outbox} outbox */
function troubleNotice(outbox) {
  const kept = outbox.storage.hasFailed
    ? "This browser cannot keep your changes, so leave this page open."
    : "Your changes are kept in this browser.";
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

/**
 * The panel is never modal: a dialog would swallow the keys of someone who is typing.
 * @param {Outbox} outbox
 * @param {HTMLElement} panel
 */
export function showProblems(outbox, panel) {
  let drawn = "";
  outbox.addEventListener("change", () => {
    const problems = outbox.held.size ? outbox.problems() : [];
    // Only the notice for someone who is signed out lists changes that are not held.
    const newestListed = outbox.trouble === "signed-out" ? outbox.unsaved().at(-1) : null;
    const content = JSON.stringify([outbox.trouble, outbox.storage.hasFailed, problems, newestListed?.at]);
    if (content === drawn) return;
    drawn = content;
    const notices = outbox.trouble ? [troubleNotice(outbox)] : [];
    /** @type {Map<string, PendingChange[]>} */
    const byReason = new Map();
    for (const { change, hold } of problems) {
      if (hold.kind === "conflict") {
        notices.push(conflictNotice(outbox, change, hold.value));
      } else {
        const withSameReason = byReason.get(hold.reason) ?? [];
        byReason.set(hold.reason, [...withSameReason, change]);
      }
    }
    for (const [reason, changes] of byReason) notices.push(notSavedNotice(outbox, reason, changes));
    panel.replaceChildren(...notices);
  });
}
