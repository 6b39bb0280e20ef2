/** Where the next score goes. It stays there, and visible, while the focus is in a text or a dialog. */

import { byId, make, setText } from "../dom.js";
import { Refusal } from "./numbers.js";

/**
 * @import {Cell} from "./model.js"
 * @import {GridView} from "./view.js"
 */

export class Cursor {
  /** @type {HTMLElement[]} */
  #marked = [];
  #remark = byId("remark");

  /** @param {GridView} view */
  constructor(view) {
    this.view = view;
    this.cell = view.model.cells[0];
    // All are laid out once and only shown in turn, which is quicker than new text on each key.
    this.meanings = view.model.data.rubric.categories.map(({ label, meaning }) =>
      make("p", { className: "meaning" }, make("strong", {}, label), meaning && `: ${meaning}`),
    );
    this.#remark.after(...this.meanings);
  }

  /**
   * Follows the focus, without moving it.
   * @param {Cell} cell
   */
  place(cell) {
    this.cell = cell;
    const marked = [
      this.view.input(cell),
      this.view.rows[cell.ratedText.row],
      this.view.head(cell),
      this.meanings[cell.place],
    ];
    for (const element of this.#marked) {
      if (!marked.includes(element)) element.classList.remove("current");
    }
    for (const element of marked) element.classList.add("current");
    this.#marked = marked;
  }

  /** @param {Cell} cell */
  goTo(cell) {
    const isNewText =
      cell.ratedText !== this.cell.ratedText || document.activeElement !== this.view.input(this.cell);
    this.place(cell);
    this.view.input(cell).focus({ preventScroll: true });
    if (isNewText || this.view.hasScrolled) this.view.reveal(cell);
  }

  /** @param {string} field */
  goToField(field) {
    const cell = this.view.model.cellNear(field);
    if (cell) this.goTo(cell);
  }

  /** @param {string} remark */
  say(remark) {
    setText(this.#remark, remark);
  }

  /**
   * Runs an action, and tells the person if it is refused.
   * @param {() => void} action
   * @param {() => HTMLElement} input Gives the input to mark as invalid.
   */
  attempt(action, input = () => this.view.input(this.cell)) {
    if (this.#remark.textContent) {
      this.say("");
      for (const invalid of this.view.element.querySelectorAll("[aria-invalid]")) invalid.ariaInvalid = null;
    }
    try {
      action();
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.say(error.message);
      input().ariaInvalid = "true";
      return false;
    }
  }
}
