/** The way to the other segments and translations while only one is shown. */

import { byId, make, setText } from "../dom.js";
import { isAnswered, isDone } from "./shortcuts.js";

/**
 * @import {Cell, RatedText} from "./model.js"
 * @import {GridView} from "./view.js"
 */

export class Pager {
  #previous = byId("previous-row", HTMLButtonElement);
  #next = byId("next-row", HTMLButtonElement);

  /** @param {GridView} view */
  constructor(view) {
    this.view = view;
    this.tabs = view.model.data.columns.map((name, column) => {
      const tab = make("button", { type: "button", className: "plain", ariaLabel: name }, `${column + 1}`);
      tab.dataset.action = "goTo";
      return tab;
    });
    byId("pager-tabs").append(...this.tabs);
  }

  /**
   * Makes the button lead to the first of the cells that is empty, or else to the first.
   * @param {HTMLButtonElement} button
   * @param {Cell[]} cells
   */
  #aim(button, cells) {
    const cell = cells.find((candidate) => !isAnswered(this.view.sheet, candidate)) ?? cells[0];
    button.disabled = !cell;
    button.dataset.cell = cell?.field ?? "";
  }

  /**
   * The cells of the nearest row before (-1) or after (1) that has any.
   * @param {number} row
   * @param {number} step
   * @returns {Cell[]}
   */
  #neighbours(row, step) {
    const cells = this.view.model.rows[row + step]?.flatMap((ratedText) => ratedText?.cells ?? []);
    if (!cells) return [];
    return cells.length ? cells : this.#neighbours(row + step, step);
  }

  /** @param {RatedText} shown */
  draw(shown) {
    const { model, sheet } = this.view;
    const place = shown.segment
      ? `Segment ${shown.row + 1} of ${model.data.segments.length}`
      : "Whole passage";
    setText(byId("pager-place"), place);
    this.#aim(this.#previous, this.#neighbours(shown.row, -1));
    this.#aim(this.#next, this.#neighbours(shown.row, 1));
    model.rows[shown.row].forEach((ratedText, column) => {
      const tab = this.tabs[column];
      this.#aim(tab, ratedText?.cells ?? []);
      tab.ariaPressed = `${ratedText === shown}`;
      tab.classList.toggle("done", ratedText !== null && isDone(sheet, ratedText));
    });
  }
}
