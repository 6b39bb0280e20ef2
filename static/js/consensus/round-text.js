/** The round text as the server has it, kept current, and the actions that change it. */

import { request } from "../http.js";
import { within } from "./joins.js";
import { extentOf, intoPassages, Passage } from "./passage.js";

/**
 * @import {Extent} from "./joins.js"
 *
 * @typedef {{lang: string, dir: string}} Language
 * @typedef {{owner: string | null, title: string, api: string, textPage: string, draftPage: string, characters: number, source: Language, target: Language}} PageData
 * @typedef {{id: number, by: string, at: string, body: string}} Comment
 * @typedef {{id: number, position: number | null, last_position: number | null, quote: string, resolved: boolean, opener: string, comments: Comment[]}} Thread
 *
 * @typedef {object} Proposal
 * @property {number} id
 * @property {string} by
 * @property {number} position
 * @property {string} wording
 * @property {string[]} following
 * @property {string} reason
 * @property {"open" | "adopted" | "superseded" | "withdrawn"} fate
 * @property {string[]} backers
 * @property {{by: string, reason: string}[]} objections
 * @property {number[]} departs_from
 *
 * @typedef {object} Segment
 * @property {number} position
 * @property {string} source
 * @property {(string | null)[]} drafts
 * @property {number | null} difference
 * @property {string | null} text
 * @property {number | null} adopted
 * @property {string | null} as_last_signed
 * @property {number[]} terms
 * @property {number[]} departs_from
 * @property {Proposal[]} proposals
 * @property {Thread[]} threads
 * @property {"" | "propose" | "respond" | "objection"} task
 *
 * @typedef {{step: number, description: string, positions: number[], can_be_undone: boolean}} Decision
 *
 * @typedef {object} Me
 * @property {string | null} id
 * @property {string} part
 * @property {number | null} last_signed
 * @property {"" | "owed" | "handed-in"} draft
 * @property {number[]} identical
 * @property {Decision[]} decisions
 *
 * @typedef {object} State
 * @property {number} revision
 * @property {string} halted
 * @property {string} stage
 * @property {string} stage_label
 * @property {boolean | null} optimal
 * @property {number} version
 * @property {number} pass
 * @property {Me} me
 * @property {{id: string, name: string, part: string, signed: boolean, owes_draft: boolean}[]} panel
 * @property {{at: string, text: string}[]} notices
 * @property {{label: string, by: string | null, is_machine: boolean, translation: string}[]} drafts
 * @property {{id: number, source: string, target: string}[]} terms
 * @property {Thread[]} threads
 * @property {Segment[]} segments
 */

const POLL_MS = 1000;
/** The position that stands for no segment, but for the document itself. */
export const WHOLE_DOCUMENT = 0;

/** @param {number} status */
function troubleOf(status) {
  if (status === 200) return "";
  if (status === 404) return "You are no longer on this panel.";
  if (status === 401 || status === 403) return "You are signed out, so this page is not being updated.";
  return "The server cannot be reached, so this page may be out of date.";
}

/** Fires "change" when the state has, and "status" when its connection or the actions under way have. */
export class RoundText extends EventTarget {
  trouble = "";
  /** @type {{content: string, doing: string, positions: number[], outcome: Promise<string>}[]} Oldest first. */
  underWay = [];
  /** An action that got no answer keeps its key, so that trying again cannot do it twice. */
  #unanswered = { content: "", key: "" };

  /**
   * @param {PageData} page
   * @param {State} state
   */
  constructor(page, state) {
    super();
    this.page = page;
    this.state = state;
    this.passages = intoPassages(state.segments);
    this.#pollLater();
  }

  #pollLater() {
    setTimeout(async () => {
      if (!document.hidden) await this.refresh();
      this.#pollLater();
    }, POLL_MS);
  }

  get isOpen() {
    return !this.state.halted && this.state.stage !== "drafting" && this.state.stage !== "published";
  }

  get mayComment() {
    return this.isOpen && this.state.me.part !== "none";
  }

  get mayDecide() {
    return this.isOpen && this.state.me.part === "creator";
  }

  get mayChangeTerms() {
    return !this.state.halted && this.state.me.part === "creator";
  }

  get workingWordings() {
    return this.state.segments.map((segment) => segment.text);
  }

  /** @param {number} index Among the drafts. */
  draftWordings(index) {
    return this.state.segments.map((segment) => segment.drafts[index]);
  }

  /** @param {Extent} extent */
  passageAt(extent) {
    return new Passage(within(this.state.segments, extent));
  }

  get wholeText() {
    return new Passage(this.state.segments);
  }

  get creators() {
    return this.state.panel.filter((seat) => seat.part === "creator");
  }

  /** @param {string | null} id */
  nameOf(id) {
    if (id && id === this.state.me.id) return "You";
    return this.state.panel.find((seat) => seat.id === id)?.name ?? "";
  }

  /** @param {Thread} thread */
  awaitsMe(thread) {
    return this.mayComment && !thread.resolved && thread.comments.at(-1)?.by !== this.state.me.id;
  }

  /** @param {Proposal} proposal */
  hasMyStance(proposal) {
    const { id } = this.state.me;
    if (id === null) return false;
    return proposal.backers.includes(id) || proposal.objections.some((objection) => objection.by === id);
  }

  /**
   * In a run, a proposal is backed with the rest only if it has no rival.
   * @param {Passage[]} run
   */
  backableIn(run) {
    const open = new Map(
      run.flatMap((passage) => passage.openProposals).map((proposal) => [proposal.id, proposal]),
    );
    return [...open.values()].filter(
      (proposal) =>
        !this.hasMyStance(proposal) && this.passageAt(extentOf(proposal)).openProposals.length === 1,
    );
  }

  async refresh() {
    const { status, data } = await request(`${this.page.api}?since=${this.state.revision}`);
    const trouble = troubleOf(status);
    if (trouble !== this.trouble) {
      this.trouble = trouble;
      this.dispatchEvent(new Event("status"));
    }
    // A slow answer may be older than one that has come since.
    if (trouble || data.revision < this.state.revision) return;
    if (data.revision === this.state.revision && data.halted === this.state.halted) return;
    const segments = [...this.state.segments];
    for (const segment of data.segments ?? []) segments[segment.position - 1] = segment;
    this.state = { ...this.state, ...data, segments };
    this.passages = intoPassages(segments);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * The body says all that the action is about, so it means the same however long it waits for its turn.
   * Asked for again while under way, it happens once.
   * @param {string} action
   * @param {object} body
   * @param {string} doing What is being sent, such as "your signature".
   * @param {number[]} positions Those that it decides. They take no other decision until its result is shown.
   * @returns {Promise<string>} Why it was not done, or empty.
   */
  async act(action, body, doing, positions = []) {
    const content = JSON.stringify([action, body]);
    const same = this.underWay.find((sent) => sent.content === content);
    if (same) return same.outcome;
    const rival = this.underWay.find((sent) =>
      sent.positions.some((position) => positions.includes(position)),
    );
    if (rival) return `That was not done, since ${rival.doing} was still being sent.`;

    const turn = this.underWay.at(-1)?.outcome ?? Promise.resolve("");
    const outcome = turn.then(() => this.#send(action, body, content));
    this.underWay.push({ content, doing, positions, outcome });
    this.dispatchEvent(new Event("status"));
    const refusal = await outcome;
    this.underWay.shift();
    this.dispatchEvent(new Event("status"));
    return refusal;
  }

  /**
   * @param {string} action
   * @param {object} body
   * @param {string} content
   * @returns {Promise<string>}
   */
  async #send(action, body, content) {
    if (content !== this.#unanswered.content) {
      this.#unanswered = { content, key: crypto.getRandomValues(new Uint32Array(3)).join("-") };
    }
    const { status, data } = await request(`${this.page.api}${action}/`, {
      ...body,
      key: this.#unanswered.key,
    });
    if (status) {
      this.#unanswered = { content: "", key: "" };
      await this.refresh();
    }
    if (status === 200 || data.repeated) return "";
    return data.detail ?? "The server did not take that. What you typed is kept; try again.";
  }
}
