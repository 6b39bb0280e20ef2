/** A text area that grows with its text. It lies on a copy of that text, which can carry marks. */

import { counted, make } from "../dom.js";

/**
 * @param {Partial<HTMLTextAreaElement>} properties
 * @param {{lang?: string, dir: string}} language
 */
export function editable(properties, language) {
  const area = make("textarea", { rows: 1, autocomplete: "off", dir: language.dir, ...properties });
  const copy = make("div", { ariaHidden: "true" });
  const box = make("div", { className: "editable", ...language }, copy, area);
  return { area, copy, box };
}

/**
 * Without NUL and half characters, which no database takes and which only ever arrive by accident.
 * @param {HTMLTextAreaElement} area
 */
export function typedText(area) {
  return area.value.toWellFormed().replaceAll("\0", "");
}

/**
 * Refuses whatever would make the text too long. The browser's own `maxlength` would cut it without a word.
 * @param {HTMLTextAreaElement} area
 * @param {number} most In code points, as the server counts.
 * @param {(reason: string) => void} refuse
 */
export function limitLength(area, most, refuse) {
  area.addEventListener("beforeinput", (event) => {
    const lineBreak = event.inputType === "insertLineBreak" ? "\n" : "";
    const inserted = event.data ?? event.dataTransfer?.getData("text/plain") ?? lineBreak;
    if (!inserted || area.value.length + inserted.length <= most) return;
    const kept = area.value.slice(0, area.selectionStart) + area.value.slice(area.selectionEnd);
    const { length } = [...kept, ...inserted];
    if (length <= most) return;
    event.preventDefault();
    const limit = most.toLocaleString("en");
    refuse(`Nothing was added: that would make ${counted(length, "character")}, and the limit is ${limit}.`);
  });
}

/**
 * Writing the same text again would move the caret and break off an input method.
 * @param {HTMLTextAreaElement} area
 * @param {string} text
 */
export function showIn(area, text) {
  if (area.value !== text) area.value = text;
}

/**
 * Whether the key belongs to an input method. Safari ends a composition before it reports its Enter.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}
