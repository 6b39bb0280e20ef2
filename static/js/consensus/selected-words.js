/** The words that are selected in a source, a draft, a proposal or the prose. */

/** @import {Extent} from "./joins.js" */

const QUOTABLE = ".quotable, .sentence";

/** Whether anything at all is selected, outside the boxes for typing. */
export function hasSelection() {
  return getSelection()?.type === "Range" && !getSelection()?.isCollapsed;
}

/**
 * The selected parts of an element's texts, apart by whether a tracked change has struck them out.
 * @param {Element} element
 * @param {Range} range
 */
function selectedIn(element, range) {
  const selected = { element, kept: "", struckOut: "" };
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (!range.intersectsNode(node) || node.parentElement?.closest(".chip")) continue;
    const start = node === range.startContainer ? range.startOffset : 0;
    const end = node === range.endContainer ? range.endOffset : undefined;
    const text = node.textContent?.slice(start, end) ?? "";
    if (node.parentElement?.closest("del")) selected.struckOut += text;
    else selected.kept += text;
  }
  return selected;
}

/**
 * The words as they now read, unless only struck-out ones are selected. In the prose they have an extent.
 * @returns {{words: string, extent: Extent | null}}
 */
export function selectedWords() {
  const range = hasSelection() ? getSelection()?.getRangeAt(0) : null;
  if (!range) return { words: "", extent: null };
  const touched = [...document.querySelectorAll(QUOTABLE)]
    .filter((element) => range.intersectsNode(element))
    .map((element) => selectedIn(element, range))
    .filter(({ kept, struckOut }) => (kept + struckOut).trim());
  // A selection down one column of the prose passes through the other.
  const sideOf = (/** @type {Element} */ element) => element.closest(".source-text") !== null;
  const parts = touched.filter(({ element }) => sideOf(element) === sideOf(touched[0].element));
  const kept = parts.map((part) => part.kept.trim()).filter(Boolean);
  const words = kept.length ? kept.join(" ") : parts.map((part) => part.struckOut.trim()).join(" ");
  const position = Number(parts.at(0)?.element.getAttribute("data-position"));
  const last = Number(parts.at(-1)?.element.getAttribute("data-last"));
  return { words, extent: position && last ? { position, last: Math.max(position, last) } : null };
}
