/** The time that the rater states. */

import { byId, setText } from "../dom.js";
import { MINUTES_KEY } from "./field-keys.js";
import { readMinutes, Refusal } from "./numbers.js";

/** @import {Sheet} from "../saving/sheet.js" */

/**
 * @param {Sheet} sheet
 * @param {number} most
 * @returns {() => void} Shows the field's value.
 */
export function askForMinutes(sheet, most) {
  const input = byId("minutes", HTMLInputElement);
  let isTyping = false;
  let beforeTyping = sheet.get(MINUTES_KEY);

  /** @param {string} reason Empty if there is nothing to refuse. */
  function showRefusal(reason) {
    setText(byId("minutes-refusal"), reason);
    input.ariaInvalid = reason ? "true" : null;
    sheet.outbox?.noteRefusedInput(Boolean(reason));
  }
  function read() {
    try {
      const minutes = readMinutes(input.value);
      if (minutes !== null && minutes > most) {
        throw new Refusal(`At most ${most.toLocaleString("en")} minutes.`);
      }
      sheet.set(MINUTES_KEY, minutes);
      showRefusal("");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The start of “1 day” is not one minute.
      sheet.set(MINUTES_KEY, beforeTyping);
      showRefusal(error.message);
    }
  }
  function show() {
    if (isTyping) return;
    beforeTyping = sheet.get(MINUTES_KEY);
    input.value = `${beforeTyping ?? ""}`;
    showRefusal("");
  }

  input.addEventListener("input", () => {
    isTyping = true;
    read();
    isTyping = false;
  });
  // Shows how it was understood.
  input.addEventListener("change", () => {
    if (!input.ariaInvalid) show();
  });
  show();
  return show;
}
