/** Puts the rating grid together. */

import { byId } from "../dom.js";
import { countActiveTime } from "../saving/active-time.js";
import { Outbox } from "../saving/outbox.js";
import { showProblems, showSavingState } from "../saving/problems.js";
import { Sheet } from "../saving/sheet.js";
import { gridActions } from "./actions.js";
import { CellEditor } from "./cell-editor.js";
import { Cursor } from "./cursor.js";
import { ScoreEntry } from "./entry.js";
import { listenToInput, listenToKeys, listenToPointer } from "./events.js";
import { showFeedback } from "./feedback.js";
import { UndoHistory } from "./history.js";
import { askForMinutes } from "./minutes.js";
import { GridModel } from "./model.js";
import { Submission } from "./submit.js";
import { GridView } from "./view.js";

/** @type {import("./model.js").GridData} */
const data = JSON.parse(byId("grid-data").textContent ?? "");
const model = new GridModel(data);
const outbox = data.owner ? new Outbox(data.owner) : null;
if (outbox) {
  showSavingState(outbox, byId("saving-state"));
  showProblems(outbox, byId("saving-problems"));
}
const sheet = new Sheet(outbox, { scope: data.urls.values, title: data.title }, data.state);
const undoHistory = new UndoHistory(sheet);
const view = new GridView(model, undoHistory);
const cursor = new Cursor(view);
const entry = new ScoreEntry(model, undoHistory, cursor);
const editor = new CellEditor(cursor, undoHistory);
const showMinutes = askForMinutes(cursor, sheet);

sheet.showOn({
  labelOf: (field) => model.labelOf(field),
  show: (field) => (field === "minutes" ? showMinutes() : view.show(field)),
  showClosed: () => view.showClosed(),
});

showFeedback(view);

const reportTime = countActiveTime((seconds) => sheet.increase("active", seconds));
const submission = new Submission(cursor, sheet, reportTime);
const act = gridActions(entry, editor, () => submission.start());
for (const listen of [listenToKeys, listenToInput, listenToPointer]) listen(entry, editor, act);

cursor.goTo((!sheet.closed && entry.nextMissing(0)) || model.cells[0]);
