/** Changes that the server has not yet committed. docs/architecture.md describes the protocol. */

import { request } from "../http.js";
import { OutboxStorage } from "./storage.js";

/**
 * @import {Change, PendingChange, Value} from "./storage.js"
 * @typedef {{kind: "conflict", value: Value} | {kind: "refused" | "closed", reason: string}} Hold
 * @typedef {{outcome: string, value?: Value, reason?: string, is_outdated?: boolean}} Answer
 * @typedef {{correction: number, position: number, column: number | null}} CorrectedPlace
 * @typedef {{closed: string, values: Record<string, Value>, corrections?: CorrectedPlace[]}} SheetState
 */

const QUIET_MS = 300;
const LONGEST_WAIT_MS = 2000;
const RETRY_MS = 2000;
// A tab that is still open sends its own changes within the longest wait.
const TAKE_OVER_MS = LONGEST_WAIT_MS + 1000;
const ASK_CLOSED_AGAIN_MS = 20_000;
// A character takes up to six bytes in JSON. A save may have 1 MB, and one that outlives its page 64 kB.
const BATCH_CHARACTERS = 150_000;
const PARTING_CHARACTERS = 20_000;
const OVERHEAD_CHARACTERS = 100;
const GONE = "This work is no longer yours, or someone else has signed in here.";

/**
 * @param {PendingChange[]} changes Oldest first.
 * @returns {PendingChange[]}
 */
export function newestOfEachField(changes) {
  const newest = new Map();
  for (const change of changes) newest.set(`${change.sheetUrl} ${change.field}`, change);
  return [...newest.values()];
}

/** @param {number | null} failedStatus */
function troubleOf(failedStatus) {
  if (failedStatus === null) return "";
  if (failedStatus === 401 || failedStatus === 403) return "signed-out";
  return "offline";
}

/** Fires "change" whenever anything below has changed. */
export class Outbox extends EventTarget {
  /** @type {PendingChange[]} Oldest first, with those of other tabs and of earlier pages. */
  pending = [];
  /** @type {Map<PendingChange, Hold>} Those that wait for a person, and are not sent again meanwhile. */
  held = new Map();
  /** @type {"" | "offline" | "signed-out"} */
  trouble = "";
  /** Whether the page shows something typed that it cannot save as it stands. */
  hasRefusedInput = false;
  /** @type {(sheetUrl: string, field: string, value: Value) => void} */
  onValue = () => {};
  /** @type {(sheetUrl: string, state: {closed: string} & Partial<SheetState>) => void} */
  onState = () => {};
  /** @type {(sheetUrl: string, places: CorrectedPlace[], wereChangesOutdated: boolean) => void} */
  onCorrections = () => {};

  #writer = crypto.getRandomValues(new Uint32Array(3)).join("-").padEnd(8, "0");
  #lastNumber = 0;
  /** @type {Set<string>} The addresses of sheets whose values are to be fetched again. */
  #staleSheets = new Set();
  /** @type {Promise<void> | null} */
  #sending = null;
  #timer = 0;
  #deadline = Infinity;

  /** @param {string} owner */
  constructor(owner) {
    super();
    this.storage = new OutboxStorage(owner);
    this.#readOtherTabs();
    addEventListener("storage", ({ key }) => {
      if (!this.storage.owns(key)) return;
      this.#readOtherTabs();
      const hasOwnTimer = this.trouble || this.#deadline !== Infinity;
      if (!hasOwnTimer && this.#nextBatch().length) this.#sendIn(TAKE_OVER_MS);
      this.#announce();
    });
    addEventListener("online", () => this.send());
    addEventListener("pagehide", () => this.#sendOnParting());
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.#sendOnParting();
    });
    addEventListener("beforeunload", (event) => {
      if (this.storage.hasFailed && this.unsaved().length) event.preventDefault();
    });
  }

  /** Takes in what other tabs have added, and lets go of what they have sent, merged or settled. */
  #readOtherTabs() {
    const stored = new Map(this.storage.all().map((change) => [this.storage.keyOf(change), change]));
    const gone = [];
    for (const change of this.pending) {
      const isStored = stored.delete(this.storage.keyOf(change));
      // This page's own change may never have been stored, and sending it again does no harm.
      const mustStay = this.isOwn(change) && (this.storage.hasFailed || !this.held.has(change));
      if (!isStored && !mustStay) gone.push(change);
    }
    this.#drop(gone);
    this.pending.push(...stored.values());
    this.pending.sort((first, second) => first.at - second.at || first.number - second.number);
  }

  /** @param {boolean} isRefused */
  noteRefusedInput(isRefused) {
    this.hasRefusedInput = isRefused;
    this.#announce();
  }

  /** @param {Change} change */
  add(change) {
    const last = this.pending.at(-1);
    // Later than all before it even if the clock is set back, since a later page sends in this order.
    const at = Math.max(Date.now(), (last?.at ?? 0) + 1);
    this.#lastNumber += 1;
    const added = { ...change, writer: this.#writer, number: this.#lastNumber, at };
    const earlier = this.ofField(change.sheetUrl, change.field).at(-1);
    const replaces = earlier?.writer === this.#writer && this.storage.isUnsent(earlier);
    if (replaces) {
      added.old = earlier.old;
      if (change.isCounter) added.new = Number(earlier.new) + Number(change.new);
    }
    this.pending.push(added);
    this.storage.put(added);
    if (replaces) this.#drop([earlier]);
    if (!this.trouble) {
      this.#deadline = Math.min(this.#deadline, performance.now() + LONGEST_WAIT_MS);
      this.#sendIn(Math.min(QUIET_MS, this.#deadline - performance.now()));
    }
    this.#announce();
  }

  /**
   * @param {string} sheetUrl
   * @param {string} field
   */
  ofField(sheetUrl, field) {
    return this.pending.filter((change) => change.field === field && change.sheetUrl === sheetUrl);
  }

  /**
   * Whether it was made on this page, and not in another tab or before a reload.
   * @param {PendingChange} change
   */
  isOwn(change) {
    return change.writer === this.#writer;
  }

  /** The pending changes that a person would miss. */
  unsaved() {
    return this.pending.filter((change) => !change.isCounter);
  }

  /** The newest held change of each field. */
  problems() {
    const heldChanges = this.pending.filter((change) => this.held.has(change));
    return newestOfEachField(heldChanges).map((change) => {
      const hold = /** @type {Hold} */ (this.held.get(change));
      return { change, hold };
    });
  }

  /**
   * Settles a conflict.
   * @param {PendingChange} change
   * @param {Value} saved What the server has.
   * @param {boolean} keepMine
   */
  choose(change, saved, keepMine) {
    const mine = this.ofField(change.sheetUrl, change.field);
    const { sheetUrl, title, field, label } = change;
    // So that the choice is not merged into one of them.
    for (const ownChange of mine) ownChange.sent = true;
    if (keepMine) {
      const newest = mine.at(-1) ?? change;
      this.add({
        sheetUrl,
        title,
        lastCorrection: newest.lastCorrection,
        field,
        label,
        old: saved,
        new: newest.new,
      });
    }
    this.#drop(mine);
    this.onValue(sheetUrl, field, saved);
    this.#announce();
  }

  /** @param {PendingChange[]} changes */
  discard(changes) {
    const ofSameFields = changes.flatMap((change) => this.ofField(change.sheetUrl, change.field));
    this.#drop(ofSameFields.filter((change) => this.held.has(change)));
    this.#announce();
  }

  discardDamaged() {
    this.storage.removeDamaged();
    this.#announce();
  }

  /**
   * Fetches a sheet's values, in turn with the saves so that an answer is never older than the last one.
   * @param {string} sheetUrl
   */
  refresh(sheetUrl) {
    this.#staleSheets.add(sheetUrl);
    return this.send();
  }

  /** Resolves when all has been sent that can be. */
  send() {
    clearTimeout(this.#timer);
    this.#deadline = Infinity;
    this.#sending ??= this.#drain().finally(() => {
      this.#sending = null;
      if (this.trouble) this.#sendIn(RETRY_MS);
      else if (this.#nextBatch().length || this.#staleSheets.size) this.#sendIn(0);
      else this.#askClosedLater();
      this.#announce();
    });
    return this.#sending;
  }

  /** @param {number} delay */
  #sendIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), delay);
  }

  #askClosedLater() {
    const closed = [...this.held].filter(([, hold]) => hold.kind === "closed");
    if (!closed.length) return;
    this.#timer = setTimeout(() => {
      for (const [change] of closed) this.#staleSheets.add(change.sheetUrl);
      this.send();
    }, ASK_CLOSED_AGAIN_MS);
  }

  async #drain() {
    while (true) {
      this.#readOtherTabs();
      const batch = this.#nextBatch();
      const [staleUrl] = this.#staleSheets;
      if (!batch.length && !staleUrl) return;
      const failedStatus = batch.length ? await this.#save(batch) : await this.#fetch(staleUrl);
      this.trouble = troubleOf(failedStatus);
      this.#announce();
      if (this.trouble) return;
    }
  }

  /** The oldest changes of one page. After a failure it is the same batch again, so later ones can still merge. */
  #nextBatch(mostCharacters = BATCH_CHARACTERS, { mixSentAndUnsent = false } = {}) {
    const waiting = this.pending.filter((change) => !this.held.has(change));
    const [first] = waiting;
    const batch = [];
    let characters = 0;
    for (const change of waiting) {
      characters += OVERHEAD_CHARACTERS + String(change.old).length + String(change.new).length;
      if (change.writer !== first.writer || change.sheetUrl !== first.sheetUrl) break;
      if (change.lastCorrection !== first.lastCorrection) break;
      if (first.sent && !change.sent && !mixSentAndUnsent) break;
      if (characters > mostCharacters && batch.length) break;
      batch.push(change);
    }
    return batch;
  }

  /** @param {PendingChange[]} batch */
  #post(batch, { keepalive = false } = {}) {
    for (const change of batch) {
      if (change.sent) continue;
      change.sent = true;
      this.storage.put(change);
    }
    const changes = batch.map(({ number, field, old, new: value }) => ({ number, field, old, new: value }));
    const [{ sheetUrl, writer, lastCorrection }] = batch;
    return request(sheetUrl, { writer, changes, last_correction: lastCorrection }, { keepalive });
  }

  /** The answer may never be read. The changes stay, and the server takes a repeat for what it is. */
  #sendOnParting() {
    this.#readOtherTabs();
    const batch = this.#nextBatch(PARTING_CHARACTERS, { mixSentAndUnsent: true });
    if (batch.length) this.#post(batch, { keepalive: true });
  }

  /**
   * @param {PendingChange[]} batch
   * @returns {Promise<number | null>} The status, if the request has to be made again.
   */
  async #save(batch) {
    const { status, data } = await this.#post(batch);
    const { sheetUrl } = batch[0];
    if (status === 200 && data.answers) {
      batch.forEach((change, index) => this.#takeAnswer(change, data.answers[index]));
      const wereOutdated = data.answers.some((/** @type {Answer} */ answer) => answer.is_outdated);
      this.onCorrections(sheetUrl, data.corrections ?? [], wereOutdated);
    } else if (status === 404 || status === 409) {
      this.#close(sheetUrl, status === 404 ? GONE : data.detail);
      if (status === 409) this.#staleSheets.add(sheetUrl);
    } else if (status === 400 || status === 413) {
      for (const change of batch) this.#takeAnswer(change, { outcome: "refused", reason: data.detail });
    } else {
      return status;
    }
    return null;
  }

  /**
   * @param {PendingChange} change
   * @param {Answer} answer
   */
  #takeAnswer(change, { outcome, value = null, reason = "", is_outdated: isOutdated = false }) {
    const ofSameField = this.ofField(change.sheetUrl, change.field);
    if (!ofSameField.includes(change)) return;
    if (outcome === "refused") {
      if (change.isCounter || isOutdated) this.#drop([change]);
      else this.held.set(change, { kind: "refused", reason });
      this.#staleSheets.add(change.sheetUrl);
      return;
    }
    if (outcome === "saved" || value === change.new) {
      const thisAndEarlier = ofSameField.slice(0, ofSameField.indexOf(change) + 1);
      this.#drop(thisAndEarlier);
    } else {
      this.held.set(change, { kind: "conflict", value });
      // Whoever changed this field has probably changed others.
      this.#staleSheets.add(change.sheetUrl);
    }
    this.onValue(change.sheetUrl, change.field, value);
  }

  /**
   * @param {string} sheetUrl
   * @returns {Promise<number | null>} The status, if the request has to be made again.
   */
  async #fetch(sheetUrl) {
    const { status, data } = await request(sheetUrl);
    if (status === 404) this.#close(sheetUrl, GONE);
    else if (status === 200 && data.values) this.#takeState(sheetUrl, data);
    else return status;
    this.#staleSheets.delete(sheetUrl);
    return null;
  }

  /**
   * @param {string} sheetUrl
   * @param {SheetState} state
   */
  #takeState(sheetUrl, state) {
    for (const { change, hold } of this.problems()) {
      if (change.sheetUrl !== sheetUrl) continue;
      const value = state.values[change.field] ?? null;
      if (value === change.new) this.discard([change]);
      else if (hold.kind === "conflict") hold.value = value;
    }
    for (const [change, hold] of this.held) {
      if (change.sheetUrl === sheetUrl && hold.kind === "closed" && !state.closed) this.held.delete(change);
    }
    this.onState(sheetUrl, state);
    this.onCorrections(sheetUrl, state.corrections ?? [], false);
  }

  /**
   * @param {string} sheetUrl
   * @param {string} reason
   */
  #close(sheetUrl, reason) {
    const changes = this.pending.filter((change) => change.sheetUrl === sheetUrl);
    for (const change of changes) this.held.set(change, { kind: "closed", reason });
    this.#drop(changes.filter((change) => change.isCounter));
    this.onState(sheetUrl, { closed: reason });
  }

  /** @param {PendingChange[]} changes */
  #drop(changes) {
    const dropped = new Set(changes);
    this.pending = this.pending.filter((change) => !dropped.has(change));
    for (const change of dropped) {
      this.held.delete(change);
      this.storage.remove(change);
    }
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
