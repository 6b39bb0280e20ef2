/** Everything that a key or a button on a panel's page can ask for, by name. */

import { byId, counted, setText } from "../dom.js";
import { backableIn } from "./detail.js";
import { openProposals } from "./room.js";
import { NOTICES_SEEN } from "./surroundings.js";

/**
 * @import {Composer} from "./composer.js"
 * @import {Outline} from "./outline.js"
 * @import {Room} from "./room.js"
 * @typedef {(argument: string) => void | string | Promise<string | void>} Action Gives what went wrong, if anything.
 */

function selectedWords() {
  const selection = getSelection();
  return selection?.anchorNode?.parentElement?.closest(".quotable, .sentence")
    ? selection.toString().trim()
    : "";
}

/** @param {string} id */
const dialog = (id) => byId(id, HTMLDialogElement);

/**
 * @param {Room} room
 * @param {Outline} outline
 * @param {Composer} composer
 * @returns {{looking: Record<string, Action>, talking: Record<string, Action>, deciding: Record<string, Action>}}
 */
export function roomActions(room, outline, composer) {
  const segment = () => room.state.segments[outline.position - 1];
  const threads = () => segment()?.threads ?? room.state.threads;
  /** The one that was clicked or, for a key, the first that is open. */
  const thread = (/** @type {string} */ id) =>
    threads().find((each) => (id ? each.id === Number(id) : !each.resolved));
  /** The one that was clicked or, for a key, the first that waits for an answer. */
  function proposal(/** @type {string} */ id) {
    if (id) return segment().proposals.find((each) => each.id === Number(id));
    const open = segment() ? openProposals(segment()) : [];
    return open.find((each) => !room.hasMyStance(each)) ?? open[0];
  }
  /**
   * @param {string} action
   * @param {object} body
   */
  async function actAndGoOn(action, body) {
    const { position } = outline;
    const refusal = await room.act(action, body);
    const isDone = !refusal && outline.position === position && !segment()?.task && !composer.purpose;
    if (isDone && !room.state.version) outline.nextWaiting();
    return refusal;
  }
  let versionAsked = 0;

  return {
    looking: {
      down: () => outline.move(1),
      up: () => outline.move(-1),
      extendDown: () => outline.move(1, true),
      extendUp: () => outline.move(-1, true),
      all: () => outline.selectAll(),
      next: () => (outline.nextWaiting() ? "" : "Nothing else waits for you here."),
      whole: () => outline.select(0),
      view: () => outline.switchView(),
      terms: () => dialog("terms").showModal(),
      keys: () => dialog("keys").showModal(),
      seen: () => composer.desk.set(NOTICES_SEEN, room.state.notices[0]?.at ?? null),
      discard: () => composer.discard(),
      send: () => composer.send(),
    },
    talking: {
      comment: () => composer.open({ kind: "comment", quote: selectedWords() }),
      reply(id) {
        const found = thread(id);
        return found ? composer.open({ kind: "comment", thread: found.id }) : "There is no open thread here.";
      },
      resolve(id) {
        const found = thread(id);
        return found
          ? room.act("resolve", { thread: found.id, last_comment: found.comments.at(-1)?.id })
          : "There is no open thread here.";
      },
    },
    deciding: {
      take(index) {
        const [head, { run }] = [room.state.drafts[Number(index)], outline];
        if (!head || head.is_machine || !segment()) return "There is no such draft.";
        if (run.length > 1)
          return actAndGoOn("take-draft", { label: head.label, positions: run.map((each) => each.position) });
        const { position, drafts, adopted } = segment();
        return actAndGoOn("propose", { position, wording: drafts[Number(index)], replaces: adopted });
      },
      back(id) {
        const isRun = !id && outline.run.length > 1;
        const ids = isRun
          ? backableIn(room, outline.run).map((each) => each.proposal.id)
          : [proposal(id)?.id].filter(Boolean);
        return ids.length ? actAndGoOn("back", { proposals: ids }) : "There is no proposal to back here.";
      },
      object(id) {
        const found = proposal(id);
        return found ? composer.open({ kind: "object", proposal: found.id }) : "There is no proposal here.";
      },
      retract(id) {
        const found = id
          ? proposal(id)
          : segment() && openProposals(segment()).find((each) => room.hasMyStance(each));
        return found ? room.act("retract", { proposal: found.id }) : "You have taken no stance here.";
      },
      propose: () => (segment() ? composer.propose(segment().text ?? "") : "Choose a segment first."),
      edit: (index) => composer.propose(segment().drafts[Number(index)] ?? "", { replace: true }),
      vary: (id) => composer.propose(proposal(id)?.wording ?? "", { replace: true }),
      addWords: () =>
        segment() && selectedWords()
          ? composer.propose(selectedWords(), { append: true })
          : "Select words in a draft first.",
      identical: () => actAndGoOn("agree-identical", {}),
      sign() {
        const { version, segments } = room.state;
        if (!version) return "The text can be signed once every segment has been agreed.";
        // The signature is for the version that was on the screen when this was asked.
        versionAsked = version;
        setText(
          byId("signing-what"),
          `You sign version ${version}, all ${counted(segments.length, "segment")} of it.`,
        );
        return dialog("signing").showModal();
      },
      confirmSign: () => (dialog("signing").close(), room.act("sign", { version: versionAsked })),
      unsign: () => room.act("unsign"),
      removeTerm: (id) => room.act("remove-term", { term: Number(id) }),
      async addTerm() {
        const [source, target] = [
          byId("term-source", HTMLInputElement),
          byId("term-target", HTMLInputElement),
        ];
        const refusal = await room.act("add-term", { source: source.value, target: target.value });
        setText(byId("term-problem"), refusal);
        if (!refusal) source.value = target.value = "";
        source.focus();
      },
    },
  };
}
