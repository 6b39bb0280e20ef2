/** Which action a key asks for on a panel's page. */

import { byId, targetOf } from "../dom.js";
import { digitOf, latinKey } from "../keyboard.js";
import { isComposing } from "../text/editable.js";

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
};
/** @type {Record<string, string>} */
const WITH_SHIFT = { down: "extendDown", up: "extendUp" };

/**
 * @param {(action: string, argument?: string) => void} perform
 * @param {string[]} decisions The actions that a key which is held down must not repeat.
 */
export function listenToKeys(perform, decisions) {
  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key did anything.
   */
  function handle(event) {
    const target = targetOf(event);
    const key = latinKey(event);
    const hasControl = event.ctrlKey || event.metaKey;
    // Stray typing can open the dialog, so signing takes keys that no text has.
    if (key === "Enter" && hasControl && target.closest("#signing[open]")) {
      perform("confirmSign");
      return true;
    }
    if (isComposing(event) || event.altKey || target.closest("dialog[open], select")) return false;
    if (target instanceof HTMLTextAreaElement) {
      if (key === "Enter" && hasControl) perform("send");
      else if (key === "Escape") byId("detail").focus();
      else return false;
      return true;
    }
    if (hasControl) {
      if (key !== "a") return false;
      perform("all");
      return true;
    }
    const digit = digitOf(event);
    if (digit && !event.repeat) {
      perform("take", `${Number(digit) - 1}`);
      return true;
    }
    const action = ACTION_OF_KEY[key];
    if (!action || (event.repeat && decisions.includes(action))) return false;
    perform(event.shiftKey && action in WITH_SHIFT ? WITH_SHIFT[action] : action);
    return true;
  }

  document.addEventListener("keydown", (event) => {
    if (handle(event)) event.preventDefault();
  });
}
