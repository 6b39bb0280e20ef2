/** Where the round text stands: its stage, the panel's signatures, notices and what is under way. */

import { byId, counted, make, setText } from "../dom.js";
import { command } from "./controls.js";
import { NOTICES_SEEN_KEY } from "./field-keys.js";
import { openThreads } from "./passage.js";
import { redraw } from "./redraw.js";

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
      : "Published without meeting the three conditions. It is not optimal.";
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
  if (!changed.length) return `The text is the same as version ${me.last_signed}, but needs a new signature.`;
  return `${counted(changed.length, "segment")} changed since you signed version ${me.last_signed}.`;
}

/** @param {RoundText} roundText */
function stillOpen(roundText) {
  const { openProposals: proposals, threads: segmentThreads } = roundText.wholeText;
  const threads = openThreads([...roundText.state.threads, ...segmentThreads]);
  if (!proposals.length && !threads.length) return "Nothing is open.";
  return `Open: ${counted(proposals.length, "proposal")}, ${counted(threads.length, "thread")}.`;
}

/** @param {RoundText} roundText */
function commands(roundText) {
  const { version, me } = roundText.state;
  if (!roundText.mayDecide) return [];
  if (version) {
    const hasSigned = roundText.creators.some((creator) => creator.id === me.id && creator.signed);
    if (hasSigned) return [command("Withdraw my signature", "unsign", "", "")];
    return [command("I have nothing better…", "sign", "", "primary")];
  }
  if (!me.identical.length) return [];
  return [command(`Agree ${counted(me.identical.length, "identical segment")}`, "identical", "", "primary")];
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
  const lines = make("div", {}, ...sentences.map((sentence) => make("p", {}, sentence)));
  return make("div", { className: "notice job" }, lines, command("Seen", "seen"));
}

/**
 * What stands in place of the room while the drafts are sealed.
 * @param {RoundText} roundText
 */
function drawSeal(roundText) {
  const { me, panel, halted } = roundText.state;
  const awaited = panel.filter((seat) => seat.owes_draft).map((seat) => roundText.nameOf(seat.id));
  const mayDraft = me.part === "creator" && !halted;
  setText(
    byId("sealed-title"),
    me.draft === "handed-in" ? "Your draft is handed in" : "The drafts are sealed",
  );
  setText(byId("awaited"), halted || `Still to hand in: ${awaited.join(", ")}.`);
  byId("own-draft").hidden = !me.draft;
  setText(byId("own-draft"), mayDraft && me.draft === "owed" ? "Write your draft" : "Read your draft");
  byId("take-back").hidden = !mayDraft || me.draft !== "handed-in";
}

/** @param {RoundText} roundText */
function undoButton(roundText) {
  const [latest] = roundText.isOpen ? roundText.state.me.decisions : [];
  if (!latest?.can_be_undone || roundText.underWay.length) return [];
  return [command(`Undo ${latest.description}`, "undo", latest.step)];
}

/**
 * @param {RoundText} roundText
 * @param {Sheet} desk
 */
export function drawStatus(roundText, desk) {
  const { stage, stage_label: label, version, pass } = roundText.state;
  const chip = byId("stage");
  chip.className = `chip ${stageTone(roundText)}`;
  setText(chip, version ? `${label} · pass ${pass} · version ${version}` : label);
  setText(byId("guidance"), guidance(roundText));
  byId("room").hidden = stage === "drafting";
  byId("sealed").hidden = stage !== "drafting";
  drawSeal(roundText);
  const sending = roundText.underWay.at(0);
  setText(byId("under-way"), sending ? `Sending ${sending.doing}…` : "");
  document.body.classList.toggle("is-sending", Boolean(sending));
  redraw(byId("undo"), undoButton(roundText));
  redraw(byId("commands"), commands(roundText));
  redraw(byId("signatures"), signatures(roundText));

  const trouble = roundText.trouble ? make("p", { className: "notice warning" }, roundText.trouble) : "";
  redraw(byId("notices"), [trouble, unseenNotices(roundText, desk)]);
}
