/** Handing a document in. */

import { button, byId, counted, make } from "../dom.js";
import { request } from "../http.js";
import { doubts } from "./checks.js";

/**
 * @import {Cell} from "./model.js"
 * @import {Cursor} from "./cursor.js"
 * @import {Sheet} from "../saving/sheet.js"
 * @typedef {{cell: Cell, text: string}} Finding
 */

const MOST_LISTED = 50;

export class Submission {
  #dialog = byId("submitting", HTMLDialogElement);
  #isUnderWay = false;

  /**
   * @param {Cursor} cursor
   * @param {Sheet} sheet
   * @param {() => Promise<boolean>} flush
   */
  constructor(cursor, sheet, flush) {
    this.cursor = cursor;
    this.model = cursor.view.model;
    this.sheet = sheet;
    this.flush = flush;
  }

  start() {
    const missing = this.model.cells.filter((cell) => this.sheet.get(cell.field) === null);
    if (missing.length) return this.#showMissing(missing);
    const doubtful = doubts(this.model, this.sheet);
    if (!doubtful.length) return this.#send();
    this.#ask(
      "Worth a second look?",
      "These may be just what you mean. Once submitted, the document cannot be changed.",
      doubtful.map(({ cell, doubt }) => ({ cell, text: `${cell.ratedText.label}: ${doubt}` })),
      [button("Submit anyway", () => this.#send(), "primary"), make("button", {}, "Go back")],
    );
  }

  /** @param {Cell[]} missing */
  #showMissing(missing) {
    this.cursor.view.element.classList.add("shows-missing");
    const isMissing = new Set(missing);
    const ratedTexts = [...new Set(missing.map((cell) => cell.ratedText))];
    const findings = ratedTexts.map(({ cells, label }) => {
      const lacking = cells.filter((cell) => isMissing.has(cell));
      const categories = lacking.map((cell) => cell.category.label);
      const which = lacking.length === cells.length ? "all" : categories.join(", ");
      return { cell: lacking[0], text: `${label}: ${which}` };
    });
    this.#ask(
      `${counted(missing.length, "score is", "scores are")} still missing`,
      "They are now marked in the grid. All that you have entered is kept.",
      findings,
      [button("Go to the first", () => this.#goTo(missing[0]), "primary"), make("button", {}, "Close")],
    );
  }

  /** @param {Cell} cell */
  #goTo(cell) {
    this.#dialog.close();
    this.cursor.goTo(cell);
  }

  /**
   * @param {string} title
   * @param {string} explanation
   * @param {Finding[]} findings
   * @param {HTMLButtonElement[]} buttons
   */
  #ask(title, explanation, findings, buttons) {
    const items = findings.slice(0, MOST_LISTED).map(({ cell, text }) => {
      const showButton = button("Show", () => this.#goTo(cell));
      return make("li", {}, text, showButton);
    });
    if (findings.length > MOST_LISTED) {
      items.push(make("li", { className: "quiet" }, `And ${findings.length - MOST_LISTED} more.`));
    }
    byId("submitting-title").textContent = title;
    byId("submitting-body").replaceChildren(
      make("p", { className: "quiet" }, explanation),
      items.length ? make("ul", { className: "findings" }, ...items) : "",
      make("p", { className: "actions" }, ...buttons),
    );
    this.#dialog.showModal();
    buttons[0].focus();
  }

  async #send() {
    const { outbox } = this.sheet;
    if (!outbox || this.#isUnderWay) return;
    this.#dialog.close();
    this.#isUnderWay = true;
    const { urls } = this.model.data;
    const isSaved = await this.flush();
    const { status, data } = isSaved ? await request(urls.submit, {}) : { status: 0, data: {} };
    if (status === 200) return location.assign(data.next);
    this.#isUnderWay = false;
    const cause =
      outbox.held.size && !isSaved ? "First settle the changes that are listed above the grid." : data.detail;
    this.#ask(
      "Not submitted yet",
      cause ?? "Your work is kept. Submit again once this page says “Saved”.",
      [],
      [make("button", {}, "Close")],
    );
    outbox.refresh(urls.values);
  }
}
