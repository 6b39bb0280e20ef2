/** Shows the entry's cursor: its marks, what is being typed at it, and the focus. */

import { byId, make } from "../dom.js";
import { Pager } from "./pager.js";

/**
 * @import {Entry} from "./entry.js"
 * @import {Layout} from "./layout.js"
 * @import {Cell, RatedText} from "./model.js"
 */

export class Cursor {
  /** @type {Map<string, Element[]>} By class. */
  #marked = new Map();
  /** @type {Cell | null} */
  #typedIn = null;
  /** @type {RatedText | null} */
  #revealed = null;

  /**
   * @param {Entry} entry
   * @param {Layout} layout
   */
  constructor(entry, layout) {
    this.entry = entry;
    this.layout = layout;
    this.view = layout.view;
    this.pager = new Pager(this.view);
    // All are laid out once and only shown in turn, which is quicker than new text on each key.
    this.meanings = entry.model.data.rubric.categories.map(({ label, meaning }) =>
      make("p", { className: "meaning" }, make("strong", {}, label), meaning && `: ${meaning}`),
    );
    byId("outcome").after(...this.meanings);
  }

  /** The input or text area that takes the keys. */
  get element() {
    const { openText, cursor } = this.entry;
    return this.view.texts.get(openText ?? "")?.area ?? this.view.input(cursor);
  }

  /** The text that must be in view: the one that is open, or else the one that is being scored. */
  get #shown() {
    const { openText, cursor, model, subject } = this.entry;
    const near = openText ? model.cellNear(openText)?.ratedText : null;
    if (!near) return cursor.ratedText;
    if (near.editField === openText) return near;
    // A comment belongs to the whole row.
    return [cursor.ratedText, subject].find((ratedText) => ratedText.row === near.row) ?? near;
  }

  /** Moves the focus too, and brings it into view. */
  drawAndFocus() {
    this.draw();
    const { element } = this;
    const isArriving = document.activeElement !== element;
    if (isArriving) element.focus({ preventScroll: true });
    if (element instanceof HTMLTextAreaElement) {
      // A text that was clicked is in view already, with the caret where it was put.
      if (!isArriving) return;
      element.setSelectionRange(element.value.length, element.value.length);
    }
    const shown = this.#shown;
    if (shown === this.#revealed && !this.layout.hasScrolled) return;
    this.#revealed = shown;
    this.layout.reveal(shown === this.entry.cursor.ratedText ? this.entry.cursor : shown.cells[0]);
  }

  draw() {
    const { entry, layout, view } = this;
    const { cursor, typed } = entry;
    const shown = this.#shown;
    this.#mark("current", [
      view.input(cursor),
      view.rows[shown.row],
      layout.head(cursor),
      this.meanings[cursor.place],
    ]);
    this.#mark("subject", [view.version(entry.subject)]);
    this.#mark("shown", layout.isSingle ? [view.version(shown)] : []);
    this.#mark("typing", typed ? [view.input(cursor)] : []);
    if (this.#typedIn) {
      view.showScore(this.#typedIn);
      view.input(this.#typedIn).ariaInvalid = null;
    }
    this.#typedIn = typed?.cell ?? null;
    if (typed) view.showScore(cursor, typed.text);
    if (typed?.refusal) view.input(cursor).ariaInvalid = "true";
    if (!layout.isSingle) return;
    view.element.classList.toggle("at-whole-passage", !shown.segment);
    this.pager.draw(shown);
  }

  /**
   * Gives the class to these elements and to no others.
   * @param {string} className
   * @param {Element[]} elements
   */
  #mark(className, elements) {
    for (const element of this.#marked.get(className) ?? []) {
      if (!elements.includes(element)) element.classList.remove(className);
    }
    for (const element of elements) element.classList.toggle(className, true);
    this.#marked.set(className, elements);
  }
}
