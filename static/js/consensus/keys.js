/** Which action a key asks for on a panel's page. */

import { byId, setText, targetOf } from "../dom.js";
import { digitOf, latinKey } from "../keyboard.js";
import { isComposing } from "../text/editable.js";
import { hasSelection } from "./selected-words.js";

/** @import {Composer} from "./composer.js" */

/** @type {Record<string, string>} */
const ACTION_OF_KEY = {
  j: "down",
  ArrowDown: "down",
  k: "up",
  ArrowUp: "up",
  n: "next",
  w: "whole",
  v: "view",
  t: "terms",
  "?": "keys",
  p: "propose",
  a: "addWords",
  b: "back",
  o: "object",
  u: "retract",
  i: "identical",
  s: "sign",
  c: "comment",
  r: "reply",
  x: "resolve",
  m: "join",
  z: "undo",
};
/** @type {Record<string, string>} */
const WITH_SHIFT = { down: "extendDown", up: "extendUp" };

/** @type {Record<string, string>} */
const WITH_CONTROL = { a: "all", z: "undo" };
/** Those that reach the server at once, or open the last question before it. */
const DECISIONS = ["take", "back", "retract", "identical", "sign", "resolve", "undo"];
const MOVES = ["down", "up", "extendDown", "extendUp", "next"];

/**
 * Whether the key would put something into a text. A space on a button presses it instead.
 * @param {KeyboardEvent} event
 */
function isTyping(event) {
  if (event.key === " " && targetOf(event).closest("button, summary")) return false;
  const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
  return !isShortcut && ([...event.key].length === 1 || ["Dead", "Process"].includes(event.key));
}

/**
 * @param {KeyboardEvent} event
 * @returns {{action: string, argument?: string} | undefined}
 */
function askedFor(event) {
  const key = latinKey(event);
  if (event.altKey) return undefined;
  if (event.ctrlKey || event.metaKey) {
    const action = event.shiftKey ? undefined : WITH_CONTROL[key];
    return action ? { action } : undefined;
  }
  const digit = digitOf(event);
  if (digit) return { action: "take", argument: `${Number(digit) - 1}` };
  const action = ACTION_OF_KEY[key];
  if (!action) return undefined;
  return { action: event.shiftKey && action in WITH_SHIFT ? WITH_SHIFT[action] : action };
}

/**
 * @param {(action: string, argument?: string) => void} perform
 * @param {Composer} composer
 */
export function listenToKeys(perform, composer) {
  /**
   * While a note is open, whatever is typed goes into it, wherever the focus has gone.
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key did anything but type.
   */
  function handleWithNote(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      perform("send");
      return true;
    }
    if (event.key === "Escape") {
      perform("later");
      return true;
    }
    if (targetOf(event) instanceof HTMLTextAreaElement) return false;
    if (!isTyping(event)) return !DECISIONS.includes(askedFor(event)?.action ?? "") && handleAlone(event);
    composer.focus();
    return false;
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key did anything.
   */
  function handleAlone(event) {
    if (event.key === "Escape") {
      getSelection()?.removeAllRanges();
      setText(byId("remark"), "");
    }
    const asked = askedFor(event);
    if (!asked || (event.repeat && !MOVES.includes(asked.action))) return false;
    if (DECISIONS.includes(asked.action) && hasSelection()) {
      setText(byId("remark"), "No key decides anything while words are selected. Esc lets go of them.");
    } else {
      perform(asked.action, asked.argument);
    }
    return true;
  }

  /** @param {KeyboardEvent} event */
  function handle(event) {
    const target = targetOf(event);
    // Stray typing can open the dialog, so signing takes keys that no text has.
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && target.closest("#signing[open]")) {
      perform("confirmSign");
      return true;
    }
    if (
      target.closest("dialog[open], select") ||
      (isComposing(event) && target instanceof HTMLTextAreaElement)
    ) {
      return false;
    }
    if (composer.note) return handleWithNote(event);
    return !isComposing(event) && handleAlone(event);
  }

  document.addEventListener("keydown", (event) => {
    if (handle(event)) event.preventDefault();
  });
}
