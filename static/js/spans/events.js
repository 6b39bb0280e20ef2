/** Turns keys, clicks, drags and taps on a text into marking. */

import { targetOf } from "../dom.js";
import { isAtScores } from "../grid/events.js";
import { isAnswered } from "../grid/shortcuts.js";
import { inputOfMarkKey } from "./keys.js";
import { extentOf } from "./spans.js";
import { covers, spanning } from "./wording.js";

/**
 * @import {Entry} from "../grid/entry.js"
 * @import {Act} from "../grid/events.js"
 * @import {Cell} from "../grid/model.js"
 * @import {GridView} from "../grid/view.js"
 * @import {MarkCommand} from "./marker.js"
 * @import {MarkPanel} from "./panel.js"
 * @import {ShownText} from "./shown-text.js"
 * @import {Side} from "./spans.js"
 * @import {Extent} from "./wording.js"
 *
 * @typedef {{cell: Cell, side: Side, shown: ShownText}} Target
 */

// Pixels that a click, or a less steady tap, may slip by without becoming a drag.
const CLICK_SLIP = 4;
const TAP_SLIP = 10;

/**
 * Must be called before the grid listens to keys, since marking has the first choice of them.
 * @param {MarkPanel} panel
 * @param {Entry} entry
 * @param {Act} act
 */
export function listenToMarkKeys(panel, entry, act) {
  /** @param {KeyboardEvent} event */
  function takeAtOpenMark(event) {
    event.stopImmediatePropagation();
    // A click on nothing has taken the focus away.
    if (!panel.element.contains(targetOf(event))) panel.focusTarget.focus();
    const input = inputOfMarkKey(event, entry);
    if (!input) return;
    event.preventDefault();
    // A key that is held down must not grade or remove one mark after another, unread.
    if (!event.repeat || event.key.startsWith("Arrow")) act(input);
  }
  /** @param {KeyboardEvent} event */
  function takeAtText(event) {
    const isHeldAnswer = event.repeat && event.key.length === 1 && entry.cursor.marks !== null;
    const input = inputOfMarkKey(event, entry);
    if (isHeldAnswer || input) event.preventDefault();
    if (input && !isHeldAnswer) act(input);
  }

  document.addEventListener("keydown", (event) => {
    const target = targetOf(event);
    const isInPanel = panel.element.contains(target);
    if (entry.sheet.closed || !(isInPanel || isAtScores(panel.view, target))) return;
    if (entry.marker.open) return takeAtOpenMark(event);
    if (!isInPanel) return takeAtText(event);
    // The mark was changed elsewhere, and the entry will say so.
    event.preventDefault();
    act({ action: "mark", command: { kind: "close" } });
  });
  // Dragging makes marks and selects nothing, so this is the way to take words to a dictionary.
  document.addEventListener("copy", (event) => {
    const { open } = entry.marker;
    if (!open || open.isInNote || open.query) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", open.span.text);
  });
}

/**
 * A mark in the source is for the translation at the cursor or, in another row, for the first that is not done.
 * @param {GridView} view
 * @param {Entry} entry
 * @param {HTMLElement} element
 * @returns {Target | null}
 */
function targetAt(view, entry, element) {
  const text = element.closest(".markable");
  const row = view.rows.findIndex((candidate) => candidate.contains(text));
  if (row < 0) return null;
  const cells = view.model.rows[row].flatMap((ratedText) => ratedText?.marksCell ?? []);
  for (const cell of cells) {
    const shown = view.shownTexts.get(cell.ratedText);
    if (shown?.element === text) return { cell, side: "translation", shown };
  }
  const cell =
    cells.find((candidate) => candidate.ratedText === entry.cursor.ratedText) ??
    cells.find((candidate) => !isAnswered(view.sheet, candidate)) ??
    cells[0];
  const shown = view.sources[row];
  return cell && shown ? { cell, side: "source", shown } : null;
}

/** From a press on a text to its release. */
class Gesture {
  isDrag = false;

  /**
   * @param {Entry} entry
   * @param {Target} target
   * @param {PointerEvent} press
   */
  constructor(entry, target, press) {
    this.entry = entry;
    this.target = target;
    this.press = press;
    this.offsetAt = target.shown.measure();
    this.pressed = this.offsetAt(press.clientX, press.clientY);
    const { open } = entry.marker;
    this.open = open?.cell === target.cell && open.span.side === target.side ? open : null;
    this.openExtent = this.open && extentOf(this.open.span);
  }

  /** @param {PointerEvent} event */
  follow(event) {
    const slip = Math.hypot(event.clientX - this.press.clientX, event.clientY - this.press.clientY);
    this.isDrag ||= slip > (event.pointerType === "touch" ? TAP_SLIP : CLICK_SLIP);
  }

  /**
   * @param {PointerEvent} event
   * @returns {MarkCommand}
   */
  command(event) {
    const { side, shown } = this.target;
    const { pressed, openExtent } = this;
    const byLetter = event.altKey || Boolean(this.open?.byLetter);
    const reached = this.isDrag ? this.offsetAt(event.clientX, event.clientY) : pressed;
    const extent = shown.wording.snap(pressed, reached, byLetter);
    const fixedEdge = this.isDrag ? this.#edgeOppositePress(byLetter) : null;
    if (fixedEdge) {
      return { kind: "place", extent: spanning(fixedEdge, shown.wording.snap(reached, reached, byLetter)) };
    }
    // A finger has no Shift, so its second tap stretches the mark that its first has made.
    const stretches = event.shiftKey || (event.pointerType === "touch" && this.open?.isNew && !this.isDrag);
    if (openExtent && stretches) {
      const isInside = covers(openExtent, extent);
      return {
        kind: "place",
        extent: isInside ? { ...openExtent, end: extent.end } : spanning(openExtent, extent),
      };
    }
    const index = this.isDrag || event.altKey ? undefined : this.#shortestMarkAtPress();
    if (index === undefined) return { kind: "add", side, extent };
    // A double click is no more than a click.
    return openExtent && index === this.open?.index
      ? { kind: "place", extent: openExtent }
      : { kind: "open", index };
  }

  /**
   * A drag from the first or last word of the open mark resizes it. This is the word at its other end.
   * @param {boolean} byLetter
   */
  #edgeOppositePress(byLetter) {
    const { openExtent, pressed } = this;
    if (!openExtent) return null;
    const { wording } = this.target.shown;
    const ends = [openExtent.start, openExtent.end - 1];
    const grabbed = ends.findLastIndex((offset) =>
      covers(wording.snap(offset, offset, false), { start: pressed, end: pressed + 1 }),
    );
    if (grabbed < 0) return null;
    const other = ends[1 - grabbed];
    const { start, end } = wording.snap(other, other, byLetter);
    return { start: Math.max(start, openExtent.start), end: Math.min(end, openExtent.end) };
  }

  #shortestMarkAtPress() {
    const { cell, side } = this.target;
    const spans = cell.marks?.spans(this.entry.sheet.get(cell.field)) ?? [];
    const letter = { start: this.pressed, end: this.pressed + 1 };
    const pressedIndexes = [...spans.keys()].filter((index) => {
      const extent = extentOf(spans[index]);
      return spans[index].side === side && extent && covers(extent, letter);
    });
    return pressedIndexes.sort((first, second) => spans[first].text.length - spans[second].text.length).at(0);
  }
}

/**
 * @param {GridView} view
 * @param {Entry} entry
 * @param {Act} act
 */
export function listenToMarkPointer(view, entry, act) {
  /** @type {Gesture | null} */
  let gesture = null;

  /** @param {Extent | null} extent */
  function preview(extent) {
    if (!gesture) return;
    gesture.target.shown.preview = extent;
    gesture.target.shown.draw();
  }
  function end() {
    if (gesture?.isDrag) preview(null);
    gesture = null;
  }

  view.element.addEventListener("pointerdown", (event) => {
    end();
    const target = view.sheet.closed || event.button ? null : targetAt(view, entry, targetOf(event));
    if (!target?.shown.text) return;
    gesture = new Gesture(entry, target, event);
    target.shown.element.setPointerCapture(event.pointerId);
  });
  view.element.addEventListener("pointermove", (event) => {
    gesture?.follow(event);
    if (!gesture?.isDrag) return;
    const command = gesture.command(event);
    if ("extent" in command) preview(command.extent);
  });
  view.element.addEventListener("pointerup", (event) => {
    if (!gesture) return;
    const { cell } = gesture.target;
    const command = gesture.command(event);
    end();
    act({ action: "mark", cell, command });
  });
  // The finger was scrolling.
  view.element.addEventListener("pointercancel", end);
  for (const kind of ["mousedown", "touchend"]) {
    // Neither may select words, take the focus, or click what the panel has just put under the finger.
    view.element.addEventListener(kind, (event) => {
      if (!view.sheet.closed && event.cancelable && targetOf(event).closest(".markable")) {
        event.preventDefault();
      }
    });
  }
}
