/** The page on which a creator translates a document alone. */

import { button, byId, counted, make, setText } from "../dom.js";
import { request } from "../http.js";
import { openSheet } from "../saving/open.js";
import { differingFields } from "../saving/sheet.js";
import { editable, isComposing, limitLength, showIn, typedText } from "../text/editable.js";
import { draftKey, IS_JOINED, joinKey, positionIn } from "./field-keys.js";
import { asProse, JOINED, segmentsInWords, widened } from "./joins.js";
import { redraw } from "./redraw.js";
import { RoundText } from "./round-text.js";
import { keepTermsCurrent, termChips } from "./terms.js";

/**
 * @import {SheetState} from "../saving/outbox.js"
 * @import {PageData, Segment, State} from "./round-text.js"
 */

const MOST_NOTICES = 3;

/** @type {PageData & {state: State, draft: SheetState}} */
const data = JSON.parse(byId("page-data").textContent ?? "");
const roundText = new RoundText(data, data.state);
const names = { sheetUrl: `${data.api}draft/`, title: data.title };
const { sheet, flush } = openSheet(data.owner, names, data.draft);
const remark = byId("remark");

/** @param {number} position */
const wordingAt = (position) => String(sheet.get(draftKey(position)) ?? "");

/**
 * A segment that has words of its own is not joined, whatever another tab has said.
 * @param {number} position
 */
const isJoined = (position) => Boolean(sheet.get(joinKey(position))) && !wordingAt(position).trim();

/** @param {Segment} segment */
function addRow({ position }) {
  const field = draftKey(position);
  const parts = editable({ name: field, ariaLabel: `Segment ${position}, your translation` }, data.target);
  limitLength(parts.area, data.characters, (reason) => setText(remark, reason));
  parts.area.addEventListener("input", () => sheet.set(field, typedText(parts.area) || null));
  const source = make("div", { className: "text", ...data.source });
  const terms = make("p", { className: "chips" });
  const joinButton = button(
    `Join to segment ${position - 1}`,
    () => join(position),
    "small plain when-open join",
  );
  joinButton.hidden = position === 1;
  const joinedNote = make(
    "p",
    { className: "actions quiet joined-note" },
    `Translated with segment ${position - 1}, as one.`,
    button("Separate", () => separate(position), "small when-open"),
  );
  const element = make(
    "div",
    { className: "draft-row" },
    make("span", { className: "position" }, `${position}`),
    make("div", { className: "draft-source" }, source, terms),
    make("div", { className: "draft-target" }, parts.box, joinButton, joinedNote),
  );
  byId("rows").append(element);
  return { position, element, source, terms, ...parts };
}

const rows = data.state.segments.map(addRow);
const untranslated = () => rows.filter(({ position }) => !wordingAt(position).trim() && !isJoined(position));

/**
 * The segments that are translated as one with this.
 * @param {number} position
 */
function extentAround(position) {
  const wordings = rows.map((row) => (isJoined(row.position) ? JOINED : null));
  return widened({ position, last: position }, wordings);
}

/**
 * Any words that the segment has go to the end of the one before.
 * @param {number} position
 */
function join(position) {
  const first = extentAround(position - 1).position;
  const wording = asProse([wordingAt(first).trimEnd(), wordingAt(position).trim()]);
  if ([...wording].length > data.characters) return setText(remark, "Together they would be too long.");
  sheet.set(draftKey(first), wording || null);
  sheet.set(draftKey(position), null);
  sheet.set(joinKey(position), IS_JOINED);
  return goTo(rows[first - 1]);
}

/** @param {number} position */
function separate(position) {
  sheet.set(joinKey(position), null);
  goTo(rows[position - 1]);
}

/** @param {string} field */
function show(field) {
  const row = rows[positionIn(field) - 1];
  if (!row) return;
  row.copy.textContent = wordingAt(row.position);
  showIn(row.area, row.copy.textContent);
  row.element.classList.toggle("joined", isJoined(row.position));
  setText(remark, "");
  setText(byId("progress"), `${rows.length - untranslated().length} of ${counted(rows.length, "segment")}`);
}

function showRound() {
  const { segments, notices, stage, halted, me } = roundText.state;
  segments.forEach((segment, index) => {
    setText(rows[index].source, segment.source);
    redraw(rows[index].terms, termChips(roundText, segment.terms));
  });
  const latest = notices.slice(0, MOST_NOTICES).map((notice) => make("p", {}, notice.text));
  redraw(byId("round-notices"), latest);
  const isSealed = stage === "drafting";
  byId("take-back").hidden =
    !isSealed || Boolean(halted) || me.part !== "creator" || me.draft !== "handed-in";
  byId("to-discussion").hidden = isSealed;
}

/** @param {{area: HTMLTextAreaElement, element: HTMLElement} | undefined} row */
function goTo(row) {
  row?.area.focus({ preventScroll: true });
  row?.element.scrollIntoView({ block: "nearest" });
}

/**
 * An empty box is a join only if its writer says so, since it may just as well have been overlooked.
 * @param {number} position
 */
function askAboutEmpty(position) {
  const extent = { position: extentAround(position - 1).position, last: position };
  setText(byId("empty-title"), `Segment ${position} is empty`);
  setText(byId("empty-source"), roundText.passageAt(extent).source);
  setText(byId("empty-wording"), wordingAt(extent.position));
  setText(byId("empty-join"), `Join: this text translates ${segmentsInWords(extent)}`);
  byId("empty-join").onclick = () => {
    byId("empty", HTMLDialogElement).close();
    join(position);
    handIn();
  };
  byId("empty", HTMLDialogElement).showModal();
}

async function send() {
  const shown = sheet.entered();
  const isSaved = await flush();
  if (isSaved) await sheet.outbox?.refresh(names.sheetUrl);
  if (differingFields(shown, sheet.entered()).length) {
    return "Not handed in: the draft was changed in another tab or on another device. Read it first.";
  }
  const { status, data: answer } = isSaved
    ? await request(`${data.api}hand-in/`, {})
    : { status: 0, data: {} };
  if (status === 200) {
    sheet.stopCounting();
    location.assign(data.textPage);
    return "";
  }
  // The answer may have been lost on its way back.
  await sheet.outbox?.refresh(names.sheetUrl);
  const advice = "Your work is kept; try again once this page says “Saved”.";
  const outcome = isSaved && !status ? "No answer came from the server." : "Not handed in yet.";
  return sheet.closed ? "" : (answer.detail ?? `${outcome} ${advice}`);
}

function handInQuestion() {
  const { panel, me } = roundText.state;
  const isLast = !panel.some((seat) => seat.owes_draft && seat.id !== me.id);
  return isLast
    ? "Hand your draft in? It is the last one, so all drafts open at once and you cannot take it back."
    : "Hand your draft in? You can take it back until the last draft is in.";
}

async function handIn() {
  const handInButton = byId("hand-in", HTMLButtonElement);
  if (sheet.closed || handInButton.disabled) return;
  const missing = untranslated();
  if (missing.length) {
    goTo(missing[0]);
    setText(remark, `${counted(missing.length, "segment is", "segments are")} not translated yet.`);
    if (missing[0].position > 1) askAboutEmpty(missing[0].position);
    return;
  }
  handInButton.disabled = true;
  setText(handInButton, "Handing in…");
  // Whether the draft can be taken back depends on what the others have just done.
  await roundText.refresh();
  if (confirm(handInQuestion())) setText(remark, await send());
  handInButton.disabled = false;
  setText(handInButton, "Hand in");
}

async function takeBack() {
  const refusal = await roundText.act("take-draft-back", {}, "your request");
  await sheet.outbox?.refresh(names.sheetUrl);
  setText(remark, refusal);
}

byId("hand-in").addEventListener("click", handIn);
byId("take-back").addEventListener("click", takeBack);
byId("rows").addEventListener("keydown", (event) => {
  const index = rows.findIndex(({ area }) => area === event.target);
  if (index < 0 || event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
  event.preventDefault();
  if (event.ctrlKey || event.metaKey) handIn();
  else goTo(rows.slice(index + 1).find(({ position }) => !isJoined(position)));
});
roundText.addEventListener("change", showRound);
keepTermsCurrent(roundText);

showRound();
for (const { position } of rows) show(draftKey(position));
sheet.showOn({
  labelOf: (field) => `Segment ${positionIn(field)}`,
  show,
  showClosed() {
    for (const { area } of rows) area.readOnly = Boolean(sheet.closed);
  },
});
goTo(untranslated()[0] ?? rows[0]);
