/** The one place where anything is typed. It shows one note at a time, and its boxes outlive every redrawing. */

import { byId, make, setText } from "../dom.js";
import { changes } from "../text/diff.js";
import { limitLength, showIn, typedText } from "../text/editable.js";
import { trackedChanges } from "../text/marks.js";
import { command } from "./controls.js";
import { asLines, asProse, overlap, positionsIn, widened } from "./joins.js";
import { wordingsOf } from "./passage.js";
import { redraw } from "./redraw.js";
import { WHOLE_DOCUMENT } from "./round-text.js";

/**
 * @import {Extent} from "./joins.js"
 * @import {Note, Purpose, UnsentNotes} from "./notes.js"
 * @import {RoundText} from "./round-text.js"
 */

const SEND_LABELS = { propose: "Propose", object: "Object", comment: "Send" };
const UNSPACED_LANGUAGE = /^(ja|zh|th|cmn|yue)\b/;
const EXCERPT_CHARACTERS = 40;

export class Composer {
  /** @type {Note | null} The one that is open. */
  note = null;
  /** @type {Extent} What is selected in the outline. */
  #selected = { position: WHOLE_DOCUMENT, last: WHOLE_DOCUMENT };
  #wordingBoxes = [byId("wording", HTMLTextAreaElement)];
  #remarkBox = byId("note", HTMLTextAreaElement);
  #lastUsedBox = this.#remarkBox;

  /**
   * @param {RoundText} roundText
   * @param {UnsentNotes} notes
   */
  constructor(roundText, notes) {
    this.roundText = roundText;
    this.notes = notes;
    this.#saveAsTyped(this.#wordingBoxes[0], (note, text) => note.setWording(0, text));
    this.#saveAsTyped(this.#remarkBox, (note, text) => {
      note.remark = text;
    });
  }

  /**
   * @param {HTMLTextAreaElement} box
   * @param {(note: Note, text: string) => void} save
   */
  #saveAsTyped(box, save) {
    limitLength(box, this.roundText.page.characters, (reason) => setText(byId("remark"), reason));
    box.addEventListener("input", () => this.note && save(this.note, typedText(box)));
    box.addEventListener("focus", () => {
      this.#lastUsedBox = box;
    });
  }

  /**
   * Puts the open note aside if the selection has left it.
   * @param {Extent} selected
   */
  follow(selected) {
    this.#selected = selected;
    if (this.note && !overlap(this.note.purpose, selected)) this.close();
  }

  /** Shows a note that was begun on the selection, without taking the focus. */
  resume() {
    const [begun] = this.notes.on(this.#selected);
    if (begun && !this.note && this.roundText.mayComment) this.#switchTo(begun);
  }

  /** @param {string} prefix Of an unsent note. */
  continueWith(prefix) {
    this.#switchTo(this.notes.all().find((note) => note.prefix === prefix) ?? null);
    this.focus();
  }

  /** @param {Purpose} purpose */
  open(purpose) {
    this.#switchTo(this.notes.noteFor(purpose));
    this.focus();
  }

  /** What has been typed is kept for later. */
  close() {
    this.#switchTo(null);
  }

  focus() {
    this.#lastUsedBox.focus();
  }

  /** @param {Note | null} note */
  #switchTo(note) {
    const previous = this.note;
    this.note = note;
    if (previous && previous.prefix !== note?.prefix && !this.#hasOwnWords(previous)) previous.clear();
    this.#lastUsedBox = note?.purpose.kind === "propose" ? this.#wordingBoxes[0] : this.#remarkBox;
    this.show();
  }

  /** @param {Note} note */
  #hasOwnWords(note) {
    if (note.remark || note.purpose.kind !== "propose") return Boolean(note.remark);
    const wording = asProse(note.wordings);
    return wording !== "" && wording !== this.roundText.passageAt(note.purpose).text;
  }

  /**
   * Goes on with the proposal that has been begun for the segments, or else starts from the wordings.
   * @param {Extent} extent
   * @param {(string | null)[]} wordings
   */
  propose(extent, wordings) {
    const note = this.#proposalFor(extent);
    if (!note.wordings.some(Boolean)) this.#fill(note, wordings);
    this.#openProposal(note);
  }

  /**
   * Starts from the wordings, in place of any that have been begun for the segments.
   * @param {Extent} extent
   * @param {(string | null)[]} wordings
   */
  proposeInstead(extent, wordings) {
    const note = this.#proposalFor(extent);
    const begun = asProse(note.wordings);
    const isOwn = ![asProse(wordings), this.roundText.passageAt(extent).text, ""].includes(begun);
    if (isOwn && !confirm("Replace the proposal that you have begun?")) return;
    this.#fill(note, wordings);
    this.#openProposal(note);
  }

  /**
   * @param {Extent} extent
   * @param {string} words
   */
  addWords(extent, words) {
    const isWriting = this.note?.purpose.kind === "propose";
    const note = this.note && isWriting ? this.note : this.#proposalFor(extent);
    const index = isWriting ? Math.max(0, this.#wordingBoxes.indexOf(this.#lastUsedBox)) : 0;
    const begun = note.wordings[index];
    const usesSpaces = !UNSPACED_LANGUAGE.test(this.roundText.page.target.lang);
    const needsSpace = usesSpaces && /\S$/.test(begun) && !/^[\s.,;:!?]/.test(words);
    note.setWording(index, needsSpace ? `${begun} ${words}` : begun + words);
    this.#openProposal(note, index);
  }

  /**
   * Gives the open proposal a box for each of its segments, or one for them all.
   * @param {boolean} isApart
   */
  setApart(isApart) {
    if (!this.note) return;
    if (!isApart) this.note.wordings = [asProse(this.note.wordings)];
    this.note.changePurpose({ isApart });
    this.#openProposal(this.note);
  }

  /** @param {Extent} extent */
  #proposalFor({ position, last }) {
    const replaces = this.roundText.passageAt({ position, last }).adopted;
    return this.notes.noteFor({ kind: "propose", position, last, replaces });
  }

  /**
   * @param {Note} note
   * @param {(string | null)[]} wordings
   */
  #fill(note, wordings) {
    note.changePurpose({ isApart: wordings.slice(1).some(Boolean) });
    note.wordings = wordings.map((wording) => wording ?? "");
  }

  /** @param {Note} note */
  #openProposal(note, index = 0) {
    this.#switchTo(note);
    const box = this.#wordingBoxes[index];
    box.focus();
    box.setSelectionRange(box.value.length, box.value.length);
  }

  /**
   * Undefined once the proposal is no longer open.
   * @param {Note} objection
   */
  #objectedTo({ purpose }) {
    return this.roundText.passageAt(purpose).openProposals.find(({ id }) => id === purpose.proposal);
  }

  /**
   * An objection to a proposal that has been decided can still be sent as a comment.
   * @param {Note} note
   */
  #kindOf(note) {
    return note.purpose.kind === "object" && !this.#objectedTo(note) ? "comment" : note.purpose.kind;
  }

  /** @param {Note} note */
  #title(note) {
    const { purpose } = note;
    if (purpose.kind === "propose") {
      const isOne = purpose.last > purpose.position && !purpose.isApart;
      return `Your proposal for ${note.place}${isOne ? ", as one" : ""}`;
    }
    if (purpose.kind === "object") {
      const proposal = this.#objectedTo(note);
      if (!proposal) return "The proposal is no longer open. You can send your objection as a comment";
      return `Your objection to “${asProse(wordingsOf(proposal))}”`;
    }
    if (purpose.thread) return "Your reply";
    return purpose.quote ? `Your comment on “${purpose.quote}”` : `Your comment on ${note.place}`;
  }

  show() {
    const { note, roundText } = this;
    if (!note && byId("composer").contains(document.activeElement)) byId("detail").focus();
    byId("composer").hidden = !note;
    byId("starters").hidden = !roundText.mayComment;
    const others = this.notes.on(this.#selected).filter(({ prefix }) => prefix !== note?.prefix);
    redraw(byId("unsent"), others.map(continueButton));
    if (note) this.#showNote(note);
  }

  /** @param {Note} note */
  #showNote(note) {
    const { purpose, wordings } = note;
    const kind = this.#kindOf(note);
    this.#showWordings(note);
    showIn(this.#remarkBox, note.remark);
    const working = kind === "propose" ? asLines(this.roundText.passageAt(purpose).wordings) : "";
    const hasChanges = working && working !== asLines(wordings);
    const ownChanges = hasChanges ? trackedChanges(changes(working, asLines(wordings))) : [];
    byId("own-changes").replaceChildren(...ownChanges);
    const remarkLabel = kind === "comment" ? "Comment" : "Reason";
    this.#remarkBox.placeholder = remarkLabel;
    this.#remarkBox.ariaLabel = remarkLabel;
    setText(byId("composer-title"), this.#title(note));
    setText(byId("send"), SEND_LABELS[kind]);
    byId("keep-apart").hidden = wordings.length < 2 || Boolean(purpose.isApart);
    byId("make-one").hidden = wordings.length < 2 || !purpose.isApart;
  }

  /** @param {Note} note */
  #showWordings({ purpose, wordings }) {
    const shown = purpose.isApart ? wordings : wordings.slice(0, 1);
    while (this.#wordingBoxes.length < shown.length) this.#addWordingBox();
    this.#wordingBoxes.forEach((box, index) => {
      box.hidden = index >= shown.length;
      showIn(box, shown[index] ?? "");
      if (!index) return;
      box.ariaLabel = `Proposed text of segment ${purpose.position + index}`;
      box.placeholder = `Segment ${purpose.position + index}. Left empty, it is joined to the one before`;
    });
  }

  #addWordingBox() {
    const index = this.#wordingBoxes.length;
    const box = make("textarea", { rows: 1, ...this.roundText.page.target });
    this.#wordingBoxes[index - 1].after(box);
    this.#wordingBoxes.push(box);
    this.#saveAsTyped(box, (note, text) => note.setWording(index, text));
  }

  discard() {
    const { note } = this;
    if (!note || (this.#hasOwnWords(note) && !confirm(`Discard this ${note.noun}?`))) return;
    note.clear();
    this.close();
  }

  /** @returns {Promise<string>} Why it was not sent, or empty. */
  async send() {
    // Another note may be open by the time the answer comes.
    const { note } = this;
    if (!note) return "";
    const { wordings, remark } = note;
    const refusal = await this.#request(note);
    if (refusal) {
      // With an answer, the proposer has now been told of any new working text.
      if (note.purpose.kind === "propose" && !this.roundText.trouble) this.#catchUp(note);
    } else if (note.remark === remark && asLines(note.wordings) === asLines(wordings)) {
      // Otherwise more has been typed meanwhile, and stays.
      note.clear();
      if (this.note?.prefix === note.prefix) this.close();
    }
    return refusal;
  }

  /** @param {Note} note */
  #request(note) {
    const { position, last, replaces, proposal, thread, quote } = note.purpose;
    const kind = this.#kindOf(note);
    const doing = `your ${note.noun} on ${note.place}`;
    if (kind === "comment") {
      const place = position === WHOLE_DOCUMENT ? {} : { position, last_position: last };
      return this.roundText.act("comment", { ...place, body: note.remark, thread, quote }, doing);
    }
    const positions = positionsIn(note.purpose);
    if (kind === "object") {
      return this.roundText.act("object", { proposal, reason: note.remark }, doing, positions);
    }
    const [wording, ...following] = note.wordings;
    const body = { position, wording, following, reason: note.remark, replaces };
    return this.roundText.act("propose", body, doing, positions);
  }

  /**
   * Sets a refused proposal against the working text as it now is, with any segments joined to it since.
   * @param {Note} note
   */
  #catchUp(note) {
    const extent = widened(note.purpose, this.roundText.workingWordings);
    if (positionsIn(extent).length > note.wordings.length) {
      note.wordings = [asProse(note.wordings)];
      note.changePurpose({ ...extent, isApart: false });
    }
    note.changePurpose({ replaces: this.roundText.passageAt(extent).adopted });
  }
}

/** @param {Note} note */
function continueButton(note) {
  const words = [...(asProse(note.wordings) || note.remark)];
  const excerpt =
    words.slice(0, EXCERPT_CHARACTERS).join("") + (words.length > EXCERPT_CHARACTERS ? "…" : "");
  return command(`Your unsent ${note.noun}: “${excerpt}”`, "continueNote", note.prefix);
}
