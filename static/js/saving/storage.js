/** The outbox's copy in the browser. Each change has a key of its own, so tabs never overwrite each other. */

/**
 * @typedef {number | string | null} Value
 *
 * @typedef {object} Change
 * @property {string} scope The address of the sheet's values.
 * @property {string} title The sheet's name, for people.
 * @property {string} field
 * @property {string} label The field's name, for people.
 * @property {Value} old
 * @property {Value} new
 * @property {boolean} [isCounter] Its value is added to the field, and nobody would miss it.
 *
 * @typedef {Change & {writer: string, number: number, at: number, sent?: boolean}} Entry
 */

export class OutboxStorage {
  /** Whether the browser has refused to keep something. */
  hasFailed = false;
  #prefix;

  /** @param {string} owner */
  constructor(owner) {
    this.#prefix = `ortolan/outbox/${owner}/`;
  }

  /** @param {Entry} entry */
  #key(entry) {
    return `${this.#prefix}${entry.writer}/${entry.number}`;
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

  /** @returns {Entry[]} */
  all() {
    const stored = this.#attempt(() => Object.entries(localStorage)) ?? [];
    return stored
      .filter(([key]) => key.startsWith(this.#prefix))
      .map(([, json]) => JSON.parse(json))
      .sort((one, other) => one.at - other.at || one.number - other.number);
  }

  /**
   * Another tab may have taken the entry over, and then it must stay as it is.
   * @param {Entry} entry
   */
  isUnsent(entry) {
    const json = this.#attempt(() => localStorage.getItem(this.#key(entry)));
    return !entry.sent && (json ? !JSON.parse(json).sent : this.hasFailed);
  }

  /** @param {Entry} entry */
  put(entry) {
    this.#attempt(() => localStorage.setItem(this.#key(entry), JSON.stringify(entry)));
  }

  /** @param {Entry} entry */
  remove(entry) {
    this.#attempt(() => localStorage.removeItem(this.#key(entry)));
  }
}
