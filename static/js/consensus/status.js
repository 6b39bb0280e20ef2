/** Where the round text stands: its stage, the panel's signatures, notices and the list of terms. */

import { byId, counted, make, setText } from "../dom.js";
import { command } from "./controls.js";
import { NOTICES_SEEN_KEY } from "./field-keys.js";
import { openProposals, openThreads } from "./round-text.js";

/**
 * @import {RoundText} from "./round-text.js"
 * @import {Sheet} from "../saving/sheet.js"
 */

const MOST_NOTICES = 3;

/** @param {RoundText} roundText */
function guidance(roundText) {
  const { stage, segments, version, optimal, halted } = roundText.state;
  if (halted) return halted;
  if (stage === "drafting") return "The drafts stay sealed until every creator has handed one in.";
  if (stage === "published") {
    return optimal
      ? "Published as an Optimal Reference Translation."
      : "Published before it converged. It is not optimal.";
  }
  if (stage === "converged") {
    return `Every creator has signed version ${version}. The coordinator can publish it.`;
  }
  if (stage === "discussion") {
    const agreed = segments.filter((segment) => segment.text !== null);
    return `${agreed.length} of ${counted(segments.length, "segment")} agreed.`;
  }
  return `${changedSinceSigning(roundText)} ${stillOpen(roundText)}`;
}

/** @param {RoundText} roundText */
function changedSinceSigning(roundText) {
  const { segments, version, me } = roundText.state;
  if (!me.last_signed || me.last_signed >= version) return "";
  const changed = segments.filter((segment) => segment.as_last_signed !== null);
  return `${counted(changed.length, "segment")} changed since you signed version ${me.last_signed}.`;
}

/** @param {RoundText} roundText */
function stillOpen(roundText) {
  const { segments, threads: documentThreads } = roundText.state;
  const proposals = segments.flatMap(openProposals);
  const segmentThreads = segments.flatMap((segment) => segment.threads);
  const threads = openThreads([...documentThreads, ...segmentThreads]);
  if (!proposals.length && !threads.length) return "Nothing is open.";
  return `Open: ${counted(proposals.length, "proposal")}, ${counted(threads.length, "thread")}.`;
}

/** @param {RoundText} roundText */
function commands(roundText) {
  const { segments, version, me } = roundText.state;
  if (!roundText.mayDecide) return [];
  if (version) {
    const hasSigned = roundText.creators.some((creator) => creator.id === me.id && creator.signed);
    if (hasSigned) return [command("Withdraw my signature", "unsign", "", "")];
    return [command("I have nothing better…", "sign", "", "primary")];
  }
  const identical = segments.filter(
    ({ difference, text, task }) =>
      difference === 0 && text === null && ["propose", "respond"].includes(task),
  );
  if (!identical.length) return [];
  return [command(`Agree ${counted(identical.length, "identical segment")}`, "identical", "", "primary")];
}

/** @param {RoundText} roundText */
function stageTone(roundText) {
  const { stage, optimal } = roundText.state;
  if (optimal === false) return "error";
  return stage === "converged" || stage === "published" ? "success" : "";
}

/** @param {RoundText} roundText */
function signatures(roundText) {
  return roundText.creators.map(({ id, signed }) => {
    const name = roundText.nameOf(id);
    if (signed) return make("bdi", { className: "chip success", title: "Has signed" }, `✓ ${name}`);
    return make("bdi", { className: "chip", title: "Has not signed" }, name);
  });
}

/**
 * @param {RoundText} roundText
 * @param {Sheet} desk
 */
function unseenNotices(roundText, desk) {
  const { notices, me } = roundText.state;
  const seenUntil = String(desk.get(NOTICES_SEEN_KEY) ?? "");
  const unseen = notices.filter((notice) => notice.at > seenUntil);
  if (!me.id || !unseen.length) return "";
  const sentences = unseen.slice(0, MOST_NOTICES).map((notice) => notice.text);
  if (unseen.length > MOST_NOTICES) sentences.push(`The record has ${unseen.length - MOST_NOTICES} more.`);
  return make("p", { className: "notice job" }, sentences.join(" "), command("Seen", "seen"));
}

/** @param {RoundText} roundText */
function termItems(roundText) {
  return roundText.state.terms.map((term) => {
    const pair = make("span", {}, make("bdi", {}, term.source), " → ", make("bdi", {}, term.target));
    const remove = roundText.mayDecide ? command("Remove", "removeTerm", term.id) : "";
    return make("li", {}, pair, remove);
  });
}

/**
 * Leaves the element alone if its content is the same, so that a button in it keeps the focus.
 * @param {string} id
 * @param {(Node | string)[]} children
 */
function fill(id, children) {
  const element = byId(id);
  const fresh = /** @type {HTMLElement} */ (element.cloneNode());
  fresh.append(...children);
  if (!element.isEqualNode(fresh)) element.replaceChildren(...fresh.childNodes);
}

/**
 * @param {RoundText} roundText
 * @param {Sheet} desk
 */
export function drawStatus(roundText, desk) {
  const { stage, stage_label: label, version, pass, threads } = roundText.state;
  const chip = byId("stage");
  chip.className = `chip ${stageTone(roundText)}`;
  setText(chip, version ? `${label} · pass ${pass} · version ${version}` : label);
  setText(byId("guidance"), guidance(roundText));
  byId("room").hidden = stage === "drafting";
  byId("sealed").hidden = stage !== "drafting";
  fill("commands", commands(roundText));
  fill("signatures", signatures(roundText));

  const open = openThreads(threads).length;
  setText(byId("document-threads"), open ? `On the whole document (${open})` : "On the whole document");

  const trouble = roundText.trouble ? make("p", { className: "notice warning" }, roundText.trouble) : "";
  fill("notices", [trouble, unseenNotices(roundText, desk)]);

  byId("new-term").hidden = !roundText.mayDecide;
  fill("term-list", termItems(roundText));
}
