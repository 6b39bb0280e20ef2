/** Proposals as elements. */

import { make } from "../dom.js";
import { changes } from "../text/diff.js";
import { trackedChanges } from "../text/marks.js";
import { command } from "./controls.js";

/** @import {Proposal, RoundText, Segment} from "./round-text.js" */

const FATES = { adopted: "Adopted", superseded: "Another was adopted", withdrawn: "Withdrawn", open: "" };
const STANCES = {
  backs: { sign: "✓", tone: "success", title: "Backs it" },
  objects: { sign: "✗", tone: "error", title: "Objects" },
  none: { sign: "…", tone: "", title: "Has not answered" },
};

/**
 * @param {RoundText} roundText
 * @param {number[]} termIds
 */
export function departureChips(roundText, termIds) {
  const terms = roundText.state.terms.filter((term) => termIds.includes(term.id));
  return terms.map((term) =>
    make("span", { className: "chip error" }, `Departs from ${term.source} → ${term.target}`),
  );
}

/**
 * An open proposal is shown as changes to the working text, if there is one.
 * @param {Segment} segment
 * @param {Proposal} proposal
 */
function markedWording(segment, proposal) {
  if (proposal.fate !== "open" || segment.text === null) return [proposal.wording];
  return trackedChanges(changes(segment.text, proposal.wording), Infinity);
}

/**
 * @param {Proposal} proposal
 * @param {string} creatorId
 */
function stanceOf(proposal, creatorId) {
  if (proposal.backers.includes(creatorId)) return STANCES.backs;
  if (proposal.objections.some((objection) => objection.by === creatorId)) return STANCES.objects;
  return STANCES.none;
}

/**
 * @param {RoundText} roundText
 * @param {Proposal} proposal
 */
function chips(roundText, proposal) {
  if (proposal.fate !== "open") return [make("span", { className: "chip" }, FATES[proposal.fate])];
  const stances = roundText.creators.map(({ id }) => {
    const { sign, tone, title } = stanceOf(proposal, id);
    return make("bdi", { className: `chip ${tone}`, title }, `${sign} ${roundText.nameOf(id)}`);
  });
  return [...stances, ...departureChips(roundText, proposal.departs_from)];
}

/**
 * @param {RoundText} roundText
 * @param {Proposal} proposal
 */
function commands(roundText, proposal) {
  const buttons = make("span", { className: "actions far" });
  if (proposal.fate === "open") {
    const isBackedByMe = proposal.backers.includes(roundText.state.me.id ?? "");
    if (!isBackedByMe) buttons.append(command("Back", "back", proposal.id, "small primary"));
    buttons.append(command("Object…", "object", proposal.id));
    if (roundText.hasMyStance(proposal)) buttons.append(command("Retract", "retract", proposal.id));
  }
  buttons.append(command("Edit…", "vary", proposal.id, "small plain"));
  return buttons;
}

/**
 * @param {string} lead Who did what, such as "Anna objected".
 * @param {string} reason
 * @param {string} className
 */
function reasonLine(lead, reason, className) {
  return make("p", { className }, make("bdi", {}, `${lead}: `), make("bdi", { className: "text" }, reason));
}

/**
 * @param {RoundText} roundText
 * @param {Segment} segment
 * @param {Proposal} proposal
 */
export function proposalCard(roundText, segment, proposal) {
  const objections = proposal.objections.map(({ by, reason }) =>
    reasonLine(`${roundText.nameOf(by)} objected`, reason, "objection"),
  );
  const footer = make("div", { className: "chips" }, ...chips(roundText, proposal));
  if (roundText.mayDecide) footer.append(commands(roundText, proposal));
  return make(
    "div",
    { className: "proposal" },
    make("p", { className: "text quotable", ...roundText.page.target }, ...markedWording(segment, proposal)),
    reasonLine(`${roundText.nameOf(proposal.by)} proposed`, proposal.reason, "quiet"),
    ...objections,
    footer,
  );
}

/**
 * A proposal among those of a run: with its source, and without buttons.
 * @param {RoundText} roundText
 * @param {Segment} segment
 * @param {Proposal} proposal
 */
export function proposalInRun(roundText, segment, proposal) {
  const { source, target } = roundText.page;
  const position = make("span", { className: "position" }, `${segment.position} `);
  const objections = proposal.objections.map(({ by, reason }) =>
    make("p", { className: "objection" }, `${roundText.nameOf(by)} objected: ${reason}`),
  );
  return make(
    "div",
    { className: "proposal" },
    make("p", { className: "text quiet", ...source }, position, segment.source),
    make("p", { className: "text", ...target }, ...markedWording(segment, proposal)),
    ...objections,
  );
}
