/** Proposals as elements. */

import { make } from "../dom.js";
import { changes } from "../text/diff.js";
import { trackedChanges } from "../text/marks.js";
import { chip, command } from "./controls.js";
import { asLines, asProse, divisionInWords, numbers, within } from "./joins.js";
import { extentOf, wordingsOf } from "./passage.js";

/** @import {Proposal, RoundText} from "./round-text.js" */

/** The share of two texts that must be the same for their differences to be worth reading. */
const LEAST_LIKENESS = 0.25;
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
 * @param {RoundText} roundText
 * @param {Proposal} proposal
 */
function markedWording(roundText, proposal) {
  const wording = asLines(wordingsOf(proposal));
  const working = asLines(roundText.passageAt(extentOf(proposal)).wordings);
  if (proposal.fate !== "open" || !working) return [wording];
  return trackedChanges(changes(working, wording), Infinity);
}

/**
 * What an open proposal may be a variant of: an earlier rival or, until there is a working text, a draft.
 * @param {RoundText} roundText
 * @param {Proposal} proposal
 */
function forerunners(roundText, proposal) {
  const extent = extentOf(proposal);
  const passage = roundText.passageAt(extent);
  const rivals = passage.openProposals
    .filter((rival) => rival.id < proposal.id)
    .map((rival) => ({
      label:
        rival.by === roundText.state.me.id ? "your proposal" : `${roundText.nameOf(rival.by)}’s proposal`,
      wording: asProse(wordingsOf(rival)),
    }));
  const drafts = roundText.state.drafts.flatMap(({ label, is_machine }, index) =>
    is_machine ? [] : [{ label, wording: asProse(within(roundText.draftWordings(index), extent)) }],
  );
  const isADraft = drafts.some((draft) => draft.wording === asProse(wordingsOf(proposal)));
  return passage.isAgreed || isADraft ? rivals : [...rivals, ...drafts];
}

/**
 * How an open proposal differs from the text that is most like it, if the two share much.
 * @param {RoundText} roundText
 * @param {Proposal} proposal
 */
function differenceLine(roundText, proposal) {
  if (proposal.fate !== "open") return "";
  const wording = asProse(wordingsOf(proposal));
  const comparisons = forerunners(roundText, proposal).map((other) => {
    const pieces = changes(other.wording, wording);
    const same = pieces.filter((piece) => piece.kind === "same").map((piece) => piece.text);
    const likeness = same.join("").length / Math.max(wording.length, other.wording.length);
    return { label: other.label, pieces, likeness };
  });
  const [closest] = comparisons.toSorted((first, second) => second.likeness - first.likeness);
  if (!closest || closest.likeness < LEAST_LIKENESS || closest.likeness === 1) return "";
  const marked = make(
    "bdi",
    { className: "text", ...roundText.page.target },
    ...trackedChanges(closest.pieces),
  );
  return make(
    "p",
    { className: "difference" },
    make("bdi", { className: "quiet" }, `Against ${closest.label}: `),
    marked,
  );
}

/** @param {Proposal} proposal */
function divisionLine(proposal) {
  const division = divisionInWords(proposal.position, wordingsOf(proposal));
  return division && make("p", { className: "chips" }, chip(division, "info"));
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
    if (!isBackedByMe) buttons.append(command("I back this", "back", proposal.id, "small primary"));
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
 * @param {Proposal} proposal
 */
export function proposalCard(roundText, proposal) {
  const objections = proposal.objections.map(({ by, reason }) =>
    reasonLine(`${roundText.nameOf(by)} objected`, reason, "objection"),
  );
  const footer = make("div", { className: "chips" }, ...chips(roundText, proposal));
  if (roundText.mayDecide) footer.append(commands(roundText, proposal));
  const card = make(
    "div",
    { className: "proposal" },
    divisionLine(proposal),
    make(
      "p",
      { className: "text quotable", ...roundText.page.target },
      ...markedWording(roundText, proposal),
    ),
    differenceLine(roundText, proposal),
    reasonLine(`${roundText.nameOf(proposal.by)} proposed`, proposal.reason, "quiet"),
    ...objections,
    footer,
  );
  card.dataset.proposal = `${proposal.id}`;
  return card;
}

/**
 * A proposal among those of a run: with its source, and without buttons.
 * @param {RoundText} roundText
 * @param {Proposal} proposal
 */
export function proposalInRun(roundText, proposal) {
  const { source, target } = roundText.page;
  const passage = roundText.passageAt(extentOf(proposal));
  const position = make("span", { className: "position" }, `${numbers(passage)} `);
  const objections = proposal.objections.map(({ by, reason }) =>
    make("p", { className: "objection" }, `${roundText.nameOf(by)} objected: ${reason}`),
  );
  return make(
    "div",
    { className: "proposal" },
    divisionLine(proposal),
    make("p", { className: "text quiet", ...source }, position, passage.source),
    make("p", { className: "text", ...target }, ...markedWording(roundText, proposal)),
    ...objections,
  );
}
