/** Everything that a key or a button can ask for, by name. */

import { byId } from "../dom.js";
import { markDifferences } from "./differences.js";
import { commentKey } from "./field-keys.js";
import { Refusal } from "./numbers.js";
import { openReader } from "./reader.js";

/**
 * @import {Cell} from "./model.js"
 * @import {CellEditor} from "./cell-editor.js"
 * @import {ScoreEntry} from "./entry.js"
 */

/**
 * @param {ScoreEntry} entry
 * @param {CellEditor} editor
 * @param {() => void} submit
 * @returns {(action: string) => void}
 */
export function gridActions(entry, editor, submit) {
  const { model, cursor, history } = entry;
  const { view } = cursor;

  /** @param {Cell | null | undefined} cell */
  function go(cell) {
    entry.settle();
    cursor.goTo(cell ?? cursor.cell);
  }
  /** @param {string | null} field */
  function typeIn(field) {
    const area = field && view.texts.get(field)?.area;
    if (!area) throw new Refusal("Edits and comments belong to single segments.");
    entry.settle();
    area.focus();
    area.setSelectionRange(area.value.length, area.value.length);
  }
  const ratedText = () => cursor.cell.ratedText;

  /** @type {Record<string, () => void>} */
  const readingActions = {
    left: () => go(model.cells[cursor.cell.index - 1]),
    right: () => go(model.cells[cursor.cell.index + 1]),
    up: () => go(model.vertical(cursor.cell, -1)),
    down: () => go(model.vertical(cursor.cell, 1)),
    tab() {
      const next = model.cells[entry.origin().index + 1];
      if (next) go(next);
      else byId("minutes").focus();
    },
    enter: () => go(model.vertical(entry.origin(), 1)),
    enterUp: () => go(model.vertical(entry.origin(), -1)),
    rowStart: () => go(model.line(ratedText().row).find(Boolean)),
    rowEnd: () => go(model.line(ratedText().row).findLast(Boolean)),
    first: () => go(model.cells[0]),
    last: () => go(model.cells.at(-1)),
    missing: () => go(entry.nextMissing()),
    settle: () => entry.settle(),
    edit: () => typeIn(ratedText().editField),
    comment() {
      const { segment } = ratedText();
      typeIn(segment && commentKey(segment.position));
    },
    differences: markDifferences(view),
    read: () => openReader(model.data, ratedText().column),
    guidelines: () => byId("guidelines", HTMLDialogElement).showModal(),
    keys: () => byId("keys", HTMLDialogElement).showModal(),
  };

  /** @type {Record<string, () => void>} */
  const writingActions = {
    ...Object.fromEntries([..."0123456789"].map((digit) => [digit, () => entry.digit(digit)])),
    point: () => entry.point(),
    repeat: () => entry.repeat(),
    top: () => entry.fill(model.data.rubric.highest),
    same: () => entry.copyAcross(ratedText()),
    clear: () => entry.clear(),
    backspace: () => entry.backspace(),
    undo: () => entry.undoOrRedo("undo"),
    redo: () => entry.undoOrRedo("redo"),
    reset() {
      const { editField } = ratedText();
      if (editField) history.change([[editField, null]]);
      go(cursor.cell);
    },
    editCell() {
      entry.settle();
      editor.open();
    },
    submit() {
      entry.settle();
      submit();
    },
  };

  return (action) => {
    if (action in readingActions) cursor.attempt(readingActions[action]);
    else if (!history.sheet.closed) cursor.attempt(writingActions[action]);
  };
}
