/** The fields of one page: what the server has, overlaid with what is still in the outbox. */

import { byId } from "../dom.js";

/**
 * @import {Outbox, SheetState} from "./outbox.js"
 * @import {PendingChange, Value} from "./storage.js"
 *
 * @typedef {{sheetUrl: string, title: string, lastCorrection?: number}} SheetNames
 *
 * @typedef {object} Page
 * @property {(field: string) => string} labelOf
 * @property {(field: string) => void} show Hears of every change to what `get` returns.
 * @property {() => void} showClosed Hears when the sheet closes or opens.
 * @property {(fields: string[]) => void} [showCaughtUp] Hears which fields were changed elsewhere.
 */

/** Counts the seconds of work. */
export const ACTIVE_FIELD = "active";
const CATCH_UP_EVERY_MS = 15_000;

/**
 * The fields whose values differ.
 * @param {Record<string, Value>} first
 * @param {Record<string, Value>} second
 */
export function differingFields(first, second) {
  const fields = new Set([...Object.keys(first), ...Object.keys(second)]);
  return [...fields].filter((field) => (first[field] ?? null) !== (second[field] ?? null));
}

export class Sheet {
  /** @type {Page | null} Set once the page has been built from the sheet. */
  page = null;

  /** @type {Map<string, Value>} */
  #saved;
  /** @type {Map<string, Value>} */
  #shown = new Map();
  #wasChangedLately = false;
  #isCounting = true;

  /**
   * @param {Outbox | null} outbox None on a page that only shows someone's work.
   * @param {SheetNames} names
   * @param {SheetState} state
   */
  constructor(outbox, names, state) {
    this.outbox = outbox;
    this.names = names;
    /** Why nothing can be changed, or empty. */
    this.closed = state.closed;
    this.#saved = new Map(Object.entries(state.values));
    this.#showAll();
    if (outbox) this.#follow(outbox);
  }

  /** @param {Page} page */
  showOn(page) {
    this.page = page;
    if (this.closed) this.#showClosed();
  }

  #showClosed() {
    const notice = byId("closed");
    notice.hidden = !this.closed;
    notice.textContent = this.closed;
    document.body.classList.toggle("is-closed", Boolean(this.closed));
    this.page?.showClosed();
  }

  /** @param {Outbox} outbox */
  #follow(outbox) {
    outbox.onValue = (sheetUrl, field, value) => {
      if (sheetUrl !== this.names.sheetUrl) return;
      this.#saved.set(field, value);
      const waiting = outbox.ofField(sheetUrl, field).filter((change) => this.#overlays(change));
      const newest = waiting.at(-1);
      this.#show(field, newest ? newest.new : value);
    };
    outbox.onState = (sheetUrl, { closed, values, corrections = [] }) => {
      if (sheetUrl !== this.names.sheetUrl) return;
      if (values) this.#saved = new Map(Object.entries(values));
      const hasChanged = closed !== this.closed;
      this.closed = closed;
      const before = this.entered();
      this.#showAll();
      if (hasChanged) this.#showClosed();
      const caughtUp = differingFields(before, this.entered());
      const isCorrected = corrections.some(({ correction }) => correction > (this.names.lastCorrection ?? 0));
      if (caughtUp.length && !closed && !isCorrected) this.page?.showCaughtUp?.(caughtUp);
    };
    this.#keepCatchingUp(outbox);
  }

  /** @param {Outbox} outbox */
  #keepCatchingUp(outbox) {
    // Another tab or device may have gone on meanwhile, or the last page's last save landed after this was drawn.
    const refresh = () => {
      if (!document.hidden) outbox.refresh(this.names.sheetUrl);
    };
    document.addEventListener("visibilitychange", refresh);
    addEventListener("focus", refresh);
    // A window keeps its focus while its owner works on another device. One that is in use hears from its saves.
    const poll = () => {
      if (!this.#wasChangedLately) refresh();
      this.#wasChangedLately = false;
      setTimeout(poll, CATCH_UP_EVERY_MS);
    };
    setTimeout(poll, CATCH_UP_EVERY_MS);
    outbox.refresh(this.names.sheetUrl);
  }

  /**
   * Whether the page shows this change in place of the saved value.
   * @param {PendingChange} change
   */
  #overlays(change) {
    if (change.sheetUrl !== this.names.sheetUrl || change.isCounter) return false;
    const hold = this.outbox?.held.get(change);
    return !hold || hold.kind === "conflict";
  }

  #showAll() {
    const values = new Map(this.#saved);
    for (const change of this.outbox?.pending ?? []) {
      if (this.#overlays(change)) values.set(change.field, change.new);
    }
    const fields = new Set([...values.keys(), ...this.#shown.keys()]);
    for (const field of fields) this.#show(field, values.get(field) ?? null);
  }

  /**
   * @param {string} field
   * @param {Value} value
   */
  #show(field, value) {
    if (this.get(field) === value) return;
    this.#shown.set(field, value);
    this.page?.show(field);
  }

  /** @param {string} field */
  get(field) {
    return this.#shown.get(field) ?? null;
  }

  /** Every value that the page shows. */
  entered() {
    const entries = [...this.#shown].filter(([field, value]) => value !== null && field !== ACTIVE_FIELD);
    return Object.fromEntries(entries);
  }

  /**
   * @param {string} field
   * @param {Value} value
   */
  set(field, value) {
    const old = this.get(field);
    if (this.closed || old === value) return;
    this.#wasChangedLately = true;
    const label = this.page?.labelOf(field) ?? field;
    this.outbox?.add({ ...this.names, field, label, old, new: value });
    this.#show(field, value);
  }

  /** Once the sheet is handed in, the server would refuse the seconds in which the page is left. */
  stopCounting() {
    this.#isCounting = false;
  }

  /**
   * @param {string} field
   * @param {number} amount
   */
  increase(field, amount) {
    if (this.closed || !this.#isCounting) return;
    this.outbox?.add({ ...this.names, field, label: field, old: null, new: amount, isCounter: true });
  }
}
