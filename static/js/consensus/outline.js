/** The whole document on the left: a list of segments, or prose beside the source. It holds the selection. */

import { byId, counted, make, setText, targetOf } from "../dom.js";
import { changes } from "../text/diff.js";
import { separatorAfter, trackedChanges } from "../text/marks.js";
import { openProposals, openThreads, WHOLE_DOCUMENT } from "./round-text.js";

/** @import {RoundText, Segment} from "./round-text.js" */

const SEGMENTS_PER_PARAGRAPH = 4;
const TASKS = { propose: "Propose", respond: "Answer", objection: "Objection" };

/** @param {string} text */
function chip(text, tone = "") {
  return make("span", { className: `chip ${tone}`, lang: "en" }, text);
}

/**
 * A paragraph ends after every few segments of the document, and where one is left out.
 * @param {Segment[]} segments
 */
function groupIntoParagraphs(segments) {
  /** @type {Segment[][]} */
  const paragraphs = [];
  for (const segment of segments) {
    const paragraph = paragraphs.at(-1);
    const follows = paragraph?.at(-1)?.position === segment.position - 1;
    const startsParagraph = (segment.position - 1) % SEGMENTS_PER_PARAGRAPH === 0;
    if (paragraph && follows && !startsParagraph) paragraph.push(segment);
    else paragraphs.push([segment]);
  }
  return paragraphs;
}

/** Fires "select". */
export class Outline extends EventTarget {
  position = 1;
  /** The other end of a run. */
  anchor = 1;
  isProse = false;
  /** @type {Segment[]} */
  shown = [];
  #element = byId("outline");
  #filter = byId("filter", HTMLSelectElement);
  /** @type {WeakMap<Segment, HTMLElement>} Segments that have not changed keep their elements. */
  #items = new WeakMap();

  /** @param {RoundText} roundText */
  constructor(roundText) {
    super();
    this.roundText = roundText;
    this.#filter.addEventListener("change", () => this.#refilter());
    this.#element.addEventListener("click", (event) => {
      const item = targetOf(event).closest("[data-position]");
      if (item instanceof HTMLElement) this.select(Number(item.dataset.position), { extend: event.shiftKey });
    });
  }

  /** @param {Segment} segment */
  #waitsForMe(segment) {
    return Boolean(segment.task) || segment.threads.some((thread) => this.roundText.awaitsMe(thread));
  }

  /** Chooses the view that the stage calls for. */
  begin() {
    const { segments, version } = this.roundText.state;
    this.isProse = version > 0;
    this.#items = new WeakMap();
    const hasChangedSinceSigning = segments.some((segment) => segment.as_last_signed !== null);
    this.#filter.value = this.roundText.mayDecide && hasChangedSinceSigning ? "changed" : "all";
    this.draw();
    const first = this.shown.find((segment) => this.#waitsForMe(segment)) ?? this.shown[0];
    this.select(first.position);
  }

  switchView() {
    this.isProse = !this.isProse;
    this.#items = new WeakMap();
    this.draw();
    this.select(this.position);
  }

  #refilter() {
    this.draw();
    this.select(this.shown[0]?.position ?? this.position);
  }

  #filtered() {
    const { segments } = this.roundText.state;
    switch (this.#filter.value) {
      case "waiting":
        return segments.filter((segment) => this.#waitsForMe(segment));
      case "open":
        return segments.filter(
          (segment) =>
            segment.text === null || openProposals(segment).length || openThreads(segment.threads).length,
        );
      case "changed":
        return segments.filter((segment) => segment.as_last_signed !== null || this.#waitsForMe(segment));
      case "terms":
        return segments.filter((segment) => segment.departs_from.length);
      case "different":
        return segments.toSorted((first, second) => Number(second.difference) - Number(first.difference));
      default:
        return segments;
    }
  }

  /** @param {Segment} segment */
  #chips(segment) {
    const proposals = openProposals(segment);
    const threads = openThreads(segment.threads);
    const chips = [];
    if (segment.task) chips.push(chip(TASKS[segment.task], "warning"));
    else if (proposals.length) chips.push(chip(counted(proposals.length, "proposal")));
    if (threads.length) {
      const awaitsMe = threads.some((thread) => this.roundText.awaitsMe(thread));
      chips.push(chip(counted(threads.length, "thread"), awaitsMe ? "warning" : ""));
    }
    if (segment.departs_from.length) chips.push(chip("Term", "error"));
    return chips;
  }

  /** @param {Segment} segment */
  #inList(segment) {
    const difference = make("progress", {
      value: segment.difference ?? 0,
      ariaLabel: "How much the drafts differ",
    });
    const agreed = segment.text === null ? "" : make("span", { className: "chip success" }, "Agreed");
    const position = make("span", { className: "position" }, `${segment.position}`);
    const chips = make("div", { className: "chips" }, position, difference, agreed, ...this.#chips(segment));
    const source = make(
      "div",
      { className: "clipped", ...this.roundText.page.source },
      segment.source.slice(0, 120),
    );
    return make("div", { className: "item" }, chips, source);
  }

  /** @param {Segment} segment */
  #inProse(segment) {
    const text = segment.text ?? "[not agreed yet]";
    const content =
      segment.as_last_signed === null
        ? [text]
        : trackedChanges(changes(segment.as_last_signed, text), Infinity);
    return make("span", { className: "sentence" }, ...content, ...this.#chips(segment));
  }

  /** @param {Segment} segment */
  #item(segment) {
    let item = this.#items.get(segment);
    if (!item) {
      item = this.isProse ? this.#inProse(segment) : this.#inList(segment);
      item.dataset.position = `${segment.position}`;
      this.#items.set(segment, item);
    }
    return item;
  }

  /** @param {Segment[]} segments */
  #paragraph(segments) {
    const { source, target } = this.roundText.page;
    const sources = make("p", { className: "text quiet", ...source });
    const texts = make("p", { className: "text", ...target });
    for (const segment of segments) {
      const sentence = make("span", { className: "sentence" }, segment.source);
      sentence.dataset.position = `${segment.position}`;
      sources.append(sentence, separatorAfter(segment.source, source.lang));
      texts.append(this.#item(segment), separatorAfter(segment.text ?? "", target.lang));
    }
    return make("div", { className: "paragraph" }, sources, texts);
  }

  draw() {
    this.shown = this.#filtered();
    byId("room").dataset.view = this.isProse ? "prose" : "list";
    setText(byId("switch-view"), this.isProse ? "As a list" : "As prose");
    const items = this.isProse
      ? groupIntoParagraphs(this.shown).map((segments) => this.#paragraph(segments))
      : this.shown.map((segment) => this.#item(segment));
    if (!items.length) items.push(make("p", { className: "quiet item" }, "No such segments."));
    this.#element.replaceChildren(...items);
    this.#markSelected();
  }

  /**
   * @param {number} position
   * @returns {number} -1 if the segment is not shown.
   */
  #indexOf(position) {
    return this.shown.findIndex((segment) => segment.position === position);
  }

  /** @returns {Segment | undefined} None while the whole document is selected. */
  get segment() {
    return this.roundText.state.segments[this.position - 1];
  }

  /** The selected segments, in the order shown. */
  get run() {
    const ends = [this.#indexOf(this.anchor), this.#indexOf(this.position)];
    if (ends.includes(-1)) return this.segment ? [this.segment] : [];
    return this.shown.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  #markSelected() {
    const selected = new Set(this.run.map((segment) => `${segment.position}`));
    for (const item of this.#element.querySelectorAll("[data-position]")) {
      item.classList.toggle("selected", selected.has(item.getAttribute("data-position") ?? ""));
    }
  }

  /** @param {number} position */
  select(position, { extend = false } = {}) {
    this.position = position;
    if (!extend) this.anchor = position;
    this.#markSelected();
    this.#element.querySelector(`[data-position="${position}"]`)?.scrollIntoView({ block: "nearest" });
    this.dispatchEvent(new Event("select"));
  }

  /** @param {number} step */
  move(step, { extend = false } = {}) {
    const index = this.#indexOf(this.position);
    let next = this.shown[index + step];
    if (index < 0) next = this.shown.find((segment) => segment.position > this.position) ?? this.shown[0];
    if (next) this.select(next.position, { extend });
  }

  selectAll() {
    this.anchor = this.shown[0]?.position ?? this.position;
    this.select(this.shown.at(-1)?.position ?? this.position, { extend: true });
  }

  /** Goes on from the selection in the order shown, then through the rest. Returns whether anything waits. */
  nextWaiting() {
    const from = this.#indexOf(this.position) + 1;
    const order = [...this.shown.slice(from), ...this.shown, ...this.roundText.state.segments];
    const next = order.find((segment) => this.#waitsForMe(segment) && segment.position !== this.position);
    if (next) {
      this.select(next.position);
      return true;
    }
    const documentWaits = this.roundText.state.threads.some((thread) => this.roundText.awaitsMe(thread));
    if (documentWaits) this.select(WHOLE_DOCUMENT);
    return documentWaits;
  }
}
