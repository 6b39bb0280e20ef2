/** The page on which a creator translates a document alone. */

import { byId, counted, make, setText } from "../dom.js";
import { request } from "../http.js";
import { openSheet } from "../saving/open.js";
import { differingFields } from "../saving/sheet.js";
import { editable, isComposing, limitLength, showIn, typedText } from "../text/editable.js";
import { draftKey, positionIn } from "./field-keys.js";

/**
 * @import {SheetState} from "../saving/outbox.js"
 * @import {PageData} from "./round-text.js"
 */

/** @type {PageData & {next: string, sources: string[], state: SheetState}} */
const data = JSON.parse(byId("page-data").textContent ?? "");
const names = { sheetUrl: `${data.api}draft/`, title: data.title };
const { sheet, flush } = openSheet(data.owner, names, data.state);
const remark = byId("remark");

/** @type {Map<string, ReturnType<typeof editable>>} By field. */
const boxes = new Map();

/**
 * @param {number} position
 * @param {string} source
 */
function addRow(position, source) {
  const field = draftKey(position);
  const ariaLabel = `Segment ${position}, your translation`;
  const parts = editable({ name: field, ariaLabel }, data.target);
  limitLength(parts.area, data.characters, (reason) => setText(remark, reason));
  parts.area.addEventListener("input", () => sheet.set(field, typedText(parts.area) || null));
  boxes.set(field, parts);
  const number = make("span", { className: "position" }, `${position}`);
  const sourceText = make("div", { className: "text", ...data.source }, source);
  byId("rows").append(make("div", { className: "draft-row" }, number, sourceText, parts.box));
}

data.sources.forEach((source, index) => addRow(index + 1, source));
const areas = [...boxes.values()].map(({ area }) => area);
const untranslated = () => areas.filter((area) => !area.value.trim());

/** @param {string} field */
function show(field) {
  const parts = boxes.get(field);
  if (!parts) return;
  parts.copy.textContent = String(sheet.get(field) ?? "");
  showIn(parts.area, parts.copy.textContent);
  setText(remark, "");
  const translated = areas.length - untranslated().length;
  setText(byId("progress"), `${translated} of ${counted(areas.length, "segment")}`);
}

/** @param {HTMLTextAreaElement | undefined} area */
function goTo(area) {
  area?.focus({ preventScroll: true });
  area?.closest(".draft-row")?.scrollIntoView({ block: "nearest" });
}

async function handIn() {
  const missing = untranslated();
  if (missing.length) {
    goTo(missing[0]);
    return setText(remark, `${counted(missing.length, "segment is", "segments are")} not translated yet.`);
  }
  if (sheet.closed || !confirm("Hand your draft in? It cannot be changed afterwards.")) return;
  const shown = sheet.entered();
  const isSaved = await flush();
  if (isSaved) await sheet.outbox?.refresh(names.sheetUrl);
  if (differingFields(shown, sheet.entered()).length) {
    return setText(
      remark,
      "Not handed in: the draft was changed in another tab or on another device. Read it first.",
    );
  }
  const { status, data: answer } = isSaved
    ? await request(`${data.api}hand-in/`, {})
    : { status: 0, data: {} };
  if (status === 200) {
    sheet.stopCounting();
    return location.assign(data.next);
  }
  // The answer may have been lost on its way back.
  await sheet.outbox?.refresh(names.sheetUrl);
  const advice = "Your work is kept; try again once this page says “Saved”.";
  const outcome = isSaved && !status ? "No answer came from the server." : "Not handed in yet.";
  setText(remark, sheet.closed ? "" : (answer.detail ?? `${outcome} ${advice}`));
}

byId("hand-in").addEventListener("click", handIn);
byId("rows").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
  event.preventDefault();
  const index = areas.findIndex((area) => area === event.target);
  if (event.ctrlKey || event.metaKey) handIn();
  else goTo(areas[index + 1]);
});

for (const field of boxes.keys()) show(field);
sheet.showOn({
  labelOf: (field) => `Segment ${positionIn(field)}`,
  show,
  showClosed() {
    for (const area of areas) area.readOnly = Boolean(sheet.closed);
  },
});
goTo(untranslated()[0] ?? areas[0]);
