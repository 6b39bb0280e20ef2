/** Puts the rating grid together. */

import { byId } from "../dom.js";
import { openSheet } from "../saving/open.js";
import { gridActions } from "./actions.js";
import { CellEditor } from "./cell-editor.js";
import { Cursor } from "./cursor.js";
import { ScoreEntry } from "./entry.js";
import { listenToInput, listenToKeys, listenToPointer } from "./events.js";
import { showFeedback } from "./feedback.js";
import { MINUTES_KEY } from "./field-keys.js";
import { UndoHistory } from "./history.js";
import { askForMinutes } from "./minutes.js";
import { GridModel } from "./model.js";
import { Submission } from "./submit.js";
import { GridView } from "./view.js";

/** @type {import("./model.js").GridData} */
const data = JSON.parse(byId("page-data").textContent ?? "");
const model = new GridModel(data);
const names = { sheetUrl: data.urls.values, title: data.title, lastCorrection: data.last_correction };
const { sheet, flush } = openSheet(data.owner, names, data.state);
const undoHistory = new UndoHistory(sheet);
const view = new GridView(model, undoHistory);
const cursor = new Cursor(view);
const entry = new ScoreEntry(model, undoHistory, cursor);
const editor = new CellEditor(cursor, undoHistory);
const showMinutes = askForMinutes(cursor, sheet);

sheet.showOn({
  labelOf: (field) => model.labelOf(field),
  show(field) {
    if (field === MINUTES_KEY) showMinutes();
    else view.show(field);
  },
  showClosed: () => view.showClosed(),
});

showFeedback(view);

const submission = new Submission(cursor, sheet, flush);
const act = gridActions(entry, editor, () => submission.start());
listenToKeys(entry, editor, act);
listenToInput(entry, editor, act);
listenToPointer(entry, editor, act);

const firstMissing = sheet.closed ? null : entry.nextMissing(0);
cursor.goTo(firstMissing ?? model.cells[0]);
