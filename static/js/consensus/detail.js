/** The selected segment, run or document on the right. It holds nothing that is typed, so it can be redrawn. */

import { byId, counted, make } from "../dom.js";
import { markedDifferences } from "../text/marks.js";
import { command, folded } from "./controls.js";
import { departureChips, proposalCard, proposalInRun } from "./proposals.js";
import { openProposals, WHOLE_DOCUMENT } from "./round-text.js";
import { threadList } from "./threads.js";

/**
 * @import {RoundText, Segment} from "./round-text.js"
 * @import {Outline} from "./outline.js"
 */

/**
 * @param {RoundText} roundText
 * @param {Segment} segment
 * @param {number} index Among the drafts.
 */
function draftCard(roundText, segment, index) {
  const { drafts } = roundText.state;
  const draft = drafts[index];
  const wording = segment.drafts[index];
  const otherWordings = segment.drafts
    .filter((_, other) => other !== index && !drafts[other].is_machine)
    .filter((otherWording) => otherWording !== null);
  const marked = wording === null ? ["–"] : markedDifferences(wording, otherWordings);
  const origin = [roundText.nameOf(draft.by), draft.translation].filter(Boolean).join(", ");
  const card = make(
    "div",
    { className: `draft ${draft.is_machine ? "machine" : ""}` },
    make("h3", {}, draft.label, " ", make("bdi", { className: "help" }, origin)),
    make("p", { className: "text quotable", ...roundText.page.target }, ...marked),
  );
  if (roundText.mayDecide && !draft.is_machine) {
    const take = command("Take this", "take", index);
    const edit = command("Edit…", "edit", index, "small plain");
    card.append(make("p", { className: "actions" }, take, edit));
  }
  return card;
}

/**
 * @param {RoundText} roundText
 * @param {Segment} segment
 */
function workingText(roundText, segment) {
  return make(
    "div",
    { className: "working" },
    make("h3", {}, "Working text"),
    make("p", { className: "text quotable", ...roundText.page.target }, segment.text ?? ""),
    make("p", { className: "chips" }, ...departureChips(roundText, segment.departs_from)),
  );
}

/**
 * The segment's terms, but for those that its working text departs from.
 * @param {RoundText} roundText
 * @param {Segment} segment
 */
function termChips(roundText, segment) {
  const terms = roundText.state.terms.filter(
    (term) => segment.terms.includes(term.id) && !segment.departs_from.includes(term.id),
  );
  if (!terms.length) return "";
  const chips = terms.map((term) => make("span", { className: "chip" }, `${term.source} → ${term.target}`));
  return make("p", { className: "chips" }, ...chips);
}

/**
 * @param {RoundText} roundText
 * @param {Segment} segment
 */
function segmentView(roundText, segment) {
  const isAgreed = segment.text !== null;
  const draftCards = roundText.state.drafts.map((_, index) => draftCard(roundText, segment, index));
  const drafts = make("div", { className: "drafts" }, ...draftCards);
  const openCards = openProposals(segment).map((proposal) => proposalCard(roundText, segment, proposal));
  const earlier = segment.proposals.filter((proposal) => proposal.fate !== "open");
  const earlierCards = earlier.map((proposal) => proposalCard(roundText, segment, proposal));
  return [
    make("h2", {}, `Segment ${segment.position}`),
    make("p", { className: "text quotable source-text", ...roundText.page.source }, segment.source),
    termChips(roundText, segment),
    isAgreed ? workingText(roundText, segment) : drafts,
    openCards.length ? make("h3", {}, counted(openCards.length, "open proposal")) : "",
    ...openCards,
    ...threadList(roundText, segment.threads),
    isAgreed ? folded("drafts", "The drafts", drafts) : "",
    earlier.length ? folded("closed", counted(earlier.length, "earlier proposal"), ...earlierCards) : "",
  ];
}

/**
 * @param {RoundText} roundText
 * @param {Segment[]} run
 */
function runView(roundText, run) {
  const backable = roundText.backableIn(run);
  const undecided = run.filter((segment) => segment.text === null);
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
  return [
    make("h2", {}, `${run.length} segments`),
    make("p", { className: "quiet" }, `${undecided.length} of them not agreed yet.`),
    roundText.mayDecide ? make("p", { className: "actions" }, ...commands) : "",
    ...backable.map(({ segment, proposal }) => proposalInRun(roundText, segment, proposal)),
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

export class DetailPane {
  #element = byId("detail");
  #drawnContent = "";
  #drawnSelection = "";

  /**
   * @param {RoundText} roundText
   * @param {Outline} outline
   */
  constructor(roundText, outline) {
    this.roundText = roundText;
    this.outline = outline;
  }

  /** Redrawing would undo a selection of words, so it happens only when something here has changed. */
  draw() {
    const content = this.#content();
    if (content === this.#drawnContent) return;
    this.#drawnContent = content;
    const selection = `${this.outline.anchor} ${this.outline.position}`;
    const isSameSelection = selection === this.#drawnSelection;
    this.#drawnSelection = selection;

    const focused = this.#element.contains(document.activeElement) ? document.activeElement : null;
    this.#replaceKeepingFolds(this.#view());
    if (!isSameSelection) this.#element.scrollTop = 0;
    else if (focused instanceof HTMLElement) this.#focusButtonLike(focused);
  }

  /** All that the pane is drawn from, as a text to compare. */
  #content() {
    const { panel, terms, drafts, threads } = this.roundText.state;
    const subject = this.outline.position === WHOLE_DOCUMENT ? threads : this.outline.run;
    const seats = panel.map((seat) => [seat.id, seat.part]);
    return JSON.stringify([subject, seats, terms, drafts, this.roundText.isOpen]);
  }

  #view() {
    const { run, position } = this.outline;
    if (position === WHOLE_DOCUMENT) return documentView(this.roundText);
    if (run.length > 1) return runView(this.roundText, run);
    return segmentView(this.roundText, run[0]);
  }

  /** @param {(Node | string)[]} children */
  #replaceKeepingFolds(children) {
    const unfolded = [...this.#element.querySelectorAll("details")].filter((details) => details.open);
    const unfoldedNames = unfolded.map((details) => details.dataset.fold);
    this.#element.replaceChildren(...children);
    for (const details of this.#element.querySelectorAll("details")) {
      details.open = unfoldedNames.includes(details.dataset.fold);
    }
  }

  /** @param {HTMLElement} replaced */
  #focusButtonLike(replaced) {
    const { action, argument } = replaced.dataset;
    const buttons = [...this.#element.querySelectorAll("button")];
    buttons.find(({ dataset }) => dataset.action === action && dataset.argument === argument)?.focus();
  }
}
