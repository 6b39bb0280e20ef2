/** Proposals, objections, replies and comments that are typed but not sent. Each has its own fields on the desk. */

import { newNotePrefix, positionIn, PURPOSE_SUFFIX } from "./field-keys.js";
import { overlap, positionsIn, segmentsInWords } from "./joins.js";
import { WHOLE_DOCUMENT } from "./round-text.js";

/**
 * @import {Sheet} from "../saving/sheet.js"
 * @import {Extent} from "./joins.js"
 *
 * @typedef {object} Purpose
 * @property {"propose" | "object" | "comment"} kind
 * @property {number} position
 * @property {number} last
 * @property {number[] | number | null} [replaces] The adopted proposals that the proposer had before them.
 * @property {boolean} [isApart] Whether a proposal has a box for each of its segments.
 * @property {number} [proposal] The one that is objected to.
 * @property {number} [thread] The one that is replied to.
 * @property {string} [quote]
 */

export class Note {
  /**
   * @param {Sheet} desk
   * @param {string} prefix Of its fields' keys.
   * @param {Purpose} purpose
   */
  constructor(desk, prefix, purpose) {
    this.desk = desk;
    this.prefix = prefix;
    this.purpose = purpose;
  }

  /** @param {string} part */
  #get(part) {
    return String(this.desk.get(`${this.prefix}/${part}`) ?? "");
  }

  /**
   * @param {string} part
   * @param {string} text
   */
  #set(part, text) {
    this.desk.set(`${this.prefix}/${part}`, text || null);
    this.#storePurpose();
  }

  /** A note is on the desk only while it has words. */
  #storePurpose() {
    this.desk.set(this.prefix + PURPOSE_SUFFIX, this.isEmpty ? null : JSON.stringify(this.purpose));
  }

  /** @param {Partial<Purpose>} changes */
  changePurpose(changes) {
    this.purpose = { ...this.purpose, ...changes };
    this.#storePurpose();
  }

  /** The reason, or the comment. */
  get remark() {
    return this.#get("note");
  }

  set remark(text) {
    this.#set("note", text);
  }

  /** A proposal's wording for each of its segments. */
  get wordings() {
    if (this.purpose.kind !== "propose") return [];
    return positionsIn(this.purpose).map((_, index) => this.#get(wordingPart(index)));
  }

  /** Those that are not given become empty. */
  set wordings(wordings) {
    this.wordings.forEach((_, index) => this.setWording(index, wordings[index] ?? ""));
  }

  /**
   * @param {number} index
   * @param {string} wording
   */
  setWording(index, wording) {
    this.#set(wordingPart(index), wording);
  }

  get isEmpty() {
    return !this.remark && !this.wordings.some(Boolean);
  }

  clear() {
    this.wordings = [];
    this.remark = "";
  }

  get noun() {
    if (this.purpose.kind === "propose") return "proposal";
    if (this.purpose.kind === "object") return "objection";
    return this.purpose.thread ? "reply" : "comment";
  }

  get place() {
    return this.purpose.position === WHOLE_DOCUMENT ? "the whole document" : segmentsInWords(this.purpose);
  }
}

/** @param {number} index */
function wordingPart(index) {
  return index ? `wording-${index}` : "wording";
}

/** @param {Purpose} purpose */
function identity({ kind, position, last, proposal, thread, quote }) {
  if (proposal || thread) return JSON.stringify([proposal, thread]);
  return JSON.stringify([kind, position, last, quote || ""]);
}

export class UnsentNotes {
  /** @param {Sheet} desk */
  constructor(desk) {
    this.desk = desk;
  }

  /** In the order of the document. */
  all() {
    const purposes = Object.entries(this.desk.entered()).filter(([key]) => key.endsWith(PURPOSE_SUFFIX));
    const notes = purposes.map(([key, purpose]) => {
      const position = positionIn(key);
      const prefix = key.slice(0, -PURPOSE_SUFFIX.length);
      return new Note(this.desk, prefix, { position, last: position, ...JSON.parse(String(purpose)) });
    });
    return notes.sort((first, second) => first.purpose.position - second.purpose.position);
  }

  /** @param {Extent} extent */
  on(extent) {
    return this.all().filter((note) => overlap(note.purpose, extent));
  }

  /**
   * The note that was begun for the same purpose, or else a new one.
   * @param {Purpose} purpose
   */
  noteFor(purpose) {
    const begun = this.all().find((note) => identity(note.purpose) === identity(purpose));
    return begun ?? new Note(this.desk, newNotePrefix(purpose.position), purpose);
  }
}
