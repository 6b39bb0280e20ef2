/** The text as the server has it, kept current, and the actions that change it. */

import { request } from "../http.js";

/**
 * @typedef {{lang: string, dir: string}} Language
 * @typedef {{owner: string | null, title: string, api: string, characters: number, source: Language, target: Language}} PageData
 * @typedef {{id: number, by: string, at: string, body: string}} Comment
 * @typedef {{id: number, quote: string, resolved: boolean, opener: string, comments: Comment[]}} Thread
 *
 * @typedef {object} Proposal
 * @property {number} id
 * @property {string} by
 * @property {string} wording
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
 * @typedef {object} State
 * @property {number} revision
 * @property {string} halted
 * @property {string} stage
 * @property {string} stage_label
 * @property {boolean | null} optimal
 * @property {number} version
 * @property {number} pass
 * @property {{id: string | null, part: string, last_signed: number | null}} me
 * @property {{id: string, name: string, part: string, signed: boolean}[]} panel
 * @property {{at: string, text: string}[]} notices
 * @property {{label: string, by: string | null, is_machine: boolean, translation: string}[]} drafts
 * @property {{id: number, source: string, target: string}[]} terms
 * @property {Thread[]} threads
 * @property {Segment[]} segments
 */

const POLL_MS = 1000;

/** @param {Segment} segment */
export const openProposals = (segment) => segment.proposals.filter((each) => each.fate === "open");

/** Fires "change" when the state has, and "trouble" when its connection has. */
export class Room extends EventTarget {
  trouble = "";
  #refreshing = Promise.resolve();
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
    const poll = () => setTimeout(async () => (document.hidden || (await this.refresh()), poll()), POLL_MS);
    poll();
  }

  get isOpen() {
    return !this.state.halted && this.state.stage !== "drafting" && this.state.stage !== "published";
  }

  get mayTalk() {
    return this.isOpen && this.state.me.part !== "none";
  }

  get mayDecide() {
    return this.isOpen && this.state.me.part === "creator";
  }

  get creators() {
    return this.state.panel.filter((each) => each.part === "creator");
  }

  /** @param {string | null} id */
  nameOf(id) {
    return id && id === this.state.me.id
      ? "You"
      : (this.state.panel.find((each) => each.id === id)?.name ?? "");
  }

  /** @param {Thread} thread */
  awaitsMe(thread) {
    return this.mayTalk && !thread.resolved && thread.comments.at(-1)?.by !== this.state.me.id;
  }

  /** @param {Proposal} proposal */
  hasMyStance(proposal) {
    const { id } = this.state.me;
    return proposal.backers.some((each) => each === id) || proposal.objections.some((each) => each.by === id);
  }

  /** One at a time, so that an older answer never lands on a newer. */
  refresh() {
    this.#refreshing = this.#refreshing.then(() => this.#fetch());
    return this.#refreshing;
  }

  async #fetch() {
    const { status, data } = await request(`${this.page.api}?since=${this.state.revision}`);
    const trouble =
      status === 200
        ? ""
        : status === 404
          ? "You are no longer on this panel."
          : status === 401 || status === 403
            ? "You are signed out, so this page is not being updated."
            : "The server cannot be reached, so this page may be out of date.";
    if (trouble !== this.trouble) {
      this.trouble = trouble;
      this.dispatchEvent(new Event("trouble"));
    }
    if (trouble || (data.revision === this.state.revision && data.halted === this.state.halted)) return;
    const segments = [...this.state.segments];
    for (const segment of data.segments ?? []) segments[segment.position - 1] = segment;
    this.state = { ...this.state, ...data, segments };
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {string} action
   * @param {object} body
   * @returns {Promise<string>} Why it was not done, or empty.
   */
  async act(action, body = {}) {
    const content = JSON.stringify([action, body]);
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
