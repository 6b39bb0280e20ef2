/** The source before and after the passage. What lies far from it is folded away. */

import { counted, make } from "../dom.js";

/** @import {GridData, Language} from "./model.js" */

const NEAR_SEGMENTS = 3;

/**
 * @param {string[]} sources
 * @param {Language} language
 */
function paragraph(sources, language) {
  return make("p", { className: "text", ...language }, sources.join(" "));
}

/**
 * @param {string[]} sources
 * @param {Language} language
 */
function foldedParagraph(sources, language) {
  if (!sources.length) return "";
  const summary = make("summary", {}, counted(sources.length, "more segment"));
  return make("details", {}, summary, paragraph(sources, language));
}

/**
 * Where the reference stands in place of the source, it is the context too.
 * @param {GridData} data
 */
export function contextLanguage(data) {
  return data.hides_source ? data.target : data.source;
}

/** @param {GridData} data */
export function contextBefore(data) {
  const { before } = data;
  const source = contextLanguage(data);
  if (!before.length) return "";
  return make(
    "div",
    { className: "context" },
    make("h2", {}, "Before the passage, for context"),
    foldedParagraph(before.slice(0, -NEAR_SEGMENTS), source),
    paragraph(before.slice(-NEAR_SEGMENTS), source),
  );
}

/** @param {GridData} data */
export function contextAfter(data) {
  const { after } = data;
  const source = contextLanguage(data);
  if (!after.length) return "";
  return make(
    "div",
    { className: "context" },
    make("h2", {}, "After the passage, for context"),
    paragraph(after.slice(0, NEAR_SEGMENTS), source),
    foldedParagraph(after.slice(NEAR_SEGMENTS), source),
  );
}
