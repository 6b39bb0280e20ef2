/** The round text as the server has it, kept current, and the actions that change it. */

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
/** The position that stands for no segment, but for the document itself. */
export const WHOLE_DOCUMENT = 0;

/** @param {Segment} segment */
export const openProposals = (segment) => segment.proposals.filter((proposal) => proposal.fate === "open");

/** @param {Thread[]} threads */
export const openThreads = (threads) => threads.filter((thread) => !thread.resolved);

/** @param {number} status */
function troubleOf(status) {
  if (status === 200) return "";
  if (status === 404) return "You are no longer on this panel.";
  if (status === 401 || status === 403) return "You are signed out, so this page is not being updated.";
  return "The server cannot be reached, so this page may be out of date.";
}

/** Fires "change" when the state has, and "trouble" when its connection has. */
export class RoundText extends EventTarget {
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
   * In a run, a proposal is backed with the rest only if it is its segment's only one.
   * @param {Segment[]} run
   */
  backableIn(run) {
    const backable = [];
    for (const segment of run) {
      const open = openProposals(segment);
      if (open.length === 1 && !this.hasMyStance(open[0])) backable.push({ segment, proposal: open[0] });
    }
    return backable;
  }

  /** One at a time, so that an older answer never lands on a newer. */
  refresh() {
    this.#refreshing = this.#refreshing.then(() => this.#fetch());
    return this.#refreshing;
  }

  async #fetch() {
    const { status, data } = await request(`${this.page.api}?since=${this.state.revision}`);
    const trouble = troubleOf(status);
    if (trouble !== this.trouble) {
      this.trouble = trouble;
      this.dispatchEvent(new Event("trouble"));
    }
    if (trouble) return;
    if (data.revision === this.state.revision && data.halted === this.state.halted) return;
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
