/** Which action a key stands for, on any keyboard layout. */

import { digitOf, latinKey } from "../keyboard.js";

/** @type {Record<string, string>} */
const NAMED = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  Home: "rowStart",
  End: "rowEnd",
  Backspace: "backspace",
  Delete: "clear",
  Escape: "settle",
  F2: "editCell",
};

/** @type {Record<string, string>} */
const CHARACTERS = {
  ".": "point",
  ",": "point",
  "٫": "point",
  "。": "point",
  "、": "point",
  " ": "repeat",
  "*": "repeat",
  "+": "top",
  t: "top",
  "=": "same",
  s: "same",
  e: "edit",
  c: "comment",
  o: "reset",
  n: "missing",
  d: "differences",
  r: "read",
  g: "guidelines",
  "?": "keys",
};

/** @type {Record<string, string>} */
const WITH_CONTROL = { z: "undo", y: "redo", Home: "first", End: "last", Enter: "submit" };

/**
 * A digit stands for itself.
 * @param {string} character
 * @returns {string | undefined}
 */
export function actionOfCharacter(character) {
  const plain = character.normalize("NFKC").toLowerCase();
  return /^\d$/.test(plain) ? plain : CHARACTERS[plain];
}

/**
 * @param {KeyboardEvent} event
 * @returns {string | undefined}
 */
export function actionOfKey(event) {
  if (event.isComposing || event.altKey) return undefined;
  const key = latinKey(event);
  if (event.ctrlKey || event.metaKey) return key === "z" && event.shiftKey ? "redo" : WITH_CONTROL[key];
  if (key === "Tab") return event.shiftKey ? undefined : "tab";
  if (key === "Enter") return event.shiftKey ? "enterUp" : "enter";
  return digitOf(event) ?? NAMED[key] ?? (key.length === 1 ? actionOfCharacter(key) : undefined);
}
