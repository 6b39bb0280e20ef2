/** The page on which a creator translates a document alone. */

import { byId, counted, make, setText } from "../dom.js";
import { request } from "../http.js";
import { openSheet } from "../saving/open.js";
import { editable, isComposing, showIn, typedText } from "../text/editable.js";

/** @type {import("./room.js").PageData & {next: string, sources: string[], state: import("../saving/outbox.js").SheetState}} */
const data = JSON.parse(byId("page-data").textContent ?? "");
const { sheet, flush } = openSheet(data.owner, { scope: `${data.api}draft/`, title: data.title }, data.state);
const remark = byId("remark");

const boxes = new Map(
  data.sources.map((source, index) => {
    const field = `text/${index + 1}`;
    const parts = editable(
      { name: field, ariaLabel: `Segment ${index + 1}, your translation`, maxLength: data.characters },
      data.target,
    );
    parts.area.addEventListener("input", () => sheet.set(field, typedText(parts.area) || null));
    const text = make("div", { className: "text", ...data.source }, source);
    byId("rows").append(
      make(
        "div",
        { className: "draft-row" },
        make("span", { className: "position" }, `${index + 1}`),
        text,
        parts.box,
      ),
    );
    return [field, parts];
  }),
);
const areas = [...boxes.values()].map(({ area }) => area);
const untranslated = () => areas.filter((area) => !area.value.trim());

/** @param {string} field */
function show(field) {
  const parts = boxes.get(field);
  if (!parts) return;
  parts.copy.textContent = String(sheet.get(field) ?? "");
  showIn(parts.area, parts.copy.textContent);
  setText(remark, "");
  setText(byId("progress"), `${areas.length - untranslated().length} of ${counted(areas.length, "segment")}`);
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
  const { status, data: answer } = (await flush())
    ? await request(`${data.api}hand-in/`, {})
    : { status: 0, data: {} };
  if (status === 200) return location.assign(data.next);
  setText(
    remark,
    answer.detail ?? "Not handed in yet. Your work is kept; try again once this page says “Saved”.",
  );
  sheet.outbox?.refresh(sheet.names.scope);
}

byId("hand-in").addEventListener("click", handIn);
byId("rows").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
  event.preventDefault();
  if (event.ctrlKey || event.metaKey) handIn();
  else goTo(areas[areas.indexOf(/** @type {HTMLTextAreaElement} */ (event.target)) + 1]);
});

for (const field of boxes.keys()) show(field);
sheet.showOn({
  labelOf: (field) => `Segment ${field.split("/")[1]}`,
  show,
  showClosed() {
    for (const area of areas) area.readOnly = Boolean(sheet.closed);
  },
});
goTo(untranslated()[0] ?? areas[0]);
