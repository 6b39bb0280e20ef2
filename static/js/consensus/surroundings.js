/** What frames the text: its stage, the panel's signatures, notices and the list of terms. */

import { byId, counted, make, setText } from "../dom.js";
import { command } from "./controls.js";
import { openProposals } from "./room.js";

/**
 * @import {Room} from "./room.js"
 * @import {Sheet} from "../saving/sheet.js"
 */

export const NOTICES_SEEN = "unsent/notices-seen";

/** @param {Room} room */
function guidance(room) {
  const { stage, segments, version, me, optimal, halted, threads } = room.state;
  if (halted) return halted;
  if (stage === "drafting") return "The drafts stay sealed until every creator has handed one in.";
  if (stage === "published")
    return optimal
      ? "Published as an Optimal Reference Translation."
      : "Published before it converged. It is not optimal.";
  if (stage === "converged")
    return `Every creator has signed version ${version}. The coordinator can publish it.`;
  if (stage === "discussion")
    return `${segments.filter((each) => each.text !== null).length} of ${counted(segments.length, "segment")} agreed.`;
  const proposals = segments.flatMap(openProposals).length;
  const open = [...threads, ...segments.flatMap((each) => each.threads)].filter(
    (each) => !each.resolved,
  ).length;
  const changed = segments.filter((each) => each.as_last_signed !== null).length;
  return [
    me.last_signed && me.last_signed < version
      ? `${counted(changed, "segment")} changed since you signed version ${me.last_signed}.`
      : "",
    proposals || open
      ? `Open: ${counted(proposals, "proposal")}, ${counted(open, "thread")}.`
      : "Nothing is open.",
  ].join(" ");
}

/** @param {Room} room */
function commands(room) {
  const { segments, version, me } = room.state;
  if (!room.mayDecide) return [];
  if (version) {
    const hasSigned = room.creators.some((each) => each.id === me.id && each.signed);
    return [
      hasSigned
        ? command("Withdraw my signature", "unsign", "", "")
        : command("I have nothing better…", "sign", "", "primary"),
    ];
  }
  const identical = segments.filter(
    (each) => each.difference === 0 && each.text === null && ["propose", "respond"].includes(each.task),
  );
  return identical.length
    ? [command(`Agree ${counted(identical.length, "identical segment")}`, "identical", "", "primary")]
    : [];
}

/**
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
 * @param {Room} room
 * @param {Sheet} desk
 */
export function drawSurroundings(room, desk) {
  const { stage, stage_label: label, optimal, version, pass, terms, notices, threads, me } = room.state;
  const chip = byId("stage");
  chip.className = `chip ${optimal === false ? "error" : stage === "converged" || stage === "published" ? "success" : ""}`;
  setText(chip, version ? `${label} · pass ${pass} · version ${version}` : label);
  setText(byId("guidance"), guidance(room));
  byId("room").hidden = stage === "drafting";
  byId("sealed").hidden = stage !== "drafting";
  fill("commands", commands(room));
  fill(
    "signatures",
    room.creators.map(({ id, signed }) =>
      make(
        "bdi",
        { className: `chip ${signed ? "success" : ""}`, title: signed ? "Has signed" : "Has not signed" },
        `${signed ? "✓ " : ""}${room.nameOf(id)}`,
      ),
    ),
  );
  const open = threads.filter((each) => !each.resolved).length;
  setText(byId("document-threads"), open ? `On the whole document (${open})` : "On the whole document");

  const unseen = me.id ? notices.filter((each) => each.at > String(desk.get(NOTICES_SEEN) ?? "")) : [];
  const told =
    unseen
      .slice(0, 3)
      .map((each) => each.text)
      .join(" ") + (unseen.length > 3 ? ` The record has ${unseen.length - 3} more.` : "");
  fill("notices", [
    room.trouble ? make("p", { className: "notice warning" }, room.trouble) : "",
    unseen.length ? make("p", { className: "notice job" }, told, command("Seen", "seen")) : "",
  ]);

  byId("new-term").hidden = !room.mayDecide;
  fill(
    "term-list",
    terms.map((term) =>
      make(
        "li",
        {},
        make("span", {}, make("bdi", {}, term.source), " → ", make("bdi", {}, term.target)),
        room.mayDecide ? command("Remove", "removeTerm", term.id) : "",
      ),
    ),
  );
}
