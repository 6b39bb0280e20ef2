/** The whole document on the left: a list of passages, or prose beside the source. It holds the selection. */

import { byId, counted, make, setText, targetOf } from "../dom.js";
import { changes } from "../text/diff.js";
import { separatorAfter, trackedChanges } from "../text/marks.js";
import { chip, command } from "./controls.js";
import { numbers, overlap } from "./joins.js";
import { openThreads } from "./passage.js";
import { redraw } from "./redraw.js";
import { WHOLE_DOCUMENT } from "./round-text.js";

/**
 * @import {Extent} from "./joins.js"
 * @import {Note, UnsentNotes} from "./notes.js"
 * @import {Passage} from "./passage.js"
 * @import {RoundText, Thread} from "./round-text.js"
 */

const SEGMENTS_PER_PARAGRAPH = 4;
const TASKS = { propose: "Propose", respond: "Answer", objection: "Objection" };
const DOCUMENT = { position: WHOLE_DOCUMENT, last: WHOLE_DOCUMENT };

/**
 * A paragraph ends after every few segments of the document, and where one is left out.
 * @param {Passage[]} passages
 */
function groupIntoParagraphs(passages) {
  /** @type {Passage[][]} */
  const paragraphs = [];
  for (const passage of passages) {
    const paragraph = paragraphs.at(-1);
    const follows = paragraph?.at(-1)?.last === passage.position - 1;
    const startsParagraph = (passage.position - 1) % SEGMENTS_PER_PARAGRAPH === 0;
    if (paragraph && follows && !startsParagraph) paragraph.push(passage);
    else paragraphs.push([passage]);
  }
  return paragraphs;
}

/** Fires "select", then "picked" if that was by a click, or "moved-on" if the page went on by itself. */
export class Outline extends EventTarget {
  position = 1;
  /** The other end of a run. */
  anchor = 1;
  isProse = false;
  /** @type {Passage[]} */
  shown = [];
  #element = byId("outline");
  #filter = byId("filter", HTMLSelectElement);
  /** @type {Note[]} As of the last drawing. */
  #unsent = [];

  /**
   * @param {RoundText} roundText
   * @param {UnsentNotes} notes
   */
  constructor(roundText, notes) {
    super();
    this.roundText = roundText;
    this.notes = notes;
    this.#filter.addEventListener("change", () => this.#refilter());
    this.#element.addEventListener("click", (event) => {
      const item = targetOf(event).closest("[data-position]");
      if (!(item instanceof HTMLElement)) return;
      // A click with Shift also selects the words in between, which would hold up the keys.
      if (event.shiftKey) getSelection()?.removeAllRanges();
      this.select(Number(item.dataset.position), { extend: event.shiftKey });
      this.dispatchEvent(new Event("picked"));
    });
  }

  /** @param {Extent} extent */
  #hasUnsent(extent) {
    return this.#unsent.some((note) => overlap(note.purpose, extent));
  }

  /** @param {Thread[]} threads */
  #awaitMe(threads) {
    return threads.some((thread) => this.roundText.awaitsMe(thread));
  }

  /** @param {Passage} passage */
  #waitsForMe(passage) {
    return Boolean(passage.task) || this.#awaitMe(passage.threads) || this.#hasUnsent(passage);
  }

  get #documentWaits() {
    return this.#awaitMe(this.roundText.state.threads) || this.#hasUnsent(DOCUMENT);
  }

  /** Chooses the view that the stage calls for. */
  begin() {
    const { roundText } = this;
    this.isProse = roundText.state.version > 0;
    this.#filter.value = roundText.mayDecide ? "changed" : "all";
    this.draw();
    const begun = this.#unsent.at(0)?.purpose;
    const first = begun ?? this.shown.find((passage) => this.#waitsForMe(passage)) ?? this.shown[0];
    this.select(first.position);
  }

  switchView() {
    this.isProse = !this.isProse;
    this.draw();
    this.select(this.position);
  }

  showAll() {
    this.#filter.value = "all";
    this.draw();
    this.select(this.position);
  }

  #refilter() {
    this.draw();
    const fallback = this.#showsDocument ? WHOLE_DOCUMENT : this.position;
    this.select(this.shown[0]?.position ?? fallback);
  }

  #filtered() {
    const { passages } = this.roundText;
    const differenceOf = (/** @type {Passage} */ passage) => Number(passage.segments[0].difference);
    switch (this.#filter.value) {
      case "waiting":
        return passages.filter((passage) => this.#waitsForMe(passage));
      case "open":
        return passages.filter(
          (passage) =>
            !passage.isAgreed || passage.openProposals.length || openThreads(passage.threads).length,
        );
      case "changed":
        return passages.filter((passage) => passage.hasChangedSinceSigning || this.#waitsForMe(passage));
      case "terms":
        return passages.filter((passage) => passage.departsFrom.length);
      case "different":
        return passages.toSorted((first, second) => differenceOf(second) - differenceOf(first));
      default:
        return passages;
    }
  }

  /** Whether the filter picks the document itself, as it picks passages. */
  get #showsDocument() {
    if (this.#filter.value === "open") return openThreads(this.roundText.state.threads).length > 0;
    return ["waiting", "changed"].includes(this.#filter.value) && this.#documentWaits;
  }

  /**
   * @param {Thread[]} threads
   * @param {Extent} extent
   */
  #talkChips(threads, extent) {
    const open = openThreads(threads);
    const chips = [];
    if (open.length) chips.push(chip(counted(open.length, "thread"), this.#awaitMe(open) ? "warning" : ""));
    if (this.#hasUnsent(extent)) chips.push(chip("Unsent", "warning"));
    return chips;
  }

  /** @param {Passage} passage */
  #chips(passage) {
    const chips = [];
    if (passage.task) chips.push(chip(TASKS[passage.task], "warning"));
    else if (passage.openProposals.length) {
      chips.push(chip(counted(passage.openProposals.length, "proposal")));
    }
    chips.push(...this.#talkChips(passage.threads, passage));
    if (passage.departsFrom.length) chips.push(chip("Term", "error"));
    return chips;
  }

  /**
   * @param {HTMLElement} element
   * @param {Extent} extent
   */
  #standingFor(element, { position, last }) {
    Object.assign(element.dataset, { position, last });
    return element;
  }

  /** @param {Passage} passage */
  #inList(passage) {
    const difference = make("progress", {
      value: passage.segments[0].difference ?? 0,
      ariaLabel: "How much the drafts differ",
    });
    const agreed = passage.isAgreed ? chip("Agreed", "success") : "";
    const position = make("span", { className: "position" }, numbers(passage));
    const chips = make("div", { className: "chips" }, position, difference, agreed, ...this.#chips(passage));
    const source = make(
      "div",
      { className: "clipped", ...this.roundText.page.source },
      passage.source.slice(0, 120),
    );
    return this.#standingFor(make("div", { className: "item" }, chips, source), passage);
  }

  /** @param {Passage} passage */
  #inProse(passage) {
    const text = passage.isAgreed ? passage.text : "[not agreed yet]";
    const content = passage.hasChangedSinceSigning
      ? trackedChanges(changes(passage.asLastSigned, text), Infinity)
      : [text];
    return this.#standingFor(
      make("span", { className: "sentence" }, ...content, ...this.#chips(passage)),
      passage,
    );
  }

  /** @param {Passage[]} passages */
  #paragraph(passages) {
    const { source, target } = this.roundText.page;
    const sources = make("p", { className: "text quiet source-text", ...source });
    const texts = make("p", { className: "text", ...target });
    for (const passage of passages) {
      const sentence = this.#standingFor(make("span", { className: "sentence" }, passage.source), passage);
      sources.append(sentence, separatorAfter(passage.source, source.lang));
      texts.append(this.#inProse(passage), separatorAfter(passage.text, target.lang));
    }
    const paragraph = make("div", { className: "paragraph" }, sources, texts);
    paragraph.dataset.from = `${passages[0].position}`;
    return paragraph;
  }

  #items() {
    const items = this.isProse
      ? groupIntoParagraphs(this.shown).map((passages) => this.#paragraph(passages))
      : this.shown.map((passage) => this.#inList(passage));
    if (this.#showsDocument) {
      const chips = this.#talkChips(this.roundText.state.threads, DOCUMENT);
      const item = make("div", { className: "item chips" }, "The whole document", ...chips);
      items.unshift(this.#standingFor(item, DOCUMENT));
    }
    if (items.length) return items;
    const showAll = command("Show all", "showAll");
    return [make("p", { className: "quiet item" }, "There is nothing of that kind. ", showAll)];
  }

  draw() {
    const { roundText } = this;
    // Once one has signed, nothing has changed since, and the whole text is shown again.
    const hasChanged = roundText.wholeText.hasChangedSinceSigning;
    byId("changed-filter", HTMLOptionElement).disabled = !hasChanged;
    if (!hasChanged && this.#filter.value === "changed") this.#filter.value = "all";
    this.#unsent = roundText.mayComment ? this.notes.all() : [];
    this.shown = this.#filtered();
    byId("room").dataset.view = this.isProse ? "prose" : "list";
    setText(byId("switch-view"), this.isProse ? "As a list" : "As prose");
    const holder = make("div", {}, ...this.#items());
    this.#markSelected(holder);
    redraw(this.#element, [...holder.children]);
    redraw(byId("document-threads"), [
      "On the whole document",
      ...this.#talkChips(roundText.state.threads, DOCUMENT),
    ]);
  }

  /**
   * @param {number} position
   * @returns {number} -1 if the segment is not shown.
   */
  #indexOf(position) {
    return this.shown.findIndex((passage) => overlap(passage, { position, last: position }));
  }

  /** @returns {Passage | undefined} None while the whole document is selected. */
  get passage() {
    const { position } = this;
    return this.roundText.passages.find((passage) => overlap(passage, { position, last: position }));
  }

  /** The selected passages, in the order shown. */
  get run() {
    const ends = [this.#indexOf(this.anchor), this.#indexOf(this.position)];
    if (ends.includes(-1)) return this.passage ? [this.passage] : [];
    return this.shown.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  /** @returns {Extent} From the first selected segment to the last, with any that the filter hides. */
  get extent() {
    const { run } = this;
    if (!run.length) return DOCUMENT;
    const position = Math.min(...run.map((passage) => passage.position));
    return { position, last: Math.max(...run.map((passage) => passage.last)) };
  }

  #markSelected(root = this.#element) {
    const selected = new Set([this.position, ...this.run.map((passage) => passage.position)]);
    for (const item of root.querySelectorAll("[data-position]")) {
      item.classList.toggle("selected", selected.has(Number(item.getAttribute("data-position"))));
    }
  }

  /** @param {number} position */
  select(position, { extend = false } = {}) {
    this.position = position;
    if (!extend) this.anchor = position;
    this.#markSelected();
    const items = this.#element.querySelectorAll(`[data-position="${this.passage?.position ?? position}"]`);
    // Prose has the source and then the translation, which wins if only one fits.
    for (const item of items) item.scrollIntoView({ block: "nearest" });
    this.dispatchEvent(new Event("select"));
  }

  /** @param {Extent} extent */
  selectExtent({ position, last }) {
    this.anchor = position;
    this.select(last, { extend: true });
  }

  /** @param {number} step */
  move(step, { extend = false } = {}) {
    const index = this.#indexOf(this.position);
    let next = this.shown[index + step];
    if (index < 0) next = this.shown.find((passage) => passage.position > this.position) ?? this.shown[0];
    if (next) this.select(next.position, { extend });
  }

  selectAll() {
    const position = this.shown[0]?.position ?? this.position;
    this.selectExtent({ position, last: this.shown.at(-1)?.position ?? position });
  }

  /** Goes on from the selection in the order shown, then through the rest. Returns whether anything waits. */
  nextWaiting() {
    const from = this.#indexOf(this.position) + 1;
    const order = [...this.shown.slice(from), ...this.shown, ...this.roundText.passages];
    const next = order.find((passage) => this.#waitsForMe(passage) && passage !== this.passage);
    if (next) this.select(next.position);
    else if (this.#documentWaits) this.select(WHOLE_DOCUMENT);
    return Boolean(next) || this.#documentWaits;
  }

  /** As `nextWaiting`, but unasked. */
  moveOn() {
    if (this.nextWaiting()) this.dispatchEvent(new Event("moved-on"));
  }
}
