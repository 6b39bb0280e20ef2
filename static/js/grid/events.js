/** Turns keys, input methods, the clipboard, the mouse and touch into actions. */

import { byId, make, targetOf } from "../dom.js";
import { digitOf } from "../keyboard.js";
import { isComposing } from "../text/editable.js";
import { actionOfCharacter, actionOfKey } from "./keys.js";

/**
 * @import {CellEditor} from "./cell-editor.js"
 * @import {ScoreEntry} from "./entry.js"
 * @typedef {(action: string) => void} Act
 */

const LEAVING_A_CELL = ["tab", "enter", "enterUp", "up", "down", "submit"];

/**
 * @param {ScoreEntry} entry
 * @param {CellEditor} editor
 * @param {Act} act
 */
export function listenToKeys({ cursor }, editor, act) {
  /** @param {KeyboardEvent} event */
  function inEditedCell(event) {
    const action = actionOfKey(event);
    const digit = digitOf(event);
    if (digit && digit !== event.key) document.execCommand("insertText", false, digit);
    else if (action === "settle") editor.close({ cancel: true });
    else if (!action || !LEAVING_A_CELL.includes(action)) return;
    else if (editor.read()) {
      editor.close();
      act(action);
    }
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  function inText(event) {
    const action = isComposing(event) ? undefined : actionOfKey(event);
    if (action === "submit") act(action);
    else if (action === "enter" || action === "settle" || action === "tab") cursor.goTo(cursor.cell);
    else return;
    event.preventDefault();
  }

  document.addEventListener("keydown", (event) => {
    const target = targetOf(event);
    if (target.closest("dialog")) return;
    if (target instanceof HTMLTextAreaElement) return inText(event);
    if (editor.isOpen) return inEditedCell(event);
    const action = actionOfKey(event);
    // After a click on the source, the focus is nowhere and the cursor is still in sight.
    const isInGrid = cursor.view.cellAt.has(target) || (target === document.body && action !== "tab");
    if (
      action &&
      (isInGrid || action === "submit" || (action === "keys" && !(target instanceof HTMLInputElement)))
    ) {
      event.preventDefault();
      act(action);
    }
  });
}

/**
 * Text that reaches a score by other ways than a key: on-screen keyboards, input methods and the clipboard.
 * @param {ScoreEntry} entry
 * @param {CellEditor} editor
 * @param {Act} act
 */
export function listenToInput(entry, editor, act) {
  const { cursor, sheet } = entry;
  const { view } = cursor;

  /** @param {string} text */
  const paste = (text) => sheet.closed || cursor.attempt(() => entry.paste(text));
  /** @param {string} character */
  function type(character) {
    const action = actionOfCharacter(character);
    if (action) act(action);
    else cursor.say("That is no score. Press ? for the keys.");
  }
  /**
   * @template {keyof HTMLElementEventMap} Kind
   * @param {Kind} kind
   * @param {(event: HTMLElementEventMap[Kind], input: HTMLInputElement) => void} listener
   */
  function onScore(kind, listener) {
    view.element.addEventListener(kind, (event) => {
      const { target } = event;
      if (target instanceof HTMLInputElement && view.cellAt.has(target) && !editor.isOpen) {
        listener(event, target);
      }
    });
  }

  onScore("beforeinput", (event) => {
    if (!event.cancelable) return;
    event.preventDefault();
    if (event.inputType.startsWith("delete")) act("backspace");
    else if (event.inputType === "insertText" && event.data?.length === 1) type(event.data);
    else if (event.data) paste(event.data);
  });
  onScore("compositionend", (event) => {
    view.showScore(cursor.cell);
    for (const character of event.data) type(character);
  });
  onScore("input", (event, input) => {
    const cell = view.cellAt.get(input);
    if (!cell || /** @type {InputEvent} */ (event).isComposing) return;
    // Put there by an assistive tool. It must not look saved if it is not.
    const text = input.value;
    if (text !== `${sheet.get(cell.field) ?? ""}`) {
      cursor.place(cell);
      paste(text);
    }
    view.showScore(cell);
  });
  onScore("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain");
    if (text) paste(text);
  });
  for (const kind of /** @type {const} */ (["copy", "cut"])) {
    onScore(kind, (event, input) => {
      event.preventDefault();
      event.clipboardData?.setData("text/plain", input.value);
      if (kind === "cut") act("clear");
    });
  }
  onScore("dblclick", () => act("editCell"));
  view.element.addEventListener("input", () => editor.read());
  view.element.addEventListener("focusout", () => document.hasFocus() && editor.close());
}

/**
 * @param {ScoreEntry} entry
 * @param {CellEditor} editor
 * @param {Act} act
 */
export function listenToPointer(entry, editor, act) {
  const { cursor, model } = entry;
  const { view } = cursor;

  view.element.addEventListener("pointerdown", () => entry.settle());
  view.element.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) return;
    const edited = model.ratedTextOf.get(target.name);
    const row = view.rows.indexOf(/** @type {HTMLDivElement} */ (target.closest(".segment")));
    const isNearby = edited ? edited === cursor.cell.ratedText : row === cursor.cell.ratedText.row;
    const cell =
      view.cellAt.get(target) ??
      (isNearby || row < 0 ? null : (edited?.cells[0] ?? model.line(row).find(Boolean)));
    if (cell && cell !== cursor.cell) {
      entry.settle();
      cursor.place(cell);
    }
  });

  const actionButton = (/** @type {Event} */ event) => targetOf(event).closest("button[data-action]");
  // Buttons leave the focus in the grid, so typing can go on.
  document.addEventListener("mousedown", (event) => {
    if (targetOf(event).closest(".workbench button")) event.preventDefault();
  });
  document.addEventListener("click", (event) => {
    const pressed = actionButton(event);
    if (!(pressed instanceof HTMLElement)) return;
    editor.close();
    const cell = model.cellOf.get(pressed.dataset.cell ?? "");
    if (cell) {
      entry.settle();
      cursor.goTo(cell);
    }
    act(pressed.dataset.action ?? "");
  });

  const { lowest, highest } = model.data.rubric;
  const digits = [..."0123456789"].filter(
    (digit) => highest > 9 || (Number(digit) >= lowest && Number(digit) <= highest),
  );
  const keys = [
    ...digits.map((digit) => [digit, digit, digit]),
    ["editCell", "0.0", "0.0: type decimals (F2)"],
    ["repeat", "Repeat", "Repeat the last score to the end of this translation (Space)"],
    ["top", "Top", "Top score to the end of this translation (T)"],
    ["undo", "Undo", "Undo (Ctrl+Z)"],
  ];
  for (const [action, label, title] of keys) {
    const key = make("button", { type: "button", title, tabIndex: -1 }, label);
    key.dataset.action = action;
    byId("keypad").append(key);
  }
}
