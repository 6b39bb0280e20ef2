/** The whole document on the left: a list of segments, or prose beside the source. It holds the selection. */

import { byId, counted, make, setText } from "../dom.js";
import { changes } from "../text/diff.js";
import { separatorAfter, trackedChanges } from "../text/marks.js";
import { openProposals } from "./room.js";

/** @import {Room, Segment} from "./room.js" */

const SEGMENTS_PER_PARAGRAPH = 4;
const TASKS = { propose: "Propose", respond: "Answer", objection: "Objection" };

/** Fires "select". Position 0 stands for the whole document. */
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

  /** @param {Room} room */
  constructor(room) {
    super();
    this.room = room;
    this.#filter.addEventListener("change", () => this.#refilter());
    this.#element.addEventListener("click", (event) => {
      const item = /** @type {HTMLElement} */ (event.target).closest("[data-position]");
      if (item instanceof HTMLElement) this.select(Number(item.dataset.position), event.shiftKey);
    });
  }

  /** @param {Segment} segment */
  #waits(segment) {
    return Boolean(segment.task) || segment.threads.some((thread) => this.room.awaitsMe(thread));
  }

  /** Chooses the view that the stage calls for. */
  begin() {
    const { segments, version } = this.room.state;
    this.isProse = version > 0;
    this.#items = new WeakMap();
    this.#filter.value =
      this.room.mayDecide && segments.some((each) => each.as_last_signed !== null) ? "changed" : "all";
    this.draw();
    this.select((this.shown.find((each) => this.#waits(each)) ?? this.shown[0]).position);
  }

  switchView() {
    this.isProse = !this.isProse;
    this.#items = new WeakMap();
    this.draw();
    this.select(this.position);
  }

  /** @param {string} name */
  filterBy(name) {
    this.#filter.value = name;
    this.#refilter();
  }

  #refilter() {
    this.draw();
    this.select(this.shown[0]?.position ?? this.position);
  }

  #filtered() {
    const { segments } = this.room.state;
    /** @type {Record<string, (segment: Segment) => unknown>} */
    const tests = {
      waiting: (each) => this.#waits(each),
      open: (each) =>
        each.text === null || openProposals(each).length || each.threads.some((thread) => !thread.resolved),
      changed: (each) => each.as_last_signed !== null || this.#waits(each),
      terms: (each) => each.departs_from.length,
    };
    if (this.#filter.value === "different")
      return segments.toSorted((one, other) => Number(other.difference) - Number(one.difference));
    return segments.filter(tests[this.#filter.value] ?? Boolean);
  }

  /** @param {Segment} segment */
  #chips(segment) {
    const [proposals, threads] = [openProposals(segment), segment.threads.filter((each) => !each.resolved)];
    const chip = (/** @type {string} */ text, tone = "") =>
      make("span", { className: `chip ${tone}`, lang: "en" }, text);
    return [
      segment.task
        ? chip(TASKS[segment.task], "warning")
        : proposals.length
          ? chip(counted(proposals.length, "proposal"))
          : "",
      threads.length
        ? chip(
            counted(threads.length, "thread"),
            threads.some((each) => this.room.awaitsMe(each)) ? "warning" : "",
          )
        : "",
      segment.departs_from.length ? chip("Term", "error") : "",
    ];
  }

  /** @param {Segment} segment */
  #listed(segment) {
    const difference = make("progress", {
      value: segment.difference ?? 0,
      ariaLabel: "How much the drafts differ",
    });
    const agreed = segment.text === null ? "" : make("span", { className: "chip success" }, "Agreed");
    return make(
      "div",
      { className: "item" },
      make(
        "div",
        { className: "chips" },
        make("span", { className: "position" }, `${segment.position}`),
        difference,
        agreed,
        ...this.#chips(segment),
      ),
      make("div", { className: "clipped", ...this.room.page.source }, segment.source.slice(0, 120)),
    );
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
      item = this.isProse ? this.#inProse(segment) : this.#listed(segment);
      item.dataset.position = `${segment.position}`;
      this.#items.set(segment, item);
    }
    return item;
  }

  #paragraphs() {
    /** @type {Segment[][]} */
    const groups = [];
    for (const segment of this.shown) {
      const last = groups.at(-1);
      const follows =
        last?.at(-1)?.position === segment.position - 1 &&
        (segment.position - 1) % SEGMENTS_PER_PARAGRAPH > 0;
      if (last && follows) last.push(segment);
      else groups.push([segment]);
    }
    const { source, target } = this.room.page;
    return groups.map((group) => {
      const sources = group.flatMap((each) => {
        const sentence = make("span", { className: "sentence" }, each.source);
        sentence.dataset.position = `${each.position}`;
        return [sentence, separatorAfter(each.source, source.lang)];
      });
      const texts = group.flatMap((each) => [this.#item(each), separatorAfter(each.text ?? "", target.lang)]);
      return make(
        "div",
        { className: "paragraph" },
        make("p", { className: "text quiet", ...source }, ...sources),
        make("p", { className: "text", ...target }, ...texts),
      );
    });
  }

  draw() {
    this.shown = this.#filtered();
    byId("room").dataset.view = this.isProse ? "prose" : "list";
    setText(byId("switch-view"), this.isProse ? "As a list" : "As prose");
    const items = this.isProse ? this.#paragraphs() : this.shown.map((each) => this.#item(each));
    this.#element.replaceChildren(
      ...items,
      items.length ? "" : make("p", { className: "quiet item" }, "No such segments."),
    );
    this.#mark();
  }

  /** The selected segments, in the order shown. */
  get run() {
    const ends = [this.anchor, this.position].map((position) =>
      this.shown.findIndex((each) => each.position === position),
    );
    if (ends.includes(-1)) return this.room.state.segments.filter((each) => each.position === this.position);
    return this.shown.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  #mark() {
    const selected = new Set(this.run.map((each) => `${each.position}`));
    for (const item of this.#element.querySelectorAll("[data-position]")) {
      item.classList.toggle("selected", selected.has(item.getAttribute("data-position") ?? ""));
    }
  }

  /** @param {number} position */
  select(position, extend = false) {
    this.position = position;
    if (!extend) this.anchor = position;
    this.#mark();
    this.#element.querySelector(`[data-position="${position}"]`)?.scrollIntoView({ block: "nearest" });
    this.dispatchEvent(new Event("select"));
  }

  /** @param {number} step */
  move(step, extend = false) {
    const index = this.shown.findIndex((each) => each.position === this.position);
    const next =
      index < 0
        ? (this.shown.find((each) => each.position > this.position) ?? this.shown[0])
        : this.shown[index + step];
    if (next) this.select(next.position, extend);
  }

  selectAll() {
    this.anchor = this.shown[0]?.position ?? this.position;
    this.select(this.shown.at(-1)?.position ?? this.position, true);
  }

  /** Goes on from the selection in the order shown, then through the rest. Returns whether anything waits. */
  nextWaiting() {
    const from = this.shown.findIndex((each) => each.position === this.position) + 1;
    const order = [...this.shown.slice(from), ...this.shown, ...this.room.state.segments];
    const next = order.find((each) => this.#waits(each) && each.position !== this.position);
    const position =
      next?.position ?? (this.room.state.threads.some((each) => this.room.awaitsMe(each)) ? 0 : null);
    if (position !== null) this.select(position);
    return position !== null;
  }
}
