/** Turns keys, input methods, the clipboard, the mouse and touch into the entry's inputs. */

import { targetOf } from "../dom.js";
import { inputOfCharacter, inputOfKey } from "./keys.js";

/**
 * @import {Entry} from "./entry.js"
 * @import {Action, Input} from "./inputs.js"
 * @import {GridView} from "./view.js"
 * @typedef {(input: Input) => void} Act
 */

/**
 * Whether keys and pastes there are meant for the cursor. After a click on the source the focus is nowhere.
 * @param {GridView} view
 * @param {HTMLElement} target
 */
export function isAtScores(view, target) {
  return (
    view.cellAt.has(target) || !target.closest("input, textarea, button, a, summary, dialog, [tabindex]")
  );
}

/**
 * @param {GridView} view
 * @param {Act} act
 */
export function listenToKeys(view, act) {
  document.addEventListener("keydown", (event) => {
    const target = targetOf(event);
    if (event.defaultPrevented || target.closest("dialog")) return;
    const isInText = target instanceof HTMLTextAreaElement;
    const input = inputOfKey(event, isInText);
    if (!input || (input.action === "next" && !view.cellAt.has(target))) return;
    const worksAnywhere = input.action === "submit" || (input.action === "keys" && !target.matches("input"));
    if (!isInText && !isAtScores(view, target) && !worksAnywhere) return;
    event.preventDefault();
    act(input);
  });
}

/**
 * Text that reaches a score by other ways than a key: on-screen keyboards, input methods and assistive tools.
 * @param {GridView} view
 * @param {Act} act
 */
export function listenToScoreInput(view, act) {
  /** @param {Event} event */
  const cellOf = (event) => view.cellAt.get(targetOf(event));
  /** @param {InputEvent} event */
  const isOfComposition = (event) => event.isComposing || /Composition/.test(event.inputType);

  view.element.addEventListener("beforeinput", (event) => {
    if (!cellOf(event) || !event.cancelable || isOfComposition(event)) return;
    event.preventDefault();
    if (event.inputType.startsWith("delete")) act({ action: "backspace" });
    else if (event.data?.length === 1) act(inputOfCharacter(event.data));
    else if (event.data) act({ action: "paste", text: event.data });
  });
  view.element.addEventListener("compositionend", (event) => {
    const cell = cellOf(event);
    if (!cell) return;
    view.showScore(cell);
    const inputs = [...event.data].map(inputOfCharacter);
    // Anything but a number was composed as a word, and no letter of it is a shortcut.
    const isWord = inputs.length > 1 && inputs.some(({ action }) => action !== "digit" && action !== "point");
    for (const input of inputs) act(isWord ? { ...input, action: "stray" } : input);
  });
  view.element.addEventListener("input", (event) => {
    const cell = cellOf(event);
    if (!cell || isOfComposition(/** @type {InputEvent} */ (event))) return;
    // It must not look saved if it is not.
    act({ action: "setScore", cell, text: view.input(cell).value });
    view.showScore(cell);
  });
}

/**
 * @param {GridView} view
 * @param {Act} act
 */
export function listenToClipboard(view, act) {
  document.addEventListener("paste", (event) => {
    if (
      !isAtScores(
        view,
        document.activeElement instanceof HTMLElement ? document.activeElement : document.body,
      )
    ) {
      return;
    }
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain");
    if (text) act({ action: "paste", text });
  });
  for (const kind of /** @type {const} */ (["copy", "cut"])) {
    view.element.addEventListener(kind, (event) => {
      const cell = view.cellAt.get(targetOf(event));
      if (!cell) return;
      event.preventDefault();
      event.clipboardData?.setData("text/plain", view.input(cell).value);
      if (kind === "cut") act({ action: "clear" });
    });
  }
}

/**
 * @param {GridView} view
 * @param {Entry} entry
 * @param {Act} act
 * @param {() => void} redraw
 */
export function listenToTexts(view, entry, act, redraw) {
  view.element.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLTextAreaElement && target.name !== entry.openText) {
      act({ action: "openText", field: target.name });
    }
  });
  view.element.addEventListener("input", (event) => {
    const { target, inputType, data, isComposing } = /** @type {InputEvent} */ (event);
    if (!(target instanceof HTMLTextAreaElement)) return;
    // Undo goes back by words and by pastes.
    const isWithinWord =
      isComposing || /^deleteContent/.test(inputType) || (inputType === "insertText" && data !== " ");
    view.texts.get(target.name)?.takeTyped((text) => entry.writeText(target.name, text, !isWithinWord));
    redraw();
  });
}

/**
 * @param {GridView} view
 * @param {Entry} entry
 * @param {Act} act
 */
export function listenToPointer(view, entry, act) {
  view.element.addEventListener("focusin", (event) => {
    const cell = view.cellAt.get(targetOf(event));
    if (!cell) return;
    if (cell !== entry.cursor) act({ action: "goTo", cell });
    else if (entry.openText) act({ action: "leaveText" });
  });
  document.addEventListener("mousedown", (event) => {
    const cell = view.cellAt.get(targetOf(event));
    // Buttons leave the focus where it is, so typing can go on. For a cell, the entry decides where it goes.
    if (!cell && !targetOf(event).closest(".workbench button")) return;
    event.preventDefault();
    if (cell) act({ action: event.detail === 2 ? "editScore" : "goTo", cell });
  });
  document.addEventListener("click", (event) => {
    const pressed = targetOf(event).closest("button[data-action]");
    if (!(pressed instanceof HTMLElement)) return;
    const action = /** @type {Action} */ (pressed.dataset.action);
    const cell = view.model.cellOf.get(pressed.dataset.cell ?? "");
    act({
      action,
      cell,
      field: cell?.ratedText.editField ?? undefined,
      character: pressed.dataset.character,
      command: pressed.dataset.command ? JSON.parse(pressed.dataset.command) : undefined,
    });
  });
}
