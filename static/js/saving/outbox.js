/** Changes that the server has not yet committed. docs/architecture.md describes the protocol. */

import { request } from "../http.js";
import { OutboxStorage } from "./storage.js";

/**
 * @import {Change, Entry, Value} from "./storage.js"
 * @typedef {{kind: "conflict", value: Value} | {kind: "refused" | "closed", reason: string}} Hold
 * @typedef {{closed: string, values: Record<string, Value>}} SheetState
 */

const QUIET_MS = 300;
const LONGEST_WAIT_MS = 2000;
const RETRY_MS = 2000;
const ASK_CLOSED_AGAIN_MS = 20_000;
// A character takes up to six bytes in JSON. A save may have 1 MB, and one that outlives its page 64 kB.
const BATCH_CHARACTERS = 150_000;
const PARTING_CHARACTERS = 20_000;
const GONE = "This work is no longer yours, or someone else has signed in here.";

/** Fires "change" whenever anything below has changed. */
export class Outbox extends EventTarget {
  /** @type {Entry[]} Oldest first, starting with what earlier pages left. */
  entries;
  /** @type {Map<Entry, Hold>} Those that wait for a person, and are not sent again meanwhile. */
  held = new Map();
  /** @type {"" | "offline" | "signed-out"} */
  trouble = "";
  /** @type {(scope: string, field: string, value: Value) => void} */
  onValue = () => {};
  /** @type {(scope: string, state: {closed: string, values?: Record<string, Value>}) => void} */
  onState = () => {};

  #writer = crypto.getRandomValues(new Uint32Array(3)).join("-").padEnd(8, "0");
  #number = 0;
  /** @type {Set<string>} Scopes whose values are to be fetched again. */
  #stale = new Set();
  /** @type {Promise<void> | null} */
  #sending = null;
  #timer = 0;
  #deadline = Infinity;

  /** @param {string} owner */
  constructor(owner) {
    super();
    this.storage = new OutboxStorage(owner);
    this.entries = this.storage.all();
    addEventListener("online", () => this.send());
    addEventListener("pagehide", () => this.#sendOnParting());
    document.addEventListener("visibilitychange", () => document.hidden && this.#sendOnParting());
    addEventListener("beforeunload", (event) => {
      if (this.storage.hasFailed && this.entries.some((entry) => !entry.isCounter)) event.preventDefault();
    });
  }

  /** @param {Change} change */
  add(change) {
    const last = this.entries.at(-1);
    // Later than all before it even if the clock is set back, since a later page sends in this order.
    const at = Math.max(Date.now(), (last?.at ?? 0) + 1);
    const entry = { ...change, writer: this.#writer, number: ++this.#number, at };
    const earlier = this.ofField(change.scope, change.field).at(-1);
    const replaces = earlier?.writer === this.#writer && this.storage.isUnsent(earlier);
    if (replaces) {
      entry.old = earlier.old;
      if (change.isCounter) entry.new = Number(earlier.new) + Number(change.new);
    }
    this.entries.push(entry);
    this.storage.put(entry);
    if (replaces) this.#drop([earlier]);
    if (!this.trouble) {
      this.#deadline = Math.min(this.#deadline, performance.now() + LONGEST_WAIT_MS);
      this.#sendIn(Math.min(QUIET_MS, this.#deadline - performance.now()));
    }
    this.#announce();
  }

  /**
   * @param {string} scope
   * @param {string} field
   */
  ofField(scope, field) {
    return this.entries.filter((entry) => entry.field === field && entry.scope === scope);
  }

  /** The newest held entry of each field. */
  problems() {
    const newest = new Map();
    for (const entry of this.entries) {
      if (this.held.has(entry)) newest.set(`${entry.scope} ${entry.field}`, entry);
    }
    return [...newest.values()].map((/** @type {Entry} */ entry) => ({
      entry,
      hold: /** @type {Hold} */ (this.held.get(entry)),
    }));
  }

  /**
   * Settles a conflict.
   * @param {Entry} entry
   * @param {Value} saved What the server has.
   * @param {boolean} keepMine
   */
  choose(entry, saved, keepMine) {
    const mine = this.ofField(entry.scope, entry.field);
    const { scope, title, field, label } = entry;
    for (const each of mine) each.sent = true; // So that the choice is not merged into one of them.
    if (keepMine) this.add({ scope, title, field, label, old: saved, new: (mine.at(-1) ?? entry).new });
    this.#drop(mine);
    this.onValue(scope, field, saved);
    this.#announce();
  }

  /** @param {Entry[]} entries */
  discard(entries) {
    this.#drop(
      entries
        .flatMap((entry) => this.ofField(entry.scope, entry.field))
        .filter((each) => this.held.has(each)),
    );
    this.#announce();
  }

  /**
   * Fetches a sheet's values, in turn with the saves so that an answer is never older than the last one.
   * @param {string} scope
   */
  refresh(scope) {
    this.#stale.add(scope);
    return this.send();
  }

  /** Resolves when all has been sent that can be. */
  send() {
    clearTimeout(this.#timer);
    this.#deadline = Infinity;
    this.#sending ??= this.#drain().finally(() => {
      this.#sending = null;
      if (this.trouble) this.#sendIn(RETRY_MS);
      else if (this.#nextBatch().length || this.#stale.size) this.#sendIn(0);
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
      for (const [entry] of closed) this.#stale.add(entry.scope);
      this.send();
    }, ASK_CLOSED_AGAIN_MS);
  }

  async #drain() {
    for (;;) {
      const batch = this.#nextBatch();
      const [stale] = this.#stale;
      if (!batch.length && !stale) return;
      const failure = await (batch.length ? this.#save(batch) : this.#fetch(stale));
      this.trouble = failure === null ? "" : failure === 401 || failure === 403 ? "signed-out" : "offline";
      this.#announce();
      if (this.trouble) return;
    }
  }

  /** The oldest changes of one page. After a failure it is the same batch again, so later ones can still merge. */
  #nextBatch(room = BATCH_CHARACTERS, { pastSent = false } = {}) {
    const waiting = this.entries.filter((entry) => !this.held.has(entry));
    const [first] = waiting;
    const end = waiting.findIndex((entry, index) => {
      room -= 100 + String(entry.old).length + String(entry.new).length;
      const belongs = entry.writer === first.writer && entry.scope === first.scope;
      return index > 0 && (room < 0 || !belongs || (first.sent && !entry.sent && !pastSent));
    });
    return end < 0 ? waiting : waiting.slice(0, end);
  }

  /** @param {Entry[]} batch */
  #post(batch, keepalive = false) {
    for (const entry of batch.filter((each) => !each.sent)) {
      entry.sent = true;
      this.storage.put(entry);
    }
    const changes = batch.map(({ number, field, old, new: value }) => ({ number, field, old, new: value }));
    return request(batch[0].scope, { writer: batch[0].writer, changes }, { keepalive });
  }

  /** The answer may never be read. The entries stay, and the server takes a repeat for what it is. */
  #sendOnParting() {
    const batch = this.#nextBatch(PARTING_CHARACTERS, { pastSent: true });
    if (batch.length) this.#post(batch, true);
  }

  /**
   * @param {Entry[]} batch
   * @returns {Promise<number | null>} The status, if the request has to be made again.
   */
  async #save(batch) {
    const { status, data } = await this.#post(batch);
    const { scope } = batch[0];
    if (status === 200 && data.answers) {
      batch.forEach((entry, index) => this.#hear(entry, data.answers[index]));
    } else if (status === 404 || status === 409) {
      this.#close(scope, status === 404 ? GONE : data.detail);
      if (status === 409) this.#stale.add(scope);
    } else if (status === 400 || status === 413) {
      for (const entry of batch) this.#hear(entry, { outcome: "refused", reason: data.detail });
    } else {
      return status;
    }
    return null;
  }

  /**
   * @param {Entry} entry
   * @param {{outcome: string, value?: Value, reason?: string}} answer
   */
  #hear(entry, { outcome, value = null, reason = "" }) {
    const chain = this.ofField(entry.scope, entry.field);
    if (!chain.includes(entry)) return;
    if (outcome === "refused") {
      if (entry.isCounter) this.#drop([entry]);
      else this.held.set(entry, { kind: "refused", reason });
      this.#stale.add(entry.scope);
      return;
    }
    if (outcome === "saved" || value === entry.new) this.#drop(chain.slice(0, chain.indexOf(entry) + 1));
    else this.held.set(entry, { kind: "conflict", value });
    this.onValue(entry.scope, entry.field, value);
  }

  /**
   * @param {string} scope
   * @returns {Promise<number | null>} The status, if the request has to be made again.
   */
  async #fetch(scope) {
    const { status, data } = await request(scope);
    if (status === 404) this.#close(scope, GONE);
    else if (status === 200 && data.values) this.#reconsider(scope, data);
    else return status;
    this.#stale.delete(scope);
    return null;
  }

  /**
   * @param {string} scope
   * @param {SheetState} state
   */
  #reconsider(scope, state) {
    for (const { entry, hold } of this.problems().filter((each) => each.entry.scope === scope)) {
      const value = state.values[entry.field] ?? null;
      if (value === entry.new) this.discard([entry]);
      else if (hold.kind === "conflict") hold.value = value;
    }
    for (const [entry, hold] of this.held) {
      if (entry.scope === scope && hold.kind === "closed" && !state.closed) this.held.delete(entry);
    }
    this.onState(scope, state);
  }

  /**
   * @param {string} scope
   * @param {string} reason
   */
  #close(scope, reason) {
    const entries = this.entries.filter((entry) => entry.scope === scope);
    for (const entry of entries) this.held.set(entry, { kind: "closed", reason });
    this.#drop(entries.filter((entry) => entry.isCounter));
    this.onState(scope, { closed: reason });
  }

  /** @param {Entry[]} entries */
  #drop(entries) {
    const dropped = new Set(entries);
    this.entries = this.entries.filter((entry) => !dropped.has(entry));
    for (const entry of dropped) {
      this.held.delete(entry);
      this.storage.remove(entry);
    }
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
