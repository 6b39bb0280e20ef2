/** The keys on the page, for mouse and touch. */

import { byId, make, targetOf } from "../dom.js";
import { isQuick } from "./typed-score.js";

/**
 * @import {Action} from "./inputs.js"
 * @import {Rubric} from "./model.js"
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

/** @param {Rubric} scale */
export function buildKeypad(scale) {
  const undoKeys = [key("undo", "Undo", "Undo (Ctrl+Z)"), key("redo", "Redo", "Redo (Ctrl+Y)")];
  if (!scale.categories.length) {
    const next = key("missing", "Next", "Go to the next text that is not done (N)");
    byId("keypad").append(make("div", { className: "commands" }, next, ...undoKeys));
    return;
  }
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
    ...undoKeys,
  ];
  byId("keypad").append(
    make("div", { className: "digits" }, ...digits, key("point", ".", "Decimal point")),
    make("div", { className: "commands" }, ...commands),
  );
}

/**
 * Beside sliders, a phone has better use for the digits' room until a score's box is tapped.
 * @param {import("./view.js").GridView} view
 */
export function foldDigits(view) {
  document.body.classList.add("has-sliders", "folds-digits");
  view.element.addEventListener("click", (event) => {
    if (targetOf(event).matches(".scores input")) document.body.classList.remove("folds-digits");
  });
}
