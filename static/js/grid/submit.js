/** Handing a document in. */

import { button, byId, counted, make } from "../dom.js";
import { request } from "../http.js";
import { valueInWords } from "../saving/problems.js";
import { differingFields } from "../saving/sheet.js";
import { areMinutesDoubtful, doubts } from "./checks.js";
import { MINUTES_KEY } from "./field-keys.js";
import { isAnswered } from "./shortcuts.js";

/**
 * @import {Cell} from "./model.js"
 * @import {GridView} from "./view.js"
 * @import {Value} from "../saving/storage.js"
 * @typedef {{cell: Cell | null | undefined, text: string}} Finding
 */

const MOST_LISTED = 50;
const ASK_AGAIN_MS = 2000;
const NOT_SENT = "Your work is kept. Submit again once this page says “Saved”.";

/** @param {string} label */
const closeButton = (label) => make("button", {}, label);

export class Submission {
  #dialog = byId("submitting", HTMLDialogElement);
  /** @type {Record<string, Value>} What the page showed when the rater chose to submit. */
  #seen = {};
  /** Counts the dialog's contents, so that an answer that comes late can tell that the rater has gone back. */
  #turn = 0;

  /**
   * @param {GridView} view
   * @param {() => Promise<boolean>} flush
   * @param {(cell: Cell) => void} goTo
   */
  constructor(view, flush, goTo) {
    this.view = view;
    this.model = view.model;
    this.sheet = view.sheet;
    this.flush = flush;
    this.goTo = goTo;
  }

  start() {
    this.#seen = this.sheet.entered();
    const missing = this.#missing();
    if (missing.length) {
      this.#showMissing(missing);
      return this.#lookForMissingElsewhere(missing.length);
    }
    const doubtful = doubts(this.model, this.sheet);
    if (!doubtful.length) return this.#send();
    this.#ask(
      "Worth a second look?",
      "These may be just what you mean.",
      doubtful.map(({ cell, doubt }) => ({ cell, text: `${cell.ratedText.label}: ${doubt}` })),
      [button("Submit anyway", () => this.#send(), "primary"), closeButton("Go back")],
    );
  }

  #missing() {
    return this.model.cells.filter((cell) => !isAnswered(this.sheet, cell));
  }

  /** @param {number} turn */
  #isStill(turn) {
    return this.#dialog.open && turn === this.#turn;
  }

  /** @param {number} count */
  async #lookForMissingElsewhere(count) {
    const turn = this.#turn;
    await this.#catchUp();
    if (!this.#isStill(turn)) return;
    if (this.sheet.closed) this.#dialog.close();
    else if (this.#missing().length !== count) this.#showChanged();
  }

  #catchUp() {
    return this.sheet.outbox?.refresh(this.model.data.urls.values);
  }

  /** @param {Cell[]} missing */
  #showMissing(missing) {
    this.view.element.classList.add("shows-missing");
    const isMissing = new Set(missing);
    const ratedTexts = [...new Set(missing.map((cell) => cell.ratedText))];
    const findings = ratedTexts.map(({ cells, label }) => {
      const lacking = cells.filter((cell) => isMissing.has(cell));
      const categories = lacking.map(
        (cell) => cell.marks?.lack(this.sheet.get(cell.field)) ?? cell.category.label,
      );
      const lacksAll = cells.length > 1 && lacking.length === cells.length && !cells[0].marks;
      const which = lacksAll ? "all" : categories.join(", ");
      return { cell: lacking[0], text: `${label}: ${which}` };
    });
    const noun = this.model.cellNoun;
    this.#ask(
      `${counted(missing.length, `${noun} is`, `${noun}s are`)} still missing`,
      "They are now marked in the grid. All that you have entered is kept.",
      findings,
      [button("Go to the first", () => this.#goTo(missing[0]), "primary"), closeButton("Close")],
    );
  }

  #showChanged() {
    const findings = differingFields(this.#seen, this.sheet.entered()).map((field) => ({
      cell: this.model.cellNear(field),
      text: `${this.model.labelOf(field)}: ${valueInWords(field, this.sheet.get(field)) ?? "cleared"}`,
    }));
    this.#ask(
      "Changed in another tab or on another device",
      "Nothing is submitted yet. The page has caught up, and now shows these values.",
      findings,
      [button("Submit with these", () => this.start(), "primary"), closeButton("Go back")],
    );
  }

  /** @param {string} reason */
  #showNotSubmitted(reason) {
    this.#ask("Not submitted yet", reason, [], [closeButton("Close")]);
  }

  /** @param {Cell} cell */
  #goTo(cell) {
    this.#dialog.close();
    this.goTo(cell);
  }

  /**
   * @param {string} title
   * @param {string} explanation
   * @param {Finding[]} findings
   * @param {HTMLButtonElement[]} buttons
   */
  #ask(title, explanation, findings, buttons) {
    const items = findings.slice(0, MOST_LISTED).map(({ cell, text }) => {
      const showButton = cell ? button("Show", () => this.#goTo(cell)) : "";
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
    this.#dialog.ariaBusy = `${!buttons.length}`;
    if (!this.#dialog.open) this.#dialog.showModal();
    (buttons[0] ?? this.#dialog).focus();
    this.#turn += 1;
    return this.#turn;
  }

  /** Sends what any tab holds, and submits only if the server then has the very values that the rater saw. */
  async #send() {
    const { outbox } = this.sheet;
    if (!outbox) return;
    if (outbox.hasRefusedInput) {
      return this.#showNotSubmitted("First mend or clear the minutes below the last row.");
    }
    const turn = this.#ask("Submitting…", "Your last changes are sent first.", [], []);
    const isSaved = await this.flush();
    const { status, data } = isSaved ? await request(this.model.data.urls.submit) : { status: 0, data: {} };
    if (!this.#isStill(turn)) return;
    if (status !== 200) {
      const mustSettle = outbox.held.size && !isSaved;
      return this.#stop(
        turn,
        mustSettle ? "First settle the changes that are listed above the grid." : NOT_SENT,
      );
    }
    if (differingFields(this.#seen, data.values).length) return this.#stop(turn, NOT_SENT);
    if (data.unstated_minutes) return this.#askAboutMinutes(data.unstated_minutes, data.digest);
    const stated = this.sheet.get(MINUTES_KEY);
    if (stated !== null && areMinutesDoubtful(Number(stated), data.measured_minutes)) {
      return this.#doubtMinutes(Number(stated), data.measured_minutes, data.digest);
    }
    await this.#post(turn, data.digest);
  }

  /** @param {number | null} minutes */
  #sendWithMinutes(minutes) {
    this.sheet.set(MINUTES_KEY, minutes);
    this.#seen = this.sheet.entered();
    this.#send();
  }

  /**
   * @param {number} stated
   * @param {number} measured
   * @param {string} digest
   */
  #doubtMinutes(stated, measured, digest) {
    const change = () => {
      this.#dialog.close();
      this.goTo(this.model.cells[this.model.cells.length - 1]);
      byId("minutes").focus();
    };
    const keep = () => this.#post(this.#ask("Submitting…", "", [], []), digest);
    const measuredInWords =
      measured < 1 ? "less than a minute" : `about ${counted(Math.round(measured), "minute")}`;
    this.#ask(
      "Are the minutes right?",
      `You stated ${counted(stated, "minute")}, and this page measured ${measuredInWords}. ` +
        "The minutes that you state count in place of the measured time. Write an hour and a half as 90 or 1:30.",
      [],
      [
        button("Change the minutes", change, "primary"),
        button("Submit with the measured time", () => this.#sendWithMinutes(null), ""),
        button(`Submit with ${stated}`, keep, ""),
      ],
    );
  }

  /**
   * @param {number} unstated The minutes measured since the work came back to the rater.
   * @param {string} digest
   */
  #askAboutMinutes(unstated, digest) {
    const stated = Number(this.sheet.get(MINUTES_KEY));
    const more = counted(unstated, "minute");
    const add = () => this.#sendWithMinutes(stated + unstated);
    const keep = () => this.#post(this.#ask("Submitting…", "", [], []), digest);
    this.#ask(
      "Add the time of this further work?",
      `You stated ${counted(stated, "minute")} before this document came back, and have worked about ${more} ` +
        "on it since. Only the minutes that you state count. To state another number, go back to the field below the last row.",
      [],
      [
        button(`Add ${more} and submit`, add, "primary"),
        button(`Submit with ${stated}`, keep, ""),
        closeButton("Go back"),
      ],
    );
  }

  /**
   * Submitting twice is harmless, so a lost answer is asked for again until it comes.
   * @param {number} turn
   * @param {string} digest
   */
  async #post(turn, digest) {
    const { status, data } = await request(`${this.model.data.urls.submit}?digest=${digest}`, {});
    if (status === 200) {
      this.sheet.stopCounting();
      return location.assign(data.next);
    }
    if (!this.#isStill(turn)) return void this.#catchUp();
    const isRefused = status >= 400 && status < 500;
    if (isRefused) return this.#stop(turn, data.detail ?? NOT_SENT);
    const waitingTurn = this.#ask(
      "Waiting for the server",
      "All your work is saved, but no answer has come to say whether it is submitted. This page keeps asking.",
      [],
      [closeButton("Stop waiting")],
    );
    setTimeout(
      () => (this.#isStill(waitingTurn) ? this.#post(waitingTurn, digest) : this.#catchUp()),
      ASK_AGAIN_MS,
    );
  }

  /**
   * Finds out how things stand before it says why nothing was submitted.
   * @param {number} turn
   * @param {string} reason
   */
  async #stop(turn, reason) {
    if (!this.sheet.outbox?.trouble) await this.#catchUp();
    if (!this.#isStill(turn)) return;
    if (this.sheet.closed) this.#dialog.close();
    else if (differingFields(this.#seen, this.sheet.entered()).length) this.#showChanged();
    else this.#showNotSubmitted(reason);
  }
}
