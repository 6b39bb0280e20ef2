/** Shows the entry's cursor: its marks, what is being typed at it, and the focus. */

import { byId, make } from "../dom.js";
import { ERRORS } from "./model.js";
import { Pager } from "./pager.js";

/**
 * @import {MarkPanel} from "../spans/panel.js"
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
  /** @type {HTMLElement | null} The text that a key has just opened. */
  #keyedText = null;

  /**
   * @param {Entry} entry
   * @param {Layout} layout
   * @param {MarkPanel | null} panel
   */
  constructor(entry, layout, panel) {
    this.panel = panel;
    this.entry = entry;
    this.layout = layout;
    this.view = layout.view;
    this.pager = new Pager(this.view);
    // All are laid out once and only shown in turn, which is quicker than new text on each key.
    this.meanings = [...entry.model.data.rubric.categories, ERRORS].map(({ label, meaning }) =>
      make("p", { className: "meaning" }, make("strong", {}, label), meaning && `: ${meaning}`),
    );
    byId("outcome").after(...this.meanings);
  }

  /** The input or text area that takes the keys. */
  get element() {
    const { openText, cursor, marker } = this.entry;
    if (this.panel && marker.open) return this.panel.focusTarget;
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

  focus() {
    this.#showOnRequest();
    const { element } = this;
    if (document.activeElement === element) return;
    // What is hidden cannot take the focus.
    if (this.layout.isSingle) this.#markShown();
    element.focus({ preventScroll: true });
    if (element instanceof HTMLTextAreaElement) {
      element.setSelectionRange(element.value.length, element.value.length);
      this.#keyedText = element;
      // A post-edit that opens under a long text may lie beyond the end of its box.
      element.closest(".on-request")?.scrollIntoView({ block: "nearest" });
    }
  }

  /** Scrolls to what takes the keys, if that may be out of sight. */
  reveal() {
    const { cursor, openText } = this.entry;
    // A text that was clicked is in view already, and must stay under the pointer.
    const wasClicked = openText !== null && this.element !== this.#keyedText;
    this.#keyedText = null;
    const shown = this.#shown;
    if (wasClicked || (shown === this.#revealed && !this.layout.hasScrolled)) return;
    this.#revealed = shown;
    this.layout.reveal(shown === cursor.ratedText ? cursor : shown.cells[0]);
  }

  /** Shows what is hidden until it takes the keys. */
  #showOnRequest() {
    if (!this.panel) return;
    this.panel.draw(this.entry.marker.open);
    this.#mark("editing", [this.view.texts.get(this.entry.openText ?? "")?.box]);
  }

  #markShown() {
    const shown = this.#shown;
    this.#mark("shown-row", [this.view.rows[shown.row]]);
    this.#mark("shown", this.layout.isSingle ? [this.view.version(shown)] : []);
  }

  draw() {
    const { entry, layout, view } = this;
    const { cursor, typed } = entry;
    const shown = this.#shown;
    this.#mark("current", [view.input(cursor), layout.head(cursor), this.meanings.at(cursor.place)]);
    this.#mark("subject", [view.version(entry.subject)]);
    this.#markShown();
    this.#mark("typing", typed ? [view.input(cursor)] : []);
    if (this.#typedIn) {
      view.showScore(this.#typedIn);
      view.input(this.#typedIn).ariaInvalid = null;
    }
    this.#typedIn = typed?.cell ?? null;
    if (typed) view.showScore(cursor, typed.shownText);
    if (typed?.refusal) view.input(cursor).ariaInvalid = "true";
    this.#showOnRequest();
    view.marks?.drawCursor(entry);
    if (!layout.isSingle) return;
    view.element.classList.toggle("at-last-row", shown.row === view.rows.length - 1);
    this.pager.draw(shown);
  }

  /**
   * Gives the class to these elements and to no others.
   * @param {string} className
   * @param {(Element | undefined)[]} candidates
   */
  #mark(className, candidates) {
    const elements = candidates.filter((element) => element !== undefined);
    for (const element of this.#marked.get(className) ?? []) {
      if (!elements.includes(element)) element.classList.remove(className);
    }
    for (const element of elements) element.classList.toggle(className, true);
    this.#marked.set(className, elements);
  }
}
