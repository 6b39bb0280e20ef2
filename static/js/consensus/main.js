/** Puts together the page on which a panel discusses, edits and signs a text. */

import { byId, setText, targetOf } from "../dom.js";
import { openSheet } from "../saving/open.js";
import { adviserActions, creatorActions, readerActions } from "./actions.js";
import { Composer } from "./composer.js";
import { DetailPane } from "./detail.js";
import { positionIn } from "./field-keys.js";
import { listenToKeys } from "./keys.js";
import { Outline } from "./outline.js";
import { RoundText } from "./round-text.js";
import { drawStatus } from "./status.js";

const data = JSON.parse(byId("page-data").textContent ?? "");
const roundText = new RoundText(data, data.state);
const deskNames = { sheetUrl: `${data.api}desk/`, title: data.title };
const { sheet: desk } = openSheet(data.owner, deskNames, data.desk);
const outline = new Outline(roundText);
const composer = new Composer(roundText, desk);
const detail = new DetailPane(roundText, outline);
const forReaders = readerActions(roundText, outline, composer);
const forAdvisers = adviserActions(roundText, outline, composer);
const forCreators = creatorActions(roundText, outline, composer);

function draw() {
  composer.position = outline.position;
  drawStatus(roundText, desk);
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

let lastAction = Promise.resolve();
let actionsUnderWay = 0;

/**
 * Keys that come while an action is on its way wait for it, since it may move the selection.
 * @param {string} name
 */
function perform(name, argument = "") {
  const run = () => allowedActions()[name]?.(argument);
  const outcome = actionsUnderWay ? lastAction.then(run) : run();
  if (outcome instanceof Promise) {
    actionsUnderWay++;
    lastAction = outcome.then(showRefusal).finally(() => actionsUnderWay--);
  } else {
    showRefusal(outcome);
  }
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
byId("new-term").addEventListener("submit", (event) => {
  event.preventDefault();
  perform("addTerm");
});
listenToKeys(perform, Object.keys(forCreators));

let lastStage = roundText.state.stage;
roundText.addEventListener("change", () => {
  const { stage } = roundText.state;
  const isTyping = document.activeElement instanceof HTMLTextAreaElement;
  const hasMovedOn = stage !== lastStage && (lastStage === "drafting" || lastStage === "discussion");
  lastStage = stage;
  if (hasMovedOn && !isTyping) outline.begin();
  else outline.draw();
  draw();
});
roundText.addEventListener("trouble", draw);
outline.addEventListener("select", () => {
  showRefusal("");
  draw();
});
desk.showOn({
  labelOf: (field) => `Unsent text on segment ${positionIn(field)}`,
  show() {
    drawStatus(roundText, desk);
    composer.show();
  },
  showClosed() {},
});
outline.begin();
