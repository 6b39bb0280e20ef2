/**
 * The one place where anything is typed. It is never redrawn, and what it holds is saved like a draft.
 * Each segment has one proposed text and one note, so a note whose proposal has gone can still be sent as a comment.
 */

import { byId, setText } from "../dom.js";
import { changes } from "../text/diff.js";
import { limitLength, showIn, typedText } from "../text/editable.js";
import { trackedChanges } from "../text/marks.js";
import { unsentKey } from "./field-keys.js";
import { WHOLE_DOCUMENT } from "./round-text.js";

/**
 * @import {UnsentPart} from "./field-keys.js"
 * @import {RoundText} from "./round-text.js"
 * @import {Sheet} from "../saving/sheet.js"
 * @typedef {{kind: "propose", replaces: number | null} | {kind: "object", proposal: number} | {kind: "comment", thread?: number, quote?: string}} Purpose
 */

const SEND_LABELS = { propose: "Propose", object: "Object", comment: "Send" };
const UNSPACED_LANGUAGE = /^(ja|zh|th|cmn|yue)\b/;

export class Composer {
  position = WHOLE_DOCUMENT;
  #wording = byId("wording", HTMLTextAreaElement);
  #note = byId("note", HTMLTextAreaElement);

  /**
   * @param {RoundText} roundText
   * @param {Sheet} desk
   */
  constructor(roundText, desk) {
    this.roundText = roundText;
    this.desk = desk;
    this.#saveAsTyped(this.#wording, "wording");
    this.#saveAsTyped(this.#note, "note");
  }

  /**
   * @param {HTMLTextAreaElement} area
   * @param {UnsentPart} part
   */
  #saveAsTyped(area, part) {
    limitLength(area, this.roundText.page.characters, (reason) => setText(byId("remark"), reason));
    area.addEventListener("input", () => this.#set(part, typedText(area)));
  }

  /** @param {UnsentPart} part */
  #get(part, position = this.position) {
    return String(this.desk.get(unsentKey(position, part)) ?? "");
  }

  /**
   * @param {UnsentPart} part
   * @param {string} text
   */
  #set(part, text, position = this.position) {
    this.desk.set(unsentKey(position, part), text || null);
  }

  /** @returns {Purpose | null} */
  get purpose() {
    return JSON.parse(this.#get("purpose") || "null");
  }

  get #segment() {
    return this.roundText.state.segments[this.position - 1];
  }

  /** @param {Purpose} purpose */
  open(purpose) {
    this.#set("purpose", JSON.stringify(purpose));
    const area = purpose.kind === "propose" ? this.#wording : this.#note;
    area.focus();
  }

  /**
   * Starts a proposal from a text, unless one has been begun.
   * @param {string} text
   */
  propose(text) {
    this.#openProposal(this.#get("wording") || text);
  }

  /**
   * Starts a proposal from a text, in place of any that has been begun.
   * @param {string} text
   */
  proposeInstead(text) {
    const begun = this.#get("wording");
    if (begun && begun !== text && !confirm("Replace the proposal that you have begun?")) return;
    this.#openProposal(text);
  }

  /** @param {string} words */
  addWords(words) {
    const begun = this.#get("wording");
    const usesSpaces = !UNSPACED_LANGUAGE.test(this.roundText.page.target.lang);
    const needsSpace = usesSpaces && /\S$/.test(begun) && !/^[\s.,;:!?]/.test(words);
    this.#openProposal(needsSpace ? `${begun} ${words}` : begun + words);
  }

  /** @param {string} wording */
  #openProposal(wording) {
    this.#set("wording", wording);
    const { purpose } = this;
    this.open(purpose?.kind === "propose" ? purpose : { kind: "propose", replaces: this.#segment.adopted });
    this.#wording.setSelectionRange(this.#wording.value.length, this.#wording.value.length);
  }

  /** @param {Purpose} purpose */
  #title(purpose) {
    if (purpose.kind === "propose") return "Your proposal";
    if (purpose.kind === "object") {
      const proposal = this.#segment.proposals.find(({ id }) => id === purpose.proposal);
      return `Your objection to “${proposal?.wording ?? ""}”`;
    }
    if (purpose.thread) return "Your reply";
    return purpose.quote ? `Your comment on “${purpose.quote}”` : "Your comment";
  }

  show() {
    const { purpose } = this;
    if (!purpose && byId("composer").contains(document.activeElement)) byId("detail").focus();
    byId("composer").hidden = !purpose;
    byId("starters").hidden = !this.roundText.mayComment;
    const mayPropose = this.roundText.mayDecide && this.position !== WHOLE_DOCUMENT;
    for (const element of document.querySelectorAll("[data-for-creators]")) {
      element.toggleAttribute("hidden", !mayPropose);
    }
    showIn(this.#wording, this.#get("wording"));
    showIn(this.#note, this.#get("note"));
    if (purpose) this.#showPurpose(purpose);
  }

  /** @param {Purpose} purpose */
  #showPurpose(purpose) {
    const isProposal = purpose.kind === "propose";
    this.#wording.hidden = !isProposal;
    const workingText = this.#segment?.text;
    const wording = this.#get("wording");
    const hasChanges = isProposal && workingText && workingText !== wording;
    const ownChanges = hasChanges ? trackedChanges(changes(workingText, wording)) : [];
    byId("own-changes").replaceChildren(...ownChanges);
    const noteLabel = purpose.kind === "comment" ? "Comment" : "Reason";
    this.#note.placeholder = noteLabel;
    this.#note.ariaLabel = noteLabel;
    setText(byId("composer-title"), this.#title(purpose));
    setText(byId("send"), SEND_LABELS[purpose.kind]);
  }

  discard() {
    const wording = this.#get("wording");
    const hasOwnWording = wording && wording !== this.#segment?.text;
    const hasText = this.#get("note") || hasOwnWording;
    if (hasText && !confirm("Discard what you have typed here?")) return;
    this.#set("wording", "");
    this.#set("note", "");
    this.#set("purpose", "");
  }

  /** @returns {Promise<string>} Why it was not sent, or empty. */
  async send() {
    // The selection may move before the answer comes.
    const { purpose, position } = this;
    if (!purpose) return "";
    const wording = purpose.kind === "propose" ? this.#get("wording") : "";
    const note = this.#get("note");
    const refusal = await this.#request(purpose, wording, note);
    if (!refusal) {
      // Only what was sent is cleared: more may have been typed meanwhile.
      if (this.#get("wording", position) === wording) this.#set("wording", "", position);
      if (this.#get("note", position) === note) this.#set("note", "", position);
    }
    const nextPurpose = this.#purposeAfterSending(purpose, position, refusal);
    this.#set("purpose", nextPurpose ? JSON.stringify(nextPurpose) : "", position);
    return refusal;
  }

  /**
   * @param {Purpose} purpose
   * @param {string} wording
   * @param {string} note
   */
  #request(purpose, wording, note) {
    const { roundText, position } = this;
    if (purpose.kind === "propose") {
      return roundText.act("propose", { position, wording, reason: note, replaces: purpose.replaces });
    }
    if (purpose.kind === "object") {
      return roundText.act("object", { proposal: purpose.proposal, reason: note });
    }
    return roundText.act("comment", {
      position: position === WHOLE_DOCUMENT ? null : position,
      body: note,
      thread: purpose.thread,
      quote: purpose.quote,
    });
  }

  /**
   * The composer stays open for whatever is still unsent.
   * @param {Purpose} purpose
   * @param {number} position
   * @param {string} refusal
   * @returns {Purpose | null}
   */
  #purposeAfterSending(purpose, position, refusal) {
    const isUnfinished = refusal || this.#get("note", position);
    if (isUnfinished && purpose.kind !== "propose") return purpose;
    if (!isUnfinished && !this.#get("wording", position)) return null;
    return { kind: "propose", replaces: this.roundText.state.segments[position - 1].adopted };
  }
}
