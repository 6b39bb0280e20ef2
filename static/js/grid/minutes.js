/** The time that the rater states. */

import { byId } from "../dom.js";
import { MINUTES_KEY } from "./field-keys.js";
import { readNumber, Refusal } from "./numbers.js";

/**
 * @import {Cursor} from "./cursor.js"
 * @import {Sheet} from "../saving/sheet.js"
 */

/**
 * @param {Cursor} cursor
 * @param {Sheet} sheet
 * @returns {() => void} Shows the field's value.
 */
export function askForMinutes(cursor, sheet) {
  const input = byId("minutes", HTMLInputElement);
  const most = cursor.view.model.data.limits.minutes;
  let isTyping = false;

  function read() {
    const minutes = readNumber(input.value);
    if (minutes !== null && minutes > most) {
      throw new Refusal(`At most ${most.toLocaleString("en")} minutes.`);
    }
    sheet.set(MINUTES_KEY, minutes);
  }
  input.addEventListener("input", () => {
    isTyping = true;
    // The start of “1:30” is not one minute.
    if (!cursor.attempt(read, () => input)) sheet.set(MINUTES_KEY, null);
    isTyping = false;
  });

  function show() {
    if (!isTyping) input.value = `${sheet.get(MINUTES_KEY) ?? ""}`;
  }
  show();
  return show;
}
