/** Puts together the page on which a panel discusses, edits and signs a text. */

import { byId, setText, targetOf } from "../dom.js";
import { openSheet } from "../saving/open.js";
import { adviserActions, creatorActions, readerActions } from "./actions.js";
import { Composer } from "./composer.js";
import { DetailPane } from "./detail.js";
import { positionIn, PURPOSE_SUFFIX } from "./field-keys.js";
import { listenToKeys } from "./keys.js";
import { UnsentNotes } from "./notes.js";
import { Outline } from "./outline.js";
import { RoundText } from "./round-text.js";
import { hasSelection } from "./selected-words.js";
import { drawStatus } from "./status.js";
import { keepTermsCurrent } from "./terms.js";

const data = JSON.parse(byId("page-data").textContent ?? "");
const roundText = new RoundText(data, data.state);
const deskNames = { sheetUrl: `${data.api}desk/`, title: data.title };
const { sheet: desk } = openSheet(data.owner, deskNames, data.desk);
const notes = new UnsentNotes(desk);
const outline = new Outline(roundText, notes);
const composer = new Composer(roundText, notes);
const detail = new DetailPane(roundText, outline);
const forReaders = readerActions(roundText, outline, composer);
const forAdvisers = adviserActions(roundText, outline, composer);
const forCreators = creatorActions(roundText, outline, composer);

/** Shows the ways to begin a proposal that the selection allows. */
function drawStarters() {
  const { run, extent } = outline;
  const mayPropose = roundText.mayDecide && run.length > 0;
  byId("start-proposal").hidden = !mayPropose;
  setText(byId("start-proposal"), run.length > 1 ? "Translate as one…" : "Propose a text…");
  byId("add-words").hidden = !mayPropose;
  byId("join").hidden = !mayPropose || run.length > 1 || extent.last === roundText.state.segments.length;
  byId("separate").hidden = !mayPropose || run.length > 1 || extent.last === extent.position;
}

function draw() {
  composer.follow(outline.extent);
  drawStatus(roundText, desk);
  drawStarters();
  detail.draw();
  composer.show();
}

function allowedActions() {
  const allowed = { ...forReaders };
  if (roundText.mayComment) Object.assign(allowed, forAdvisers);
  if (roundText.mayDecide) Object.assign(allowed, forCreators);
  return allowed;
}

/** @param {string | void} refusal */
function showRefusal(refusal) {
  setText(byId("remark"), refusal ?? "");
}

/** @param {string} name */
async function perform(name, argument = "") {
  showRefusal("");
  const refusal = await allowedActions()[name]?.(argument);
  if (refusal) showRefusal(refusal);
}

document.addEventListener("click", (event) => {
  const pressed = targetOf(event).closest("button[data-action]");
  // The second click of a double click would land on whatever the first has brought up.
  if (pressed instanceof HTMLElement && event.detail < 2) {
    perform(pressed.dataset.action ?? "", pressed.dataset.argument);
  }
});
// These act on selected words, which a press would deselect.
byId("starters").addEventListener("mousedown", (event) => event.preventDefault());
listenToKeys(perform, composer);
keepTermsCurrent(roundText);

let lastStage = roundText.state.stage;
roundText.addEventListener("change", () => {
  const { stage } = roundText.state;
  const isBusy = composer.note !== null || hasSelection();
  const hasMovedOn = stage !== lastStage && (lastStage === "drafting" || lastStage === "discussion");
  lastStage = stage;
  if (hasMovedOn && !isBusy) outline.begin();
  else outline.draw();
  draw();
});
roundText.addEventListener("status", () => drawStatus(roundText, desk));
outline.addEventListener("picked", () => composer.resume());
outline.addEventListener("select", () => {
  showRefusal("");
  draw();
});
desk.showOn({
  labelOf: (field) => (positionIn(field) ? `Unsent text on segment ${positionIn(field)}` : "Unsent text"),
  show(field) {
    // The outline marks where a note has been begun, and need not be drawn for every letter.
    if (field.endsWith(PURPOSE_SUFFIX)) outline.draw();
    drawStatus(roundText, desk);
    composer.show();
  },
  showClosed() {},
});
outline.begin();
composer.resume();
