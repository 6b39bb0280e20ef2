/** The outbox's copy in the browser. Each change has a key of its own, so tabs never overwrite each other. */

/**
 * @typedef {number | string | null} Value
 *
 * @typedef {object} Change
 * @property {string} sheetUrl The address of the sheet's values.
 * @property {string} title The sheet's name, for people.
 * @property {number} [lastCorrection] Tells the server which wordings the page showed.
 * @property {string} field
 * @property {string} label The field's name, for people.
 * @property {Value} old
 * @property {Value} new
 * @property {boolean} [isCounter] Its value is added to the field, and nobody would miss it.
 *
 * @typedef {object} Queueing
 * @property {string} writer The page on which the change was made.
 * @property {number} number Among that page's changes.
 * @property {number} at When it was made, which orders the changes of all pages.
 * @property {boolean} [sent] It may have reached the server, so it must stay as it is.
 *
 * @typedef {Change & Queueing} PendingChange
 */

const PROBE_KEY = "ortolan/probe";
// Room for a few documents' scores. With less, the storage is as good as full.
const PROBE_CHARACTERS = 50_000;

/**
 * Browsers hold unsent changes across upgrades, so the sheet's address keeps its stored name, `scope`.
 * @param {PendingChange} change
 */
function toJson({ sheetUrl, ...rest }) {
  return JSON.stringify({ scope: sheetUrl, ...rest });
}

/** @param {unknown} value */
export function isValue(value) {
  return value === null || typeof value === "string" || typeof value === "number";
}

/**
 * @param {string} json
 * @returns {PendingChange | null} Null if it is damaged.
 */
function fromJson(json) {
  try {
    const { scope, ...rest } = JSON.parse(json);
    const isWhole =
      [scope, rest.title, rest.field, rest.label, rest.writer].every((part) => typeof part === "string") &&
      /^\/\w/.test(scope) &&
      [rest.number, rest.at].every(Number.isInteger) &&
      [rest.old, rest.new].every(isValue);
    return isWhole ? { sheetUrl: scope, ...rest } : null;
  } catch {
    return null;
  }
}

export class OutboxStorage {
  /** Whether the browser has refused to keep something. */
  hasFailed = false;
  /** @type {Map<string, string>} By key, what `all` last found under this owner and could not read. */
  damaged = new Map();
  #prefix;

  /** @param {string} owner */
  constructor(owner) {
    this.#prefix = `ortolan/outbox/${owner}/`;
    this.#attempt(() => {
      localStorage.setItem(PROBE_KEY, " ".repeat(PROBE_CHARACTERS));
      localStorage.removeItem(PROBE_KEY);
    });
  }

  /** @param {string | null} key Null stands for all keys, as in a storage event. */
  owns(key) {
    return key === null || key.startsWith(this.#prefix);
  }

  /** @param {PendingChange} change */
  keyOf(change) {
    return `${this.#prefix}${change.writer}/${change.number}`;
  }

  /**
   * @template Result
   * @param {() => Result} access
   */
  #attempt(access) {
    try {
      return access();
    } catch {
      this.hasFailed = true;
      return undefined;
    }
  }

  /** @returns {PendingChange[]} In no order. */
  all() {
    const stored = this.#attempt(() => Object.entries(localStorage)) ?? [];
    const changes = [];
    this.damaged.clear();
    for (const [key, json] of stored) {
      if (!this.owns(key)) continue;
      const change = fromJson(json);
      if (change && this.keyOf(change) === key) changes.push(change);
      else this.damaged.set(key, json);
    }
    return changes;
  }

  removeDamaged() {
    for (const key of this.damaged.keys()) this.#attempt(() => localStorage.removeItem(key));
    this.damaged.clear();
  }

  /**
   * Another tab may have taken the change over, and then it must stay as it is.
   * @param {PendingChange} change
   */
  isUnsent(change) {
    const json = this.#attempt(() => localStorage.getItem(this.keyOf(change)));
    if (change.sent) return false;
    if (json) return !fromJson(json)?.sent;
    // Either storage never took the change, or another tab has saved and removed it.
    return this.hasFailed;
  }

  /** @param {PendingChange} change */
  put(change) {
    this.#attempt(() => localStorage.setItem(this.keyOf(change), toJson(change)));
  }

  /** @param {PendingChange} change */
  remove(change) {
    this.#attempt(() => localStorage.removeItem(this.keyOf(change)));
  }
}
