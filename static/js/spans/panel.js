/** The panel beside the open mark. One press in it gives both the category and the severity. */

import { abbreviations } from "../grid/abbreviations.js";
import { byId, make, setText } from "../dom.js";
import { limitLength, showIn, typedText } from "../text/editable.js";
import { severityClass } from "./marks-view.js";
import { capitalised, hasCategories, placeInWords, severitiesOf } from "./spans.js";

/**
 * @import {Act} from "../grid/events.js"
 * @import {GridView} from "../grid/view.js"
 * @import {OpenMark} from "./keys.js"
 * @import {MarkCommand} from "./marker.js"
 * @import {SpanRules} from "./spans.js"
 */

const GAP = 6;
// Pixels that a hand should have to travel from a mark to its panel, at most.
const NEAR = 130;

export class MarkPanel {
  element = byId("mark-panel");
  #search = byId("mark-search", HTMLInputElement);
  #note = byId("mark-note", HTMLTextAreaElement);
  /** @type {Map<string, HTMLElement>} */
  #severityButtons = new Map();
  /** @type {Map<string, HTMLElement>} */
  #categoryRows = new Map();
  /** @type {OpenMark | null} */
  #open = null;

  /**
   * @param {GridView} view
   * @param {SpanRules} rules
   * @param {Act} act
   */
  constructor(view, rules, act) {
    this.view = view;
    this.rules = rules;
    /** @param {MarkCommand} command */
    this.send = (command) => act({ action: "mark", command });
    this.#buildSeverities();
    this.#buildCategories();
    this.#buildTools();
    this.#search.hidden = !hasCategories(rules);
    this.element.classList.toggle("with-categories", hasCategories(rules));
    this.#listen();
  }

  /** What takes the keys while a mark is open. */
  get focusTarget() {
    if (this.#open?.isInNote) return this.#note;
    return hasCategories(this.rules) ? this.#search : this.element;
  }

  #listen() {
    this.#search.addEventListener("input", () => this.send({ kind: "search", text: this.#search.value }));
    // A phone's own keyboard would cover the categories, so it comes only when it is asked for.
    this.#search.addEventListener("pointerdown", () => {
      this.#search.inputMode = "text";
    });
    this.#search.addEventListener("focus", () => this.#open?.isInNote && this.send({ kind: "leaveNote" }));
    this.#note.addEventListener("focus", () => this.#open?.isInNote || this.send({ kind: "openNote" }));
    this.#note.addEventListener("input", () => this.send({ kind: "note", text: typedText(this.#note) }));
    limitLength(this.#note, this.rules.longest_note, (reason) => this.view.onRefusedText(reason));
    this.element.addEventListener("mousedown", (event) => {
      if (event.target !== this.#search && event.target !== this.#note) event.preventDefault();
    });
    this.view.element.addEventListener("scroll", () => this.place(), { passive: true, capture: true });
  }

  /**
   * @param {string} label
   * @param {MarkCommand} command
   * @param {string} [title]
   */
  #button(label, command, title) {
    const onclick = () => this.send(command);
    const element = make("button", { type: "button", className: "small", tabIndex: -1, onclick }, label);
    if (title) element.title = title;
    return element;
  }

  #buildSeverities() {
    severitiesOf(this.rules).forEach((severity, rank) => {
      const element = this.#button(capitalised(severity), { kind: "grade", severity });
      element.className = `severity ${severityClass(severity, this.rules)}`;
      element.prepend(make("kbd", { className: "with-keys" }, `${rank + 1}`));
      this.#severityButtons.set(severity, element);
    });
    byId("mark-severities").append(...this.#severityButtons.values());
  }

  #buildCategories() {
    const severities = severitiesOf(this.rules);
    const shortNames = abbreviations(severities.map(capitalised));
    /** @type {Map<string, HTMLElement>} */
    const groups = new Map();
    for (const category of Object.keys(this.rules.categories)) {
      const [top, ...below] = category.split("/");
      const name = this.#button(below.join(" / ") || top, { kind: "grade", category }, category);
      name.className = "plain category-name";
      const grades = severities.map((severity, rank) => {
        const element = this.#button(shortNames[rank], { kind: "grade", category, severity });
        element.ariaLabel = `${capitalised(severity)}: ${category}`;
        element.className = `severity ${severityClass(severity, this.rules)}`;
        return element;
      });
      const row = make("div", { className: below.length ? "category" : "category top" }, name, ...grades);
      this.#categoryRows.set(category, row);
      const heading = below.length ? make("p", { dir: "auto" }, top) : "";
      const group = groups.get(top) ?? make("div", { className: "category-group" }, heading);
      group.append(row);
      groups.set(top, group);
    }
    byId("mark-categories").append(...groups.values());
  }

  #buildTools() {
    /** @type {(label: string, edge: "start" | "end", step: number, title: string) => HTMLElement} */
    const resizer = (label, edge, step, title) =>
      Object.assign(this.#button(label, { kind: "resize", edge, step }, title), { ariaLabel: title });
    this.byLetter = this.#button("By letter", { kind: "toggleLetters" }, "Resize by letters (F2)");
    byId("mark-edges").append(
      "Start",
      resizer("+", "start", -1, "Start earlier"),
      resizer("−", "start", 1, "Start later"),
      "End",
      resizer("−", "end", -1, "End earlier"),
      resizer("+", "end", 1, "End later"),
      this.byLetter,
      this.#button("All", { kind: "wholeText" }, "Mark the whole text (Ctrl+A)"),
    );
    byId("mark-endings").append(
      this.#button("Remove", { kind: "remove" }, "Remove this mark (Delete)"),
      this.#button("Close", { kind: "close" }, "Close (Esc)"),
    );
  }

  /** @param {OpenMark | null} open */
  draw(open) {
    if (!open && !this.#open) return;
    if (open !== this.#open) this.#search.inputMode = "none";
    this.#open = open;
    this.element.hidden = !open;
    document.body.classList.toggle("is-marking", open !== null);
    if (!open) return;
    const { span } = open;
    const { columns } = this.view.model.data;
    const whose = columns.length > 1 ? `${columns[open.cell.ratedText.column]}: ` : "";
    setText(byId("mark-title"), whose + placeInWords(span));
    for (const [severity, element] of this.#severityButtons) {
      element.ariaPressed = `${severity === span.severity}`;
    }
    if (this.#search.value !== open.query) this.#search.value = open.query;
    showIn(this.#note, span.note);
    byId("mark-edges").hidden = span.start === null;
    if (this.byLetter) this.byLetter.ariaPressed = `${open.byLetter}`;
    this.#drawCategories(open);
  }

  /** @param {OpenMark} open */
  #drawCategories({ categories, category, query }) {
    const fitting = new Set(categories);
    for (const [name, row] of this.#categoryRows) {
      row.hidden = !fitting.has(name);
      row.classList.toggle("chosen", name === category);
    }
    for (const group of byId("mark-categories").querySelectorAll("div.category-group")) {
      group.toggleAttribute("hidden", !group.querySelector(".category:not([hidden])"));
    }
    setText(byId("mark-category"), category ?? `No category fits “${query}”.`);
    this.#categoryRows.get(category)?.scrollIntoView({ block: "nearest" });
  }

  /** A long text scrolls by itself, and on a phone the panel takes its room from the text. */
  revealMark() {
    if (!this.#open) return;
    const row = this.view.rows[this.#open.cell.ratedText.row];
    const mark = row.querySelector("mark.open") ?? row.querySelector(".mark-line.open");
    mark?.scrollIntoView({ block: "nearest" });
  }

  /** Clear of the whole text if that is short or shows word tags, else of the marked words. On a phone the style sheet puts it at the foot. */
  place() {
    if (!this.#open) return;
    const { ratedText } = this.#open.cell;
    const row = this.view.rows[ratedText.row];
    const marked = [...row.querySelectorAll("mark.open")];
    const text = marked[0]?.parentElement ?? this.view.input(this.#open.cell);
    const whole = text.getBoundingClientRect();
    const first = marked[0]?.getBoundingClientRect() ?? whole;
    const last = marked.at(-1)?.getBoundingClientRect() ?? whole;
    const { width, height } = this.element.getBoundingClientRect();
    const clearOfText = [whole.bottom + GAP, whole.top - GAP - height];
    const clearOfMark = [last.bottom + GAP, first.top - GAP - height];
    const isFar = whole.bottom - last.bottom > NEAR && !text.querySelector(".word-tag");
    const tops = isFar ? clearOfMark : [...clearOfText, ...clearOfMark];
    const lowest = innerHeight - height - GAP;
    const top = tops.find((candidate) => candidate >= 0 && candidate <= lowest) ?? Math.max(0, lowest);
    const left = Math.max(GAP, Math.min(first.left - GAP, innerWidth - width - GAP));
    this.element.style.setProperty("--place", `${Math.round(left)}px ${Math.round(top)}px`);
  }
}
