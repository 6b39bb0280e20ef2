/** The selected passage, run or document on the right. It holds nothing that is typed. */

import { byId, counted, make } from "../dom.js";
import { markedDifferences } from "../text/marks.js";
import { chip, command, folded } from "./controls.js";
import { asLines, asProse, divisionInWords, numbers, widened, within } from "./joins.js";
import { extentOf, Passage } from "./passage.js";
import { departureChips, proposalCard, proposalInRun } from "./proposals.js";
import { redraw } from "./redraw.js";
import { termChips } from "./terms.js";
import { threadList } from "./threads.js";

/**
 * @import {Extent} from "./joins.js"
 * @import {Outline} from "./outline.js"
 * @import {RoundText} from "./round-text.js"
 */

/** How long buttons ignore the pointer after the page has moved on by itself. */
const SETTLING_MS = 400;
/** The drafts of a longer run would bury its proposals, and no one joins so many. */
const MOST_SHOWN_TOGETHER = 4;
const PHONE = matchMedia("(width < 40rem)");

/**
 * What taking a draft for a passage covers: neither the draft's joins nor the working text's are cut.
 * @param {RoundText} roundText
 * @param {Extent} passage
 * @param {number} index Among the drafts.
 */
export function draftRun(roundText, passage, index) {
  const all = roundText.draftWordings(index);
  const isMachine = roundText.state.drafts[index].is_machine;
  const extent = isMachine ? passage : widened(passage, all, roundText.workingWordings);
  return { extent, wordings: within(all, extent) };
}

/**
 * @param {RoundText} roundText
 * @param {Passage} passage
 * @param {number} index Among the drafts.
 */
function draftCard(roundText, passage, index, { mayTake = true } = {}) {
  const { drafts } = roundText.state;
  const draft = drafts[index];
  const { extent, wordings } = draftRun(roundText, passage, index);
  const otherWordings = drafts.flatMap((other, otherIndex) =>
    other === draft || other.is_machine ? [] : [asProse(draftRun(roundText, extent, otherIndex).wordings)],
  );
  const marked = wordings.some(Boolean) ? markedDifferences(asLines(wordings), otherWordings) : ["–"];
  const origin = [roundText.nameOf(draft.by), draft.translation].filter(Boolean).join(", ");
  const division = draft.is_machine ? "" : divisionInWords(extent.position, wordings);
  const card = make(
    "div",
    { className: `draft ${draft.is_machine ? "machine" : ""}` },
    make("h3", {}, draft.label, " ", make("bdi", { className: "help" }, origin)),
    division && make("p", { className: "chips" }, chip(division, "info")),
    make("p", { className: "text quotable", ...roundText.page.target }, ...marked),
  );
  if (roundText.mayDecide && !draft.is_machine) {
    const take = mayTake ? command("Take this", "take", index) : "";
    const edit = command("Edit…", "edit", index, "small plain");
    card.append(make("p", { className: "actions" }, take, edit));
  }
  return card;
}

/**
 * @param {RoundText} roundText
 * @param {Passage} passage
 */
function workingText(roundText, passage) {
  return make(
    "div",
    { className: "working" },
    make("h3", {}, "Working text"),
    make("p", { className: "text quotable", ...roundText.page.target }, passage.text),
    make("p", { className: "chips" }, ...departureChips(roundText, passage.departsFrom)),
  );
}

/**
 * With the sources of the neighbours that a proposal or a draft on show joins to the passage.
 * @param {RoundText} roundText
 * @param {Passage} passage
 */
function sources(roundText, passage) {
  const draftsOnShow = passage.isAgreed ? [] : roundText.state.drafts;
  const extents = [
    passage,
    ...passage.openProposals.map(extentOf),
    ...draftsOnShow.map((_, index) => draftRun(roundText, passage, index).extent),
  ];
  const position = Math.min(...extents.map((extent) => extent.position));
  const last = Math.max(...extents.map((extent) => extent.last));
  return within(roundText.state.segments, { position, last }).map((segment) => {
    const line = make(
      "p",
      { className: "text quotable source-text", ...roundText.page.source },
      segment.source,
    );
    if (position < last) line.dataset.number = `${segment.position}`;
    line.classList.toggle("quiet", !passage.segments.includes(segment));
    return line;
  });
}

/**
 * The latest decision has its button in the status bar.
 * @param {RoundText} roundText
 * @param {Passage} passage
 */
function earlierUndo(roundText, passage) {
  const [, ...earlier] = roundText.isOpen ? roundText.state.me.decisions : [];
  const decision = earlier.find(({ positions }) => positions.includes(passage.position));
  return decision ? command(`Undo ${decision.description}`, "undo", decision.step, "small plain far") : "";
}

/**
 * @param {RoundText} roundText
 * @param {Passage} passage
 */
function passageView(roundText, passage) {
  const draftCards = roundText.state.drafts.map((_, index) => draftCard(roundText, passage, index));
  const drafts = make("div", { className: "drafts" }, ...draftCards);
  const openCards = passage.openProposals.map((proposal) => proposalCard(roundText, proposal));
  const proposals = openCards.length
    ? [make("h3", {}, counted(openCards.length, "open proposal")), ...openCards]
    : [];
  const openDrafts = passage.isAgreed ? "" : drafts;
  // One below the other, the drafts would push what waits for an answer off the screen.
  const isOneColumn = PHONE.matches;
  const earlier = passage.proposals.filter((proposal) => proposal.fate !== "open");
  const earlierCards = earlier.map((proposal) => proposalCard(roundText, proposal));
  const title =
    passage.segments.length > 1 ? `Segments ${numbers(passage)}, as one` : `Segment ${passage.position}`;
  const terms = termChips(
    roundText,
    passage.terms.filter((id) => !passage.departsFrom.includes(id)),
  );
  return [
    make("div", { className: "actions" }, make("h2", {}, title), earlierUndo(roundText, passage)),
    ...sources(roundText, passage),
    terms.length ? make("p", { className: "chips" }, ...terms) : "",
    passage.isAgreed ? workingText(roundText, passage) : "",
    ...(isOneColumn ? [...proposals, openDrafts] : [openDrafts, ...proposals]),
    ...threadList(roundText, passage.threads),
    passage.isAgreed ? folded("drafts", "The drafts", drafts) : "",
    earlier.length ? folded("closed", counted(earlier.length, "earlier proposal"), ...earlierCards) : "",
  ];
}

/**
 * What someone needs before them to translate a few neighbouring segments as one.
 * @param {RoundText} roundText
 * @param {Passage[]} run
 */
function joinableView(roundText, run) {
  const passage = new Passage(run.flatMap(({ segments }) => segments));
  const cards = roundText.state.drafts.map((_, index) =>
    draftCard(roundText, passage, index, { mayTake: false }),
  );
  return [...sources(roundText, passage), make("div", { className: "drafts" }, ...cards)];
}

/**
 * @param {RoundText} roundText
 * @param {Passage[]} run
 */
function runView(roundText, run) {
  const backable = roundText.backableIn(run);
  const undecided = run.filter((passage) => !passage.isAgreed);
  const commands = [];
  if (backable.length) {
    commands.push(command(`Back ${counted(backable.length, "proposal")} below`, "back", "", "primary"));
  }
  for (const [index, draft] of roundText.state.drafts.entries()) {
    if (draft.is_machine || !undecided.length) continue;
    commands.push(
      command(`Take ${draft.label} for ${counted(undecided.length, "segment")}`, "take", index, ""),
    );
  }
  const segments = run.flatMap((passage) => passage.segments);
  const threads = new Map(run.flatMap((passage) => passage.threads).map((thread) => [thread.id, thread]));
  const sharedThreads = [...threads.values()].filter((thread) => thread.last_position);
  const openSegments = undecided.flatMap((passage) => passage.segments);
  const agreement = openSegments.length
    ? `${openSegments.length} of them not agreed yet.`
    : "All are agreed.";
  const areNeighbours = segments.every((segment, index) => segment.position === segments[0].position + index);
  const isJoinable = areNeighbours && segments.length <= MOST_SHOWN_TOGETHER;
  return [
    make("h2", {}, `${segments.length} segments`),
    make("p", { className: "quiet" }, agreement),
    roundText.mayDecide ? make("p", { className: "actions" }, ...commands) : "",
    ...(isJoinable ? joinableView(roundText, run) : []),
    ...backable.map((proposal) => proposalInRun(roundText, proposal)),
    ...threadList(roundText, sharedThreads),
  ];
}

/** @param {RoundText} roundText */
function documentView(roundText) {
  const { threads } = roundText.state;
  return [
    make("h2", {}, "The whole document"),
    threads.length ? "" : make("p", { className: "quiet" }, "No threads yet."),
    ...threadList(roundText, threads),
  ];
}

/** Unfolds the drafts of an agreed passage. Returns whether they were folded. */
export function unfoldDrafts() {
  const fold = document.querySelector('details[data-fold="drafts"]:not([open])');
  fold?.setAttribute("open", "");
  return fold !== null;
}

export class DetailPane {
  #element = byId("detail");
  #drawnSelection = "";

  /**
   * @param {RoundText} roundText
   * @param {Outline} outline
   */
  constructor(roundText, outline) {
    this.roundText = roundText;
    this.outline = outline;
    // A second click that was meant for the segment before would land on the same button of this one.
    outline.addEventListener("moved-on", () => {
      this.#element.classList.add("settling");
      setTimeout(() => this.#element.classList.remove("settling"), SETTLING_MS);
    });
  }

  draw() {
    const selection = `${this.outline.anchor} ${this.outline.position}`;
    if (selection !== this.#drawnSelection) {
      this.#element.replaceChildren();
      this.#element.scrollTop = 0;
    }
    this.#drawnSelection = selection;
    redraw(this.#element, this.#view());
  }

  #view() {
    const { run } = this.outline;
    if (!run.length) return documentView(this.roundText);
    return run.length > 1 ? runView(this.roundText, run) : passageView(this.roundText, run[0]);
  }
}
