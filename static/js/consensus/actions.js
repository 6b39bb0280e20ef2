/** Everything that a key or a button on a panel's page can ask for, by name. */

import { byId, counted, setText } from "../dom.js";
import { NOTICES_SEEN_KEY } from "./field-keys.js";
import { openProposals, openThreads, WHOLE_DOCUMENT } from "./round-text.js";

/**
 * @import {Composer} from "./composer.js"
 * @import {Outline} from "./outline.js"
 * @import {RoundText} from "./round-text.js"
 * @typedef {(argument: string) => void | string | Promise<string | void>} Action Gives what went wrong, if anything.
 */

function selectedWords() {
  const selection = getSelection();
  if (!selection?.anchorNode?.parentElement?.closest(".quotable, .sentence")) return "";
  return selection.toString().trim();
}

/** @param {string} id */
const dialog = (id) => byId(id, HTMLDialogElement);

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
    terms: () => dialog("terms").showModal(),
    keys: () => dialog("keys").showModal(),
    seen: () => composer.desk.set(NOTICES_SEEN_KEY, roundText.state.notices[0]?.at ?? null),
    discard: () => composer.discard(),
    send: () => composer.send(),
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
    const threads = outline.segment?.threads ?? roundText.state.threads;
    if (id) return threads.find((thread) => thread.id === Number(id));
    return openThreads(threads).at(0);
  }

  return {
    comment: () => composer.open({ kind: "comment", quote: selectedWords() }),
    reply(id) {
      const thread = chosenThread(id);
      if (!thread) return "There is no open thread here.";
      return composer.open({ kind: "comment", thread: thread.id });
    },
    resolve(id) {
      const thread = chosenThread(id);
      if (!thread) return "There is no open thread here.";
      return roundText.act("resolve", { thread: thread.id, last_comment: thread.comments.at(-1)?.id });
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
    ...proposalActions(roundText, outline, composer),
    ...signatureActions(roundText),
    ...termActions(roundText),
  };
}

/**
 * @param {RoundText} roundText
 * @param {Outline} outline
 * @param {Composer} composer
 * @returns {Record<string, Action>}
 */
function proposalActions(roundText, outline, composer) {
  const openHere = () => (outline.segment ? openProposals(outline.segment) : []);

  /**
   * The proposal that was clicked or, for a key, the first that waits for an answer.
   * @param {string} id
   */
  function chosenProposal(id) {
    if (id) return outline.segment?.proposals.find((proposal) => proposal.id === Number(id));
    const open = openHere();
    return open.find((proposal) => !roundText.hasMyStance(proposal)) ?? open.at(0);
  }

  /** @param {string} id */
  function proposalsToBack(id) {
    if (!id && outline.run.length > 1) {
      return roundText.backableIn(outline.run).map(({ proposal }) => proposal);
    }
    const proposal = chosenProposal(id);
    return proposal ? [proposal] : [];
  }

  /**
   * @param {string} action
   * @param {object} body
   */
  async function actAndGoOn(action, body) {
    const { position } = outline;
    const refusal = await roundText.act(action, body);
    const isDone = !refusal && outline.position === position && !outline.segment?.task && !composer.purpose;
    if (isDone && !roundText.state.version) outline.nextWaiting();
    return refusal;
  }

  return {
    take(index) {
      const draft = roundText.state.drafts[Number(index)];
      const { run, segment } = outline;
      if (!draft || draft.is_machine || !segment) return "There is no such draft.";
      if (run.length > 1) {
        const positions = run.map(({ position }) => position);
        return actAndGoOn("take-draft", { label: draft.label, positions });
      }
      const wording = segment.drafts[Number(index)];
      return actAndGoOn("propose", { position: segment.position, wording, replaces: segment.adopted });
    },
    back(id) {
      const ids = proposalsToBack(id).map((proposal) => proposal.id);
      if (!ids.length) return "There is no proposal to back here.";
      return actAndGoOn("back", { proposals: ids });
    },
    object(id) {
      const proposal = chosenProposal(id);
      if (!proposal) return "There is no proposal here.";
      return composer.open({ kind: "object", proposal: proposal.id });
    },
    retract(id) {
      const proposal = id ? chosenProposal(id) : openHere().find((open) => roundText.hasMyStance(open));
      if (!proposal) return "You have taken no stance here.";
      return roundText.act("retract", { proposal: proposal.id });
    },
    propose() {
      if (!outline.segment) return "Choose a segment first.";
      return composer.propose(outline.segment.text ?? "");
    },
    edit: (index) => composer.proposeInstead(outline.segment?.drafts[Number(index)] ?? ""),
    vary: (id) => composer.proposeInstead(chosenProposal(id)?.wording ?? ""),
    addWords() {
      const words = selectedWords();
      if (!outline.segment || !words) return "Select words in a draft first.";
      return composer.addWords(words);
    },
    identical: () => actAndGoOn("agree-identical", {}),
  };
}

/**
 * @param {RoundText} roundText
 * @returns {Record<string, Action>}
 */
function signatureActions(roundText) {
  let versionAsked = 0;
  return {
    sign() {
      const { version, segments } = roundText.state;
      if (!version) return "The text can be signed once every segment has been agreed.";
      // The signature is for the version that was on the screen when this was asked.
      versionAsked = version;
      const extent = counted(segments.length, "segment");
      setText(byId("signing-what"), `You sign version ${version}, all ${extent} of it.`);
      return dialog("signing").showModal();
    },
    confirmSign() {
      dialog("signing").close();
      return roundText.act("sign", { version: versionAsked });
    },
    unsign: () => roundText.act("unsign"),
  };
}

/**
 * @param {RoundText} roundText
 * @returns {Record<string, Action>}
 */
function termActions(roundText) {
  return {
    removeTerm: (id) => roundText.act("remove-term", { term: Number(id) }),
    async addTerm() {
      const source = byId("term-source", HTMLInputElement);
      const target = byId("term-target", HTMLInputElement);
      const refusal = await roundText.act("add-term", { source: source.value, target: target.value });
      setText(byId("term-problem"), refusal);
      if (!refusal) {
        source.value = "";
        target.value = "";
      }
      source.focus();
    },
  };
}
