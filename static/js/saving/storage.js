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

/**
 * Browsers hold unsent changes across upgrades, so the sheet's address keeps its stored name, `scope`.
 * @param {PendingChange} change
 */
function toJson({ sheetUrl, ...rest }) {
  return JSON.stringify({ scope: sheetUrl, ...rest });
}

/**
 * @param {string} json
 * @returns {PendingChange}
 */
function fromJson(json) {
  const { scope, ...rest } = JSON.parse(json);
  return { sheetUrl: scope, ...rest };
}

export class OutboxStorage {
  /** Whether the browser has refused to keep something. */
  hasFailed = false;
  #prefix;

  /** @param {string} owner */
  constructor(owner) {
    this.#prefix = `ortolan/outbox/${owner}/`;
  }

  /** @param {PendingChange} change */
  #key(change) {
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

  /** @returns {PendingChange[]} */
  all() {
    const stored = this.#attempt(() => Object.entries(localStorage)) ?? [];
    return stored
      .filter(([key]) => key.startsWith(this.#prefix))
      .map(([, json]) => fromJson(json))
      .sort((first, second) => first.at - second.at || first.number - second.number);
  }

  /**
   * Another tab may have taken the change over, and then it must stay as it is.
   * @param {PendingChange} change
   */
  isUnsent(change) {
    const json = this.#attempt(() => localStorage.getItem(this.#key(change)));
    if (change.sent) return false;
    if (json) return !fromJson(json).sent;
    // Either storage never took the change, or another tab has saved and removed it.
    return this.hasFailed;
  }

  /** @param {PendingChange} change */
  put(change) {
    this.#attempt(() => localStorage.setItem(this.#key(change), toJson(change)));
  }

  /** @param {PendingChange} change */
  remove(change) {
    this.#attempt(() => localStorage.removeItem(this.#key(change)));
  }
}
