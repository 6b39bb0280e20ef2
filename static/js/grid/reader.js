/** One translation as running text, beside the source. */

import { button, byId, make } from "../dom.js";
import { separatorAfter } from "../text/marks.js";
import { contextAfter, contextBefore, contextLanguage } from "./context.js";

/** @import {GridData, Language} from "./model.js" */

/**
 * @param {string[]} segments
 * @param {Language} language
 */
function runningText(segments, language) {
  const joined = segments.map((text) => text + separatorAfter(text, language.lang));
  return make("p", { className: "text", ...language }, joined.join(""));
}

/**
 * @param {GridData} data
 * @param {number} column
 */
export function openReader(data, column) {
  /** @param {number} chosen */
  function show(chosen) {
    for (const [index, choice] of choices.entries()) choice.ariaPressed = `${index === chosen}`;
    const sources = data.segments.map((segment) => segment.source ?? segment.reference ?? "");
    const texts = data.segments
      .map((segment) => segment.texts[chosen] ?? "[…]")
      .map((text) => text || "[empty output]");
    byId("reader-texts").replaceChildren(
      runningText(sources, contextLanguage(data)),
      runningText(texts, data.target),
    );
  }
  const choices = data.columns.map((name, index) => button(name, () => show(index), "plain"));
  byId("reader-choice").replaceChildren(...choices);
  byId("reader-before").replaceChildren(contextBefore(data));
  byId("reader-after").replaceChildren(contextAfter(data));
  show(column);
  byId("reader", HTMLDialogElement).showModal();
  choices[column].focus();
}
