/** Puts the rating grid together. */

import { byId, counted, targetOf } from "../dom.js";
import { openSheet } from "../saving/open.js";
import { listenToMarkKeys, listenToMarkPointer } from "../spans/events.js";
import { MarkPanel } from "../spans/panel.js";
import { watchForCorrections } from "./corrections.js";
import { Cursor } from "./cursor.js";
import { markDifferences } from "./differences.js";
import { Entry } from "./entry.js";
import {
  listenToClipboard,
  listenToKeys,
  listenToPointer,
  listenToScoreInput,
  listenToTexts,
} from "./events.js";
import { showFeedback } from "./feedback.js";
import { MINUTES_KEY } from "./field-keys.js";
import { UndoHistory } from "./history.js";
import { buildKeypad, foldDigits } from "./keypad.js";
import { Layout } from "./layout.js";
import { Messages } from "./messages.js";
import { askForMinutes } from "./minutes.js";
import { GridModel } from "./model.js";
import { isPreferred, prefer } from "./preferences.js";
import { openReader } from "./reader.js";
import { listenToSliders } from "./slider.js";
import { Submission } from "./submit.js";
import { GridView } from "./view.js";

/** @import {Input, Request} from "./inputs.js" */

/** @type {import("./model.js").GridData} */
const data = JSON.parse(byId("page-data").textContent ?? "");
const model = new GridModel(data);
const names = { sheetUrl: data.urls.values, title: data.title, lastCorrection: data.last_correction };
const { sheet, flush } = openSheet(data.owner, names, data.state);
const undoHistory = new UndoHistory(sheet);
if (data.owner) undoHistory.keepAcrossReloads();
const entry = new Entry(model, undoHistory);
const view = new GridView(model, sheet);
const layout = new Layout(view);
const markPanel = data.protocol.spans && new MarkPanel(view, data.protocol.spans, act);
const cursor = new Cursor(entry, layout, markPanel);
const messages = new Messages(cursor, act);
const submission = new Submission(view, flush, (cell) => act({ action: "goTo", cell }));
const showMinutes = askForMinutes(sheet, data.limits.minutes);

/** @type {Record<Request, (input: Input) => void>} */
const requests = {
  submit: () => submission.start(),
  leaveGrid: () => byId(byId("minutes").closest("[hidden]") ? "submit" : "minutes").focus(),
  differences: markDifferences(view),
  layout() {
    layout.toggle();
    showCursor();
  },
  read: ({ cell = entry.cursor }) => openReader(data, cell.ratedText.column),
  guidelines: () => byId("guidelines", HTMLDialogElement).showModal(),
  keys: () => byId("keys", HTMLDialogElement).showModal(),
};

/** @param {Input} input */
function act(input) {
  const request = view.showScoresAfter(() => {
    const asked = entry.send(input);
    cursor.focus();
    return asked;
  });
  cursor.draw();
  cursor.reveal();
  markPanel?.revealMark();
  markPanel?.place();
  messages.draw();
  if (entry.subject !== entry.cursor.ratedText) document.body.classList.toggle("has-rated", true);
  if (request) requests[request](input);
}

function showCursor() {
  cursor.focus();
  cursor.draw();
  cursor.reveal();
}

function rearrange() {
  layout.arrange();
  cursor.draw();
  markPanel?.place();
  messages.draw();
}

function offerFirstKeys() {
  const firstKeys = document.getElementById("first-keys");
  if (!firstKeys) return;
  const preference = data.protocol.spans ? "knows-marking" : "knows-keys";
  firstKeys.hidden = isPreferred(preference);
  firstKeys.querySelector("button")?.addEventListener("click", () => {
    firstKeys.hidden = true;
    prefer(preference);
  });
}

/** On a phone the tools are a menu, which any click but that on its button closes. */
function offerMenu() {
  const menuButton = byId("menu");
  document.addEventListener("click", (event) => {
    const opens = targetOf(event) === menuButton && menuButton.ariaExpanded !== "true";
    menuButton.ariaExpanded = `${opens}`;
  });
}

sheet.showOn({
  labelOf: (field) => model.labelOf(field),
  show(field) {
    if (field === MINUTES_KEY) showMinutes();
    else view.show(field);
  },
  showClosed: () => view.showClosed(),
  showCaughtUp(fields) {
    cursor.draw();
    messages.say(`Caught up with ${counted(fields.length, "change")} from another tab or device.`);
  },
});
/** @param {string} reason */
view.onRefusedText = (reason) => {
  entry.message = { kind: "refusal", text: reason };
  messages.draw();
};

watchForCorrections(sheet, flush);
showFeedback(view);
buildKeypad(data.rubric);
if (data.protocol.landmarks.length) foldDigits(view);
offerFirstKeys();
offerMenu();
if (markPanel) {
  listenToMarkKeys(markPanel, entry, act);
  listenToMarkPointer(view, entry, act);
}
listenToKeys(view, act);
listenToSliders(view, act);
listenToScoreInput(view, act);
listenToClipboard(view, act);
listenToTexts(view, entry, act, () => messages.draw());
listenToPointer(view, entry, act);
addEventListener("resize", rearrange);

showCursor();
messages.draw();
