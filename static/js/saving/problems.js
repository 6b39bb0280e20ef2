/** Says how saving is going, and puts before the person whatever could not be saved. */

import { button, counted, make, setText } from "../dom.js";

/**
 * @import {Outbox} from "./outbox.js"
 * @import {Entry, Value} from "./storage.js"
 */

/** @param {Outbox} outbox */
function unsaved(outbox) {
  return outbox.entries.filter((entry) => !entry.isCounter);
}

/**
 * @param {Outbox} outbox
 * @param {HTMLElement} chip
 */
export function showSavingState(outbox, chip) {
  function state() {
    if (outbox.trouble)
      return outbox.trouble === "offline" ? ["Offline", "warning"] : ["Signed out", "error"];
    if (outbox.held.size) return ["Not saved", "error"];
    return outbox.entries.some((entry) => !entry.isCounter) ? ["Saving…", ""] : ["Saved", "success"];
  }
  function draw() {
    const [text, tone] = state();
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
function shown(tag, value) {
  if (value === null || value === "")
    return make(tag, { className: "quiet" }, value === null ? "Nothing entered" : "Emptied");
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
 * @param {Entry} entry
 * @param {Value} saved
 */
function conflict(outbox, entry, saved) {
  return notice(
    "warning",
    make(
      "strong",
      {},
      `${entry.label} was also changed in another tab or on another device (${entry.title}).`,
    ),
    make(
      "div",
      { className: "versions" },
      button("Keep what I typed here", () => outbox.choose(entry, saved, true)),
      shown("span", entry.new),
      button("Keep the other", () => outbox.choose(entry, saved, false)),
      shown("span", saved),
    ),
  );
}

/** @param {Entry[]} entries */
function listing(entries) {
  const newest = new Map(entries.map((entry) => [`${entry.scope} ${entry.field}`, entry]));
  const terms = [...newest.values()].flatMap((entry) => [
    make("dt", {}, `${entry.title}: ${entry.label}`),
    shown("dd", entry.new),
  ]);
  return make("dl", { className: "unsent", tabIndex: 0 }, ...terms);
}

/**
 * @param {Outbox} outbox
 * @param {string} reason
 * @param {Entry[]} entries
 */
function unsent(outbox, reason, entries) {
  const discard = () =>
    confirm(`Discard ${counted(entries.length, "change")} for good?`) && outbox.discard(entries);
  return notice(
    "error",
    make("strong", {}, `${counted(entries.length, "change")} could not be saved. ${reason}`),
    listing(entries),
    make(
      "p",
      { className: "actions" },
      "This stays in this browser, and is sent if the work opens again. You can also copy it to your coordinator.",
      button("Discard", discard),
    ),
  );
}

/** @param {Outbox} outbox */
function trouble(outbox) {
  const kept = outbox.storage.hasFailed
    ? "This browser cannot keep your changes, so leave this page open."
    : "Your changes are kept in this browser.";
  if (outbox.trouble === "offline") {
    return notice("warning", `The server cannot be reached. ${kept} They are sent as soon as it is back.`);
  }
  const waiting = unsaved(outbox);
  return notice(
    "error",
    `You are signed out. ${kept} Open your personal link again in this browser, and they are sent.`,
    waiting.length
      ? make("details", {}, make("summary", {}, "Show what is not saved yet"), listing(waiting))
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
    const waiting = outbox.trouble === "signed-out" && unsaved(outbox).at(-1)?.at;
    const content = JSON.stringify([outbox.trouble, outbox.storage.hasFailed, problems, waiting]);
    if (content === drawn) return;
    drawn = content;
    const notices = outbox.trouble ? [trouble(outbox)] : [];
    /** @type {Map<string, Entry[]>} */
    const byReason = new Map();
    for (const { entry, hold } of problems) {
      if (hold.kind === "conflict") notices.push(conflict(outbox, entry, hold.value));
      else byReason.set(hold.reason, [...(byReason.get(hold.reason) ?? []), entry]);
    }
    for (const [reason, entries] of byReason) notices.push(unsent(outbox, reason, entries));
    panel.replaceChildren(...notices);
  });
}
