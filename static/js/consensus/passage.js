/** Neighbouring segments, read as one. The page treats each join of the working text as such a passage. */

import { asProse, JOINED } from "./joins.js";

/** @import {Proposal, Segment, Thread} from "./round-text.js" */

/**
 * A proposal or thread on several segments is listed with each.
 * @template {{id: number}} Item
 * @param {Item[]} items
 */
function eachOnce(items) {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}

/** @param {Thread[]} threads */
export const openThreads = (threads) => threads.filter((thread) => !thread.resolved);

/** @param {Proposal} proposal */
export const wordingsOf = (proposal) => [proposal.wording, ...proposal.following];

/** @param {Proposal} proposal */
export const extentOf = ({ position, following }) => ({ position, last: position + following.length });

export class Passage {
  /** @param {Segment[]} segments */
  constructor(segments) {
    this.segments = segments;
    this.position = segments[0].position;
    this.last = this.position + segments.length - 1;
    this.source = asProse(segments.map((segment) => segment.source));
    this.wordings = segments.map((segment) => segment.text);
    this.isAgreed = !this.wordings.includes(null);
    this.text = asProse(this.wordings);
    this.proposals = eachOnce(segments.flatMap((segment) => segment.proposals));
    this.openProposals = this.proposals.filter((proposal) => proposal.fate === "open");
    this.threads = eachOnce(segments.flatMap((segment) => segment.threads));
    this.task = segments.find((segment) => segment.task)?.task ?? "";
    this.terms = segments.flatMap((segment) => segment.terms);
    this.departsFrom = segments.flatMap((segment) => segment.departs_from);
    this.hasChangedSinceSigning = segments.some((segment) => segment.as_last_signed !== null);
  }

  get asLastSigned() {
    return asProse(this.segments.map((segment) => segment.as_last_signed ?? segment.text));
  }

  /** The proposals that its working text came from. */
  get adopted() {
    return [...new Set(this.segments.map((segment) => segment.adopted))].filter((id) => id !== null);
  }
}

/** @param {Segment[]} segments */
export function intoPassages(segments) {
  /** @type {Segment[][]} */
  const groups = [];
  for (const segment of segments) {
    if (segment.text === JOINED) groups.at(-1)?.push(segment);
    else groups.push([segment]);
  }
  return groups.map((group) => new Passage(group));
}
