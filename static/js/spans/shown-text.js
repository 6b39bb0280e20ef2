/** A text that is read and not typed in. It shows marks, word tags and differences, and finds the letter under a pointer. */

import { make } from "../dom.js";
import { rarity } from "../text/diff.js";
import { covers, Wording } from "./wording.js";

/**
 * @import {Language} from "../grid/model.js"
 * @import {TaggedWord} from "./word-tags.js"
 * @import {Extent} from "./wording.js"
 *
 * @typedef {Extent & {className: string, title?: string}} Highlight
 */

/**
 * @param {DOMRect} box
 * @param {number} x
 * @param {number} y
 */
function distance(box, x, y) {
  const across = Math.max(box.left - x, 0, x - box.right);
  const down = Math.max(box.top - y, 0, y - box.bottom);
  // Any letter of the pointer's line is nearer than one of another line.
  return down * innerWidth + across;
}

export class ShownText {
  /** @type {Highlight[]} */
  marks = [];
  /** @type {Extent | null} What a drag would mark. */
  preview = null;
  /** @type {TaggedWord[]} */
  tags = [];
  typedTag = "";
  /** @type {Highlight[]} */
  #differences = [];
  /** @type {Wording | null} */
  #wording = null;

  /**
   * @param {string} text
   * @param {Language} language
   */
  constructor(text, language) {
    this.text = text;
    this.element = make("div", { className: "text shown-text", ...language }, text);
  }

  get wording() {
    this.#wording ??= new Wording(this.text);
    return this.#wording;
  }

  /** @param {string[]} others The texts to compare with. With none, nothing differs. */
  showDifferences(others) {
    let end = 0;
    this.#differences = rarity(this.text, others).flatMap(({ text, share }) => {
      const start = end;
      end += [...text].length;
      return share ? [{ start, end, className: share === 1 ? "differs alone" : "differs" }] : [];
    });
    this.draw();
  }

  /** Cuts the text at every edge, so that marks may overlap. */
  draw() {
    const previews = this.preview ? [{ ...this.preview, className: "preview" }] : [];
    /** @type {Highlight[]} */
    const highlights = [...this.#differences, ...this.marks, ...previews];
    if (!highlights.length && !this.tags.length) {
      if (this.element.firstElementChild) this.element.textContent = this.text;
      return;
    }
    const tagAt = new Map(this.tags.map(({ tag, extent }) => [extent.start, tag]));
    const cuts = highlights.flatMap(({ start, end }) => [start, end]);
    const edges = [...new Set([0, ...cuts, ...tagAt.keys(), this.wording.codePoints.length])];
    edges.sort((first, second) => first - second);
    const nodes = edges.slice(1).flatMap((end, index) => {
      const start = edges[index];
      const run = this.#run({ start, end }, highlights);
      const tag = tagAt.get(start);
      return tag ? [this.#tagElement(tag), run] : [run];
    });
    this.element.replaceChildren(...nodes);
  }

  /**
   * Tags keep their width and their room as they change, so the words stay where the eye has found them.
   * @param {string} tag
   */
  #tagElement(tag) {
    const element = make("span", { className: "word-tag" });
    element.dataset.tag = tag;
    element.classList.toggle("single", tag.length === 1);
    element.classList.toggle("ruled-out", !tag.startsWith(this.typedTag));
    return element;
  }

  /**
   * @param {Extent} extent
   * @param {Highlight[]} highlights
   */
  #run(extent, highlights) {
    const text = this.wording.slice(extent);
    const covering = highlights.filter((highlight) => covers(highlight, extent));
    if (!covering.length) return text;
    const titles = covering.flatMap(({ title }) => title ?? []);
    const classNames = covering.map(({ className }) => className);
    if (titles.length > 1) classNames.push("overlapped");
    return make("mark", { className: classNames.join(" "), title: titles.join("\n") }, text);
  }

  /**
   * Measures the letters as they stand now. A caret's place would not do: where directions meet, it has two letters beside it.
   * @returns {(x: number, y: number) => number} The offset of the letter nearest to a point of the window.
   */
  measure() {
    /** @type {{node: Node, offset: number}[]} By code point. */
    const places = [];
    const walker = document.createTreeWalker(this.element, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      let offset = 0;
      for (const codePoint of node.nodeValue ?? "") {
        places.push({ node, offset });
        offset += codePoint.length;
      }
    }
    const range = new Range();
    const letters = this.wording.letters.flatMap(({ start, end }) => {
      const last = places[end - 1];
      range.setStart(places[start].node, places[start].offset);
      range.setEnd(last.node, last.offset + this.wording.codePoints[end - 1].length);
      return [...range.getClientRects()].filter((box) => box.width).map((box) => ({ start, box }));
    });
    const measured = this.element.getBoundingClientRect();
    return (x, y) => {
      const scrolled = measured.top - this.element.getBoundingClientRect().top;
      const distances = letters.map(({ box }) => distance(box, x, y + scrolled));
      return letters[distances.indexOf(Math.min(...distances))]?.start ?? 0;
    };
  }
}
