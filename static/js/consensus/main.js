/** Puts together the page on which a panel discusses, edits and signs a text. */

import { byId, setText } from "../dom.js";
import { digitOf, latinKey } from "../keyboard.js";
import { openSheet } from "../saving/open.js";
import { isComposing } from "../text/editable.js";
import { roomActions } from "./actions.js";
import { Composer } from "./composer.js";
import { detailDrawer } from "./detail.js";
import { Outline } from "./outline.js";
import { Room } from "./room.js";
import { drawSurroundings } from "./surroundings.js";

/** @type {Record<string, string>} */
const KEYS = {
  ...{
    j: "down",
    ArrowDown: "down",
    k: "up",
    ArrowUp: "up",
    n: "next",
    w: "whole",
    v: "view",
    t: "terms",
    "?": "keys",
  },
  ...{ p: "propose", a: "addWords", b: "back", o: "object", u: "retract", i: "identical", s: "sign" },
  ...{ c: "comment", r: "reply", x: "resolve" },
};
/** @type {Record<string, string>} */
const WITH_SHIFT = { down: "extendDown", up: "extendUp" };

const data = JSON.parse(byId("page-data").textContent ?? "");
const room = new Room(data, data.state);
const { sheet: desk } = openSheet(data.owner, { scope: `${data.api}desk/`, title: data.title }, data.desk);
const outline = new Outline(room);
const composer = new Composer(room, desk);
const drawDetail = detailDrawer(room, outline);
const { looking, talking, deciding } = roomActions(room, outline, composer);

function draw() {
  composer.position = outline.position;
  drawSurroundings(room, desk);
  drawDetail();
  composer.show();
}

/** Keys that come while an action is on its way wait for it, since it may move the selection. */
let turn = Promise.resolve();
let waiting = 0;

/** @param {string} name */
function perform(name, argument = "") {
  const run = () => {
    const allowed = { ...looking, ...(room.mayTalk ? talking : {}), ...(room.mayDecide ? deciding : {}) };
    return allowed[name]?.(argument);
  };
  /** @param {string | void} refusal */
  const tell = (refusal) => setText(byId("remark"), refusal ?? "");
  const outcome = waiting ? turn.then(run) : run();
  if (!(outcome instanceof Promise)) return tell(outcome);
  waiting++;
  turn = outcome.then(tell).finally(() => waiting--);
}

document.addEventListener("click", (event) => {
  const pressed = /** @type {HTMLElement} */ (event.target).closest("button[data-action]");
  // The second click of a double click would land on whatever the first has brought up.
  if (pressed instanceof HTMLElement && event.detail < 2)
    perform(pressed.dataset.action ?? "", pressed.dataset.argument);
});
// These act on selected words, which a press would deselect.
byId("starters").addEventListener("mousedown", (event) => event.preventDefault());
byId("new-term").addEventListener("submit", (event) => (event.preventDefault(), perform("addTerm")));

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const [key, hasControl] = [latinKey(event), event.ctrlKey || event.metaKey];
  // Stray typing can open the dialog, so signing takes keys that no text has.
  if (key === "Enter" && hasControl && target.closest("#signing[open]"))
    return (event.preventDefault(), perform("confirmSign"));
  if (isComposing(event) || event.altKey || target.closest("dialog[open], select")) return;
  const digit = digitOf(event);
  if (target instanceof HTMLTextAreaElement) {
    if (key === "Enter" && hasControl) perform("send");
    else if (key === "Escape") byId("detail").focus();
    else return;
  } else if (hasControl) {
    if (key !== "a") return;
    perform("all");
  } else if (digit && !event.repeat) perform("take", `${Number(digit) - 1}`);
  else if (KEYS[key] && !(event.repeat && KEYS[key] in deciding))
    perform((event.shiftKey && WITH_SHIFT[KEYS[key]]) || KEYS[key]);
  else return;
  event.preventDefault();
});

let { stage } = room.state;
room.addEventListener("change", () => {
  const isTyping = document.activeElement instanceof HTMLTextAreaElement;
  const hasMovedOn = stage !== room.state.stage && (stage === "drafting" || stage === "discussion");
  ({ stage } = room.state);
  if (hasMovedOn && !isTyping) outline.begin();
  else outline.draw();
  draw();
});
room.addEventListener("trouble", draw);
outline.addEventListener("select", () => (setText(byId("remark"), ""), draw()));
desk.showOn({
  labelOf: (field) => `Unsent text on segment ${field.split("/")[1]}`,
  show: () => (drawSurroundings(room, desk), composer.show()),
  showClosed() {},
});
outline.begin();
