/** Which input a key stands for, on any keyboard layout. */

import { digitOf, latinKey } from "../keyboard.js";
import { isComposing } from "../text/editable.js";
import { withPlainDigits } from "./numbers.js";

/** @import {Action, Input} from "./inputs.js" */

/** @type {Record<string, Action>} */
const NAMED = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  Home: "rowStart",
  End: "rowEnd",
  Backspace: "backspace",
  Delete: "clear",
  Escape: "escape",
  F2: "editScore",
};

/** @type {Record<string, Action>} */
const CHARACTERS = {
  ".": "point",
  ",": "point",
  "。": "point",
  "、": "point",
  " ": "repeat",
  "*": "repeat",
  "+": "top",
  t: "top",
  a: "almostTop",
  m: "secondDecimal",
  "=": "same",
  s: "same",
  e: "edit",
  c: "comment",
  n: "missing",
  d: "differences",
  l: "layout",
  r: "read",
  g: "guidelines",
  "?": "keys",
};

/** @type {Record<string, Action>} */
const WITH_CONTROL = { z: "undo", y: "redo", o: "reset", Home: "first", End: "last", Enter: "submit" };

/**
 * For a character that is typed at a score.
 * @param {string} character
 * @returns {Input}
 */
export function inputOfCharacter(character) {
  const plain = withPlainDigits(character).toLowerCase();
  if (/^\d$/.test(plain)) return { action: "digit", character: plain };
  return { action: CHARACTERS[plain] ?? "stray", character };
}

/**
 * @param {KeyboardEvent} event
 * @returns {Input | null}
 */
function inputAtScore(event) {
  const key = latinKey(event);
  if (event.ctrlKey || event.metaKey) {
    const action = key === "z" && event.shiftKey ? "redo" : WITH_CONTROL[key];
    // A Ctrl+Enter that is held down has already confirmed a text.
    return !action || (action === "submit" && event.repeat) ? null : { action };
  }
  if (key === "Tab") return event.shiftKey ? null : { action: "next" };
  if (key === "Enter") return { action: event.shiftKey ? "enterUp" : "enter" };
  if (key in NAMED) return { action: NAMED[key] };
  const digit = digitOf(event);
  if (digit) return { action: "digit", character: digit };
  if (key.length !== 1) return null;
  if (event.code === "NumpadSubtract") return { action: "almostTop" };
  // A capital begins a sentence that has missed its box.
  if (event.shiftKey && /\p{L}/u.test(key)) return { action: "stray", character: event.key };
  const input = inputOfCharacter(key);
  return input.action === "digit" ? input : { ...input, character: event.key };
}

/**
 * All but a few keys are text here, and left to the browser.
 * @param {KeyboardEvent} event
 * @returns {Input | null}
 */
function inputInText(event) {
  const hasControl = event.ctrlKey || event.metaKey;
  if (event.key === "Escape" || event.key === "Tab") return { action: "leaveText" };
  if (!hasControl) return null;
  if (event.key === "Enter") return { action: "leaveText" };
  const input = inputAtScore(event);
  return input?.action === "undo" || input?.action === "redo" ? input : null;
}

/**
 * @param {KeyboardEvent} event
 * @param {boolean} isInText
 * @returns {Input | null} Null for a key that is the browser's.
 */
export function inputOfKey(event, isInText) {
  if (isComposing(event) || event.altKey) return null;
  return isInText ? inputInText(event) : inputAtScore(event);
}
