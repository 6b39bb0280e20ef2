/** The keys of marking, on any keyboard layout. */

import { inputOfKey } from "../grid/keys.js";
import { digitOf, latinKey } from "../keyboard.js";
import { isComposing } from "../text/editable.js";
import { hasCategories, severitiesOf } from "./spans.js";

/**
 * @import {Entry} from "../grid/entry.js"
 * @import {Input} from "../grid/inputs.js"
 * @import {MarkCommand, Marker} from "./marker.js"
 * @typedef {NonNullable<Marker["open"]>} OpenMark
 */

/** @type {Record<string, MarkCommand>} */
const AT_TEXT = {
  w: { kind: "addFirstWord" },
  "-": { kind: "addOmission" },
  Insert: { kind: "addOmission" },
};

/** @type {Record<string, MarkCommand>} */
const AT_OPEN_MARK = {
  Enter: { kind: "grade" },
  Escape: { kind: "close" },
  Delete: { kind: "remove" },
  Tab: { kind: "openNote" },
  F2: { kind: "toggleLetters" },
  ArrowUp: { kind: "highlight", step: -1 },
  ArrowDown: { kind: "highlight", step: 1 },
};

/** @param {KeyboardEvent} event */
const hasControl = (event) => event.ctrlKey || event.metaKey;

/**
 * @param {KeyboardEvent} event
 * @param {boolean} isRightToLeft
 * @returns {MarkCommand}
 */
function commandOfArrow(event, isRightToLeft) {
  const step = (event.key === "ArrowRight") === isRightToLeft ? -1 : 1;
  if (hasControl(event)) return { kind: "resize", edge: "start", step };
  return event.shiftKey ? { kind: "resize", edge: "end", step } : { kind: "move", step };
}

/**
 * Letters find a category, where there are any. Then only capitals are tags.
 * @param {KeyboardEvent} event
 * @param {Marker} marker
 * @param {OpenMark} open
 */
function isTag(event, marker, open) {
  if (!marker.showsTags || open.query || !/^[a-z]$/.test(latinKey(event))) return false;
  return event.shiftKey || Boolean(marker.typedTag) || !hasCategories(open.marks.rules);
}

/**
 * @param {KeyboardEvent} event
 * @param {Entry} entry
 * @param {OpenMark} open
 * @returns {MarkCommand | null}
 */
function commandAtOpenMark(event, { marker, model }, open) {
  const key = latinKey(event);
  const { rules } = open.marks;
  const language = open.span.side === "source" ? model.data.source : model.data.target;
  if (key === "ArrowLeft" || key === "ArrowRight") return commandOfArrow(event, language.dir === "rtl");
  if (hasControl(event)) return key === "a" && !open.query ? { kind: "wholeText" } : null;
  const severity = severitiesOf(rules)[Number(digitOf(event)) - 1];
  if (severity) return { kind: "grade", severity };
  if (key === "Escape" && open.query) return { kind: "search", text: "" };
  if (key === "Delete" && open.query) return null;
  if (key in AT_OPEN_MARK) return AT_OPEN_MARK[key];
  if (open.query) return null;
  if (key === "/") return { kind: "toggleTags" };
  if (key === " ") return { kind: "repeatGrade" };
  if (key === "Backspace") return event.repeat ? null : { kind: "remove" };
  if (isTag(event, marker, open)) return { kind: "tag", letter: key };
  // With no category to find, words can only be meant as a note.
  const beginsNote = !hasCategories(rules) && /^\p{L}$/u.test(event.key);
  return beginsNote ? { kind: "note", text: open.span.note + event.key } : null;
}

/**
 * @param {KeyboardEvent} event
 * @param {Entry} entry
 * @returns {Input | null}
 */
function inputAtText(event, { marker, cursor, isInWord }) {
  const key = latinKey(event);
  if (hasControl(event) || digitOf(event)) return null;
  if (key === "/") return { action: "mark", command: { kind: "toggleTags" } };
  if (marker.showsTags && cursor.marks) {
    if (key === "Escape") return { action: "mark", command: { kind: "toggleTags" } };
    if (/^[a-z]$/.test(key)) return { action: "mark", command: { kind: "tag", letter: key } };
  }
  // A capital begins a sentence that has missed its box.
  if (event.shiftKey || isInWord) return null;
  if (key === "x") return { action: "noErrors", character: event.key };
  if (event.code === "NumpadSubtract" && cursor.ratedText.scoreCells.length) return null;
  return key in AT_TEXT ? { action: "mark", command: AT_TEXT[key] } : null;
}

/**
 * @param {KeyboardEvent} event
 * @param {Entry} entry
 * @returns {Input | null} Null for a key that is the browser's or, with no mark open, the grid's.
 */
export function inputOfMarkKey(event, entry) {
  if (isComposing(event) || event.altKey) return null;
  const { open } = entry.marker;
  if (!open) {
    const isAtText = entry.cursor.ratedText.marksCell && !entry.typed && !entry.openText;
    return isAtText ? inputAtText(event, entry) : null;
  }
  const gridInput = inputOfKey(event, true);
  if (open.isInNote) {
    return gridInput?.action === "leaveText" ? { action: "mark", command: { kind: "leaveNote" } } : null;
  }
  const command = commandAtOpenMark(event, entry, open);
  return command ? { action: "mark", command } : gridInput;
}
