/**
 * Everything that a key or a button on a panel's page can ask for, by name.
 * Each reads what it is about from the screen at once, and none waits for another.
 */

import { byId } from "../dom.js";
import { draftRun, unfoldDrafts } from "./detail.js";
import { NOTICES_SEEN_KEY } from "./field-keys.js";
import { asProse, positionsIn, segmentsInWords, widened } from "./joins.js";
import { extentOf, openThreads, wordingsOf } from "./passage.js";
import { WHOLE_DOCUMENT } from "./round-text.js";
import { hasSelection, selectedWords } from "./selected-words.js";
import { askToSign } from "./signing.js";
import { showTerms } from "./terms.js";

/**
 * @import {Composer} from "./composer.js"
 * @import {Extent} from "./joins.js"
 * @import {Outline} from "./outline.js"
 * @import {RoundText} from "./round-text.js"
 * @typedef {(argument: string) => void | string | Promise<string | void>} Action Gives what went wrong, if anything.
 */

/**
 * What anyone who sees the page may do.
 * @param {RoundText} roundText
 * @param {Outline} outline
 * @param {Composer} composer
 * @returns {Record<string, Action>}
 */
export function readerActions(roundText, outline, composer) {
  return {
    down: () => outline.move(1),
    up: () => outline.move(-1),
    extendDown: () => outline.move(1, { extend: true }),
    extendUp: () => outline.move(-1, { extend: true }),
    all: () => outline.selectAll(),
    next: () => (outline.nextWaiting() ? "" : "Nothing else waits for you here."),
    whole: () => outline.select(WHOLE_DOCUMENT),
    view: () => outline.switchView(),
    showAll: () => outline.showAll(),
    terms: showTerms,
    keys: () => byId("keys", HTMLDialogElement).showModal(),
    seen: () => composer.notes.desk.set(NOTICES_SEEN_KEY, roundText.state.notices[0]?.at ?? null),
    continueNote: (prefix) => composer.continueWith(prefix),
    later: () => composer.close(),
    discard: () => composer.discard(),
    async send() {
      const { extent } = outline;
      const isProposal = composer.note?.purpose.kind === "propose";
      const refusal = await composer.send();
      // A run does not show one's own proposal for it, but its first segment does.
      const isStillHere = !composer.note && outline.extent.position === extent.position;
      if (isProposal && !refusal && isStillHere) outline.select(extent.position);
      return refusal;
    },
    async takeDraftBack() {
      const refusal = await roundText.act("take-draft-back", {}, "your request");
      if (!refusal) location.assign(roundText.page.draftPage);
      return refusal;
    },
  };
}

/**
 * What advisers may do, and creators too.
 * @param {RoundText} roundText
 * @param {Outline} outline
 * @param {Composer} composer
 * @returns {Record<string, Action>}
 */
export function adviserActions(roundText, outline, composer) {
  /**
   * The thread that was clicked or, for a key, the first that is open.
   * @param {string} id
   */
  function chosenThread(id) {
    const { run } = outline;
    const threads = run.length ? run.flatMap((passage) => passage.threads) : roundText.state.threads;
    if (id) return threads.find((thread) => thread.id === Number(id));
    // A run shows only the threads that are on several segments.
    return openThreads(threads).find((thread) => run.length < 2 || thread.last_position);
  }

  return {
    comment() {
      const { words, extent } = selectedWords();
      if (extent) outline.selectExtent(extent);
      const { position, last } = extent ?? outline.extent;
      composer.open({ kind: "comment", position, last, quote: words });
    },
    reply(id) {
      const thread = chosenThread(id);
      if (!thread) return "There is no open thread here.";
      const position = thread.position ?? WHOLE_DOCUMENT;
      return composer.open({
        kind: "comment",
        position,
        last: thread.last_position ?? position,
        thread: thread.id,
      });
    },
    resolve(id) {
      const thread = chosenThread(id);
      if (!thread) return "There is no open thread here.";
      const body = { thread: thread.id, last_comment: thread.comments.at(-1)?.id };
      return roundText.act("resolve", body, "your resolving of the thread");
    },
    async undo(step) {
      const { decisions } = roundText.state.me;
      const decision = step ? decisions.find((candidate) => candidate.step === Number(step)) : decisions[0];
      // What is under way is not among the decisions yet, so an earlier one would be undone in its place.
      if (roundText.underWay.length) {
        return "Nothing was undone, since your last action was still being sent.";
      }
      if (!decision) return "There is nothing of yours to undo.";
      if (decision.positions.length) outline.select(decision.positions[0]);
      const doing = `the undoing of ${decision.description}`;
      return roundText.act("undo", { step: decision.step }, doing, decision.positions);
    },
  };
}

/**
 * What only creators may do.
 * @param {RoundText} roundText
 * @param {Outline} outline
 * @param {Composer} composer
 * @returns {Record<string, Action>}
 */
export function creatorActions(roundText, outline, composer) {
  return {
    ...stanceActions(roundText, outline, composer),
    ...writingActions(roundText, outline, composer),
    ...signatureActions(roundText, composer),
  };
}

/**
 * The proposal that was clicked or, for a key, the first that waits for an answer.
 * @param {RoundText} roundText
 * @param {Outline} outline
 * @param {string} id
 */
function chosenProposal(roundText, outline, id) {
  if (id) return outline.passage?.proposals.find((proposal) => proposal.id === Number(id));
  // A run shows no single proposal that a key could mean.
  const open = outline.run.length === 1 ? outline.run[0].openProposals : [];
  return open.find((proposal) => !roundText.hasMyStance(proposal)) ?? open.at(0);
}

/**
 * @param {RoundText} roundText
 * @param {Outline} outline
 * @param {Composer} composer
 * @returns {Record<string, Action>}
 */
function stanceActions(roundText, outline, composer) {
  /** @param {string} id */
  function proposalsToBack(id) {
    if (!id && outline.run.length > 1) return roundText.backableIn(outline.run);
    const proposal = chosenProposal(roundText, outline, id);
    return proposal ? [proposal] : [];
  }

  /** @param {Promise<string>} outcome */
  async function thenGoOn(outcome) {
    const { position } = outline;
    const refusal = await outcome;
    const isDone = !refusal && outline.position === position && !outline.passage?.task;
    const isBusyHere = composer.note !== null || hasSelection();
    if (isDone && !isBusyHere && !roundText.state.version) outline.moveOn();
    return refusal;
  }

  return {
    take(index) {
      const draft = roundText.state.drafts[Number(index)];
      const { run } = outline;
      if (!draft || draft.is_machine || !run.length) return "There is no such draft.";
      if (run.length > 1) {
        const positions = run.flatMap(positionsIn);
        const body = { label: draft.label, positions };
        return thenGoOn(roundText.act("take-draft", body, `your choice of ${draft.label}`, positions));
      }
      if (unfoldDrafts()) {
        return `This is agreed. Here are its drafts: press again to propose ${draft.label} instead.`;
      }
      const { extent, wordings } = draftRun(roundText, run[0], Number(index));
      const [wording, ...following] = wordings;
      const body = {
        position: extent.position,
        wording,
        following,
        replaces: roundText.passageAt(extent).adopted,
      };
      const doing = `your choice of ${draft.label} for ${segmentsInWords(extent)}`;
      return thenGoOn(roundText.act("propose", body, doing, positionsIn(extent)));
    },
    back(id) {
      const proposals = proposalsToBack(id);
      if (!proposals.length) return "There is no proposal to back here.";
      const body = { proposals: proposals.map((proposal) => proposal.id) };
      const doing = `your backing in ${segmentsInWords(outline.extent)}`;
      return thenGoOn(roundText.act("back", body, doing, proposals.map(extentOf).flatMap(positionsIn)));
    },
    retract(id) {
      const open = outline.run.length === 1 ? outline.run[0].openProposals : [];
      const proposal = id
        ? chosenProposal(roundText, outline, id)
        : open.find((candidate) => roundText.hasMyStance(candidate));
      if (!proposal) return "You have taken no stance here.";
      const positions = positionsIn(extentOf(proposal));
      return roundText.act("retract", { proposal: proposal.id }, "your retraction", positions);
    },
    identical() {
      const positions = roundText.state.me.identical;
      return thenGoOn(
        roundText.act("agree-identical", {}, "your agreement to the identical segments", positions),
      );
    },
  };
}

/**
 * Those that open a note.
 * @param {RoundText} roundText
 * @param {Outline} outline
 * @param {Composer} composer
 * @returns {Record<string, Action>}
 */
function writingActions(roundText, outline, composer) {
  /** @param {Extent} extent */
  const proposeAsOne = (extent) => composer.propose(extent, [roundText.passageAt(extent).text]);

  return {
    propose() {
      const { run, extent } = outline;
      if (!run.length) return "Choose a segment first.";
      const hasGaps = run.flatMap(positionsIn).length < positionsIn(extent).length;
      if (hasGaps) return "Only neighbouring segments can be translated as one.";
      return proposeAsOne(extent);
    },
    join() {
      const { position, last } = outline.extent;
      if (position === WHOLE_DOCUMENT || last === roundText.state.segments.length) {
        return "No segment comes next.";
      }
      const extent = widened({ position, last: last + 1 }, roundText.workingWordings);
      outline.selectExtent(extent);
      return proposeAsOne(extent);
    },
    separate() {
      proposeAsOne(outline.extent);
      composer.setApart(true);
    },
    keepApart: () => composer.setApart(true),
    makeOne: () => composer.setApart(false),
    object(id) {
      const proposal = chosenProposal(roundText, outline, id);
      if (!proposal) return "There is no proposal here.";
      return composer.open({ kind: "object", ...extentOf(proposal), proposal: proposal.id });
    },
    edit(index) {
      const { extent, wordings } = draftRun(roundText, outline.extent, Number(index));
      composer.proposeInstead(extent, wordings);
    },
    vary(id) {
      const proposal = chosenProposal(roundText, outline, id);
      if (!proposal) return;
      // A proposal that has been decided may cover only a part of what has been joined since.
      const extent = widened(extentOf(proposal), roundText.workingWordings);
      const isWhole = positionsIn(extent).length === wordingsOf(proposal).length;
      composer.proposeInstead(extent, isWhole ? wordingsOf(proposal) : [asProse(wordingsOf(proposal))]);
    },
    addWords() {
      const { words } = selectedWords();
      if (!outline.passage || !words) return "Select words in a draft first.";
      return composer.addWords(outline.passage, words);
    },
  };
}

/**
 * @param {RoundText} roundText
 * @param {Composer} composer
 * @returns {Record<string, Action>}
 */
function signatureActions(roundText, composer) {
  let versionAsked = 0;
  return {
    sign() {
      if (!roundText.state.version) return "The text can be signed once every segment has been agreed.";
      // The signature is for the version that was on the screen when this was asked.
      versionAsked = roundText.state.version;
      composer.close();
      return askToSign(roundText, composer.notes.all());
    },
    confirmSign() {
      byId("signing", HTMLDialogElement).close();
      return roundText.act("sign", { version: versionAsked }, "your signature");
    },
    unsign: () => roundText.act("unsign", {}, "the withdrawal of your signature"),
  };
}
