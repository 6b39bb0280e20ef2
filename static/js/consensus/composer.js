/**
 * The one place where anything is typed. It is never redrawn, and what it holds is saved like a draft.
 * Each segment has one proposed text and one note, so a note whose proposal has gone can still be sent as a comment.
 */

import { byId, setText } from "../dom.js";
import { changes } from "../text/diff.js";
import { showIn, typedText } from "../text/editable.js";
import { trackedChanges } from "../text/marks.js";

/**
 * @import {Room} from "./room.js"
 * @import {Sheet} from "../saving/sheet.js"
 * @typedef {{kind: "propose", replaces: number | null} | {kind: "object", proposal: number} | {kind: "comment", thread?: number, quote?: string}} Purpose
 */

export class Composer {
  position = 0;
  #wording = byId("wording", HTMLTextAreaElement);
  #note = byId("note", HTMLTextAreaElement);

  /**
   * @param {Room} room
   * @param {Sheet} desk
   */
  constructor(room, desk) {
    this.room = room;
    this.desk = desk;
    for (const area of [this.#wording, this.#note]) {
      area.maxLength = room.page.characters;
      area.addEventListener("input", () => desk.set(this.#field(area.id), typedText(area) || null));
    }
  }

  /** @param {string} name */
  #field(name, position = this.position) {
    return `unsent/${position}/${name}`;
  }

  /** @param {string} name */
  #get(name) {
    return String(this.desk.get(this.#field(name)) ?? "");
  }

  /** @returns {Purpose | null} */
  get purpose() {
    return JSON.parse(this.#get("purpose") || "null");
  }

  get #segment() {
    return this.room.state.segments[this.position - 1];
  }

  /** @param {Purpose} purpose */
  open(purpose) {
    this.desk.set(this.#field("purpose"), JSON.stringify(purpose));
    (purpose.kind === "propose" ? this.#wording : this.#note).focus();
  }

  /**
   * Starts a proposal from a text, or adds words to the one that is being written.
   * @param {string} text
   */
  propose(text, { append = false, replace = false } = {}) {
    const typed = this.#get("wording");
    if (typed && replace && typed !== text && !confirm("Replace the proposal that you have begun?")) return;
    const space =
      /^(ja|zh|th|cmn|yue)\b/.test(this.room.page.target.lang) ||
      /\s$/.test(typed) ||
      /^[\s.,;:!?]/.test(text)
        ? ""
        : " ";
    this.desk.set(
      this.#field("wording"),
      (typed && append ? typed + space + text : typed && !replace ? typed : text) || null,
    );
    const { purpose } = this;
    this.open(purpose?.kind === "propose" ? purpose : { kind: "propose", replaces: this.#segment.adopted });
    this.#wording.setSelectionRange(this.#wording.value.length, this.#wording.value.length);
  }

  /** @param {Purpose} purpose */
  #title(purpose) {
    if (purpose.kind === "propose") return "Your proposal";
    if (purpose.kind === "object") {
      const proposal = this.#segment.proposals.find((each) => each.id === purpose.proposal);
      return `Your objection to “${proposal?.wording ?? ""}”`;
    }
    return purpose.thread
      ? "Your reply"
      : purpose.quote
        ? `Your comment on “${purpose.quote}”`
        : "Your comment";
  }

  show() {
    const { purpose } = this;
    if (!purpose && byId("composer").contains(document.activeElement)) byId("detail").focus();
    byId("composer").hidden = !purpose;
    byId("starters").hidden = !this.room.mayTalk;
    for (const each of document.querySelectorAll("[data-for-creators]"))
      each.toggleAttribute("hidden", !this.room.mayDecide || !this.position);
    showIn(this.#wording, this.#get("wording"));
    showIn(this.#note, this.#get("note"));
    if (!purpose) return;
    const isProposal = purpose.kind === "propose";
    const [working, typed] = [this.#segment?.text, this.#get("wording")];
    this.#wording.hidden = !isProposal;
    byId("own-changes").replaceChildren(
      ...(isProposal && working && working !== typed ? trackedChanges(changes(working, typed)) : []),
    );
    this.#note.ariaLabel = this.#note.placeholder = purpose.kind === "comment" ? "Comment" : "Reason";
    setText(byId("composer-title"), this.#title(purpose));
    setText(byId("send"), { propose: "Propose", object: "Object", comment: "Send" }[purpose.kind]);
  }

  discard() {
    const hasText =
      this.#get("note") || (this.#get("wording") && this.#get("wording") !== this.#segment?.text);
    if (hasText && !confirm("Discard what you have typed here?")) return;
    for (const name of ["wording", "note", "purpose"]) this.desk.set(this.#field(name), null);
  }

  /** @returns {Promise<string>} Why it was not sent, or empty. */
  async send() {
    const { purpose, position, desk } = this;
    if (!purpose) return "";
    const sent = { wording: purpose.kind === "propose" ? this.#get("wording") : "", note: this.#get("note") };
    const refusal = await (purpose.kind === "propose"
      ? this.room.act("propose", {
          position,
          wording: sent.wording,
          reason: sent.note,
          replaces: purpose.replaces,
        })
      : purpose.kind === "object"
        ? this.room.act("object", { proposal: purpose.proposal, reason: sent.note })
        : this.room.act("comment", {
            position: position || null,
            body: sent.note,
            thread: purpose.thread,
            quote: purpose.quote,
          }));
    const field = (/** @type {string} */ name) => this.#field(name, position);
    // Only what was sent is cleared: more may have been typed meanwhile.
    if (!refusal)
      for (const [name, text] of Object.entries(sent))
        if (desk.get(field(name)) === text) desk.set(field(name), null);
    const proposing = () => ({ kind: "propose", replaces: this.room.state.segments[position - 1].adopted });
    const isStillWanted = desk.get(field("note")) || refusal;
    const next =
      isStillWanted && purpose.kind !== "propose"
        ? purpose
        : isStillWanted || desk.get(field("wording"))
          ? proposing()
          : null;
    desk.set(field("purpose"), next && JSON.stringify(next));
    return refusal;
  }
}
