/** The keys on the page, for mouse and touch. */

import { byId, make } from "../dom.js";
import { isQuick } from "./typed-score.js";

/**
 * @import {Action} from "./entry.js"
 * @import {Scale} from "./model.js"
 */

/**
 * @param {Action} action
 * @param {string} label
 * @param {string} title
 */
function key(action, label, title) {
  const element = make("button", { type: "button", title, tabIndex: -1 }, label);
  element.dataset.action = action;
  if (/^\W$/u.test(label)) element.ariaLabel = title;
  return element;
}

/** @param {Scale} scale */
export function buildKeypad(scale) {
  // Digits beyond the scale are decimals.
  const digits = [..."0123456789"].map((digit) => {
    const element = key("digit", digit, digit);
    element.dataset.character = digit;
    const isScore = Number(digit) >= scale.lowest && Number(digit) <= scale.highest;
    element.classList.toggle("quiet", isQuick(scale) && !isScore);
    return element;
  });
  const commands = [
    key("backspace", "⌫", "Backspace"),
    key("clear", "Clear", "Clear this score (Delete)"),
    key("next", "Next", "End the score and go to the next (Tab)"),
    key("repeat", "Repeat", "Repeat the last score to the end of this translation (Space)"),
    key("top", "Top", "Top score to the end of this translation (T)"),
    key("undo", "Undo", "Undo (Ctrl+Z)"),
    key("redo", "Redo", "Redo (Ctrl+Y)"),
  ];
  byId("keypad").append(
    make("div", { className: "digits" }, ...digits, key("point", ".", "Decimal point")),
    make("div", { className: "commands" }, ...commands),
  );
}
