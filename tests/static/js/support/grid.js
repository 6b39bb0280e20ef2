/** A grid without a page. */

import { Entry } from "../../../../static/js/grid/entry.js";
import { UndoHistory } from "../../../../static/js/grid/history.js";
import { inputOfKey } from "../../../../static/js/grid/keys.js";
import { GridModel } from "../../../../static/js/grid/model.js";
import { Sheet } from "../../../../static/js/saving/sheet.js";
import { inputOfMarkKey } from "../../../../static/js/spans/keys.js";

const CATEGORIES = [
  { key: "style", label: "Style" },
  { key: "overall", label: "Overall" },
];
const TEXTS = [
  ["One.", "Uno."],
  ["Two.", "Dos."],
];
const KEY_OF_CHARACTER = { "\n": "Enter", "\t": "Tab" };

/** @param {string} name As in "Enter", "Control+z", "5" or "P". */
function keyEvent(name) {
  const [, modifier, key] = /^(Control\+|Shift\+)?(.+)$/su.exec(KEY_OF_CHARACTER[name] ?? name);
  const isCapital = /^\p{Lu}$/u.test(key);
  return { key, code: "", ctrlKey: modifier === "Control+", shiftKey: modifier === "Shift+" || isCapital };
}

/** `texts` has a row for each segment, with a text for each translation. */
export function makeGrid({
  texts = TEXTS,
  categories = CATEGORIES,
  lowest = 0,
  highest = 6,
  values = {},
  spans = null,
  suggestions = [],
  sources = [],
} = {}) {
  const model = new GridModel({
    columns: texts[0].map((_, column) => "ABCDEF"[column]),
    rubric: { categories, lowest, highest, overall: "overall" },
    protocol: { has_document_scores: !spans, has_post_edits: true, landmarks: [], spans },
    source: { dir: "ltr" },
    target: { dir: "ltr" },
    segments: texts.map((row, index) => ({
      position: index + 1,
      source: sources[index] ?? "Eins, zwei.",
      texts: row,
      suggestions: suggestions[index] ?? [],
    })),
  });
  const sheet = new Sheet(null, { sheetUrl: "/sheet/", title: "doc" }, { closed: "", values });
  const history = new UndoHistory(sheet);
  const entry = new Entry(model, history);
  /** What the entry has asked of the page. */
  const requests = [];
  /** What the open text's box holds, with the caret at its end. */
  let box = "";

  function send(input) {
    const request = entry.send(input);
    if (request) requests.push(request);
    box = sheet.get(entry.openText) ?? model.ratedTextOf.get(entry.openText)?.text ?? "";
  }

  /** A key that the grid does not take goes into the open text, as in a browser. */
  function press(...names) {
    for (const name of names) {
      const event = keyEvent(name);
      const gridInput = entry.marker.open ? null : inputOfKey(event, entry.openText !== null);
      const input = inputOfMarkKey(event, entry) ?? gridInput;
      if (input) {
        send(input);
      } else if (entry.marker.open) {
        const { isInNote, span, query } = entry.marker.open;
        const command = isInNote
          ? { kind: "note", text: span.note + event.key }
          : { kind: "search", text: query + event.key };
        send({ action: "mark", command });
      } else if (entry.openText) {
        box += event.key === "Enter" ? "\n" : event.key;
        entry.writeText(entry.openText, box, event.key === " ");
      }
    }
  }

  /** In reading order, up to the last one that is filled in. */
  function scores() {
    const all = model.cells.map((cell) => sheet.get(cell.field));
    const lastFilled = all.findLastIndex((score) => score !== null);
    return all.slice(0, lastFilled + 1);
  }

  /** The refusal that the page would show, or empty. */
  function refusal() {
    return entry.typed?.refusal || (entry.message?.kind === "refusal" ? entry.message.text : "");
  }

  const type = (characters) => press(...characters);
  const click = (index) => send({ action: "goTo", cell: model.cells[index] });
  return { model, sheet, history, entry, requests, send, press, type, click, scores, refusal };
}
