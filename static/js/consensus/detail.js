/** The selected segment, run or document on the right. It holds nothing that is typed, so it can be redrawn. */

import { byId, counted, make } from "../dom.js";
import { changes } from "../text/diff.js";
import { markedDifferences, trackedChanges } from "../text/marks.js";
import { command, folded } from "./controls.js";
import { openProposals } from "./room.js";
import { threadList } from "./threads.js";

/**
 * @import {Proposal, Room, Segment} from "./room.js"
 * @import {Outline} from "./outline.js"
 */

const FATES = { adopted: "Adopted", superseded: "Another was adopted", withdrawn: "Withdrawn", open: "" };

/**
 * @param {Room} room
 * @param {number[]} ids
 */
function departures(room, ids) {
  const terms = room.state.terms.filter((term) => ids.includes(term.id));
  return terms.map((term) =>
    make("span", { className: "chip error" }, `Departs from ${term.source} → ${term.target}`),
  );
}

/**
 * @param {Room} room
 * @param {Segment} segment
 */
function drafts(room, segment) {
  const { drafts: heads } = room.state;
  const cards = heads.map((head, index) => {
    const text = segment.drafts[index];
    const others = segment.drafts
      .filter((_, at) => at !== index && !heads[at].is_machine)
      .filter((each) => each !== null);
    const about = [room.nameOf(head.by), head.translation].filter(Boolean).join(", ");
    const mayTake = room.mayDecide && !head.is_machine;
    return make(
      "div",
      { className: `draft ${head.is_machine ? "machine" : ""}` },
      make("h3", {}, head.label, " ", make("bdi", { className: "help" }, about)),
      make(
        "p",
        { className: "text quotable", ...room.page.target },
        ...(text === null ? ["–"] : markedDifferences(text, others)),
      ),
      mayTake
        ? make(
            "p",
            { className: "actions" },
            command("Take this", "take", index),
            command("Edit…", "edit", index, "small plain"),
          )
        : "",
    );
  });
  return make("div", { className: "drafts" }, ...cards);
}

/**
 * @param {Room} room
 * @param {Segment} segment
 * @param {Proposal} proposal
 */
function proposalCard(room, segment, proposal) {
  const isOpen = proposal.fate === "open";
  const wording =
    isOpen && segment.text !== null
      ? trackedChanges(changes(segment.text, proposal.wording), Infinity)
      : [proposal.wording];
  const stances = room.creators.map(({ id }) => {
    const [backs, objects] = [
      proposal.backers.includes(id),
      proposal.objections.some((each) => each.by === id),
    ];
    const [sign, tone] = backs ? ["✓", "success"] : objects ? ["✗", "error"] : ["…", ""];
    return make(
      "bdi",
      { className: `chip ${tone}`, title: backs ? "Backs it" : objects ? "Objects" : "Has not answered" },
      `${sign} ${room.nameOf(id)}`,
    );
  });
  const isMine = proposal.backers.includes(room.state.me.id ?? "");
  const commands = [
    isOpen && !isMine ? command("Back", "back", proposal.id, "small primary") : "",
    isOpen ? command("Object…", "object", proposal.id) : "",
    isOpen && room.hasMyStance(proposal) ? command("Retract", "retract", proposal.id) : "",
    command("Edit…", "vary", proposal.id, "small plain"),
  ];
  /** @type {(who: string, verb: string, reason: string, className: string) => HTMLElement} */
  const said = (who, verb, reason, className) =>
    make(
      "p",
      { className },
      make("bdi", {}, `${room.nameOf(who)} ${verb}: `),
      make("bdi", { className: "text" }, reason),
    );
  return make(
    "div",
    { className: "proposal" },
    make("p", { className: "text quotable", ...room.page.target }, ...wording),
    said(proposal.by, "proposed", proposal.reason, "quiet"),
    ...proposal.objections.map((each) => said(each.by, "objected", each.reason, "objection")),
    make(
      "div",
      { className: "chips" },
      ...(isOpen
        ? [...stances, ...departures(room, proposal.departs_from)]
        : [make("span", { className: "chip" }, FATES[proposal.fate])]),
      room.mayDecide ? make("span", { className: "actions far" }, ...commands) : "",
    ),
  );
}

/**
 * @param {Room} room
 * @param {Segment} segment
 */
function segmentView(room, segment) {
  const [open, closed] = [openProposals(segment), segment.proposals.filter((each) => each.fate !== "open")];
  const terms = room.state.terms.filter(
    (term) => segment.terms.includes(term.id) && !segment.departs_from.includes(term.id),
  );
  const working = make(
    "div",
    { className: "working" },
    make("h3", {}, "Working text"),
    make("p", { className: "text quotable", ...room.page.target }, segment.text ?? ""),
    make("p", { className: "chips" }, ...departures(room, segment.departs_from)),
  );
  return [
    make("h2", {}, `Segment ${segment.position}`),
    make("p", { className: "text quotable source-text", ...room.page.source }, segment.source),
    terms.length
      ? make(
          "p",
          { className: "chips" },
          ...terms.map((term) => make("span", { className: "chip" }, `${term.source} → ${term.target}`)),
        )
      : "",
    segment.text === null ? drafts(room, segment) : working,
    open.length ? make("h3", {}, counted(open.length, "open proposal")) : "",
    ...open.map((each) => proposalCard(room, segment, each)),
    ...threadList(room, segment.threads),
    segment.text === null ? "" : folded("drafts", "The drafts", drafts(room, segment)),
    closed.length
      ? folded(
          "closed",
          counted(closed.length, "earlier proposal"),
          ...closed.map((each) => proposalCard(room, segment, each)),
        )
      : "",
  ];
}

/**
 * In a run, a proposal is backed with the rest only if it is its segment's only one.
 * @param {Room} room
 * @param {Segment[]} run
 */
export function backableIn(room, run) {
  return run.flatMap((segment) => {
    const open = openProposals(segment);
    return open.length === 1 && !room.hasMyStance(open[0]) ? [{ segment, proposal: open[0] }] : [];
  });
}

/**
 * @param {Room} room
 * @param {Segment[]} run
 */
function runView(room, run) {
  const [backable, undecided] = [backableIn(room, run), run.filter((each) => each.text === null)];
  const takes = room.state.drafts.flatMap((head, index) =>
    head.is_machine || !undecided.length
      ? []
      : command(`Take ${head.label} for ${counted(undecided.length, "segment")}`, "take", index, ""),
  );
  const backAll = backable.length
    ? command(`Back ${counted(backable.length, "proposal")} below`, "back", "", "primary")
    : "";
  return [
    make("h2", {}, `${run.length} segments`),
    make("p", { className: "quiet" }, `${undecided.length} of them not agreed yet.`),
    room.mayDecide ? make("p", { className: "actions" }, backAll, ...takes) : "",
    ...backable.map(({ segment, proposal }) =>
      make(
        "div",
        { className: "proposal" },
        make(
          "p",
          { className: "text quiet", ...room.page.source },
          make("span", { className: "position" }, `${segment.position} `),
          segment.source,
        ),
        make(
          "p",
          { className: "text", ...room.page.target },
          ...(segment.text === null
            ? [proposal.wording]
            : trackedChanges(changes(segment.text, proposal.wording), Infinity)),
        ),
        ...proposal.objections.map((each) =>
          make("p", { className: "objection" }, `${room.nameOf(each.by)} objected: ${each.reason}`),
        ),
      ),
    ),
  ];
}

/**
 * @param {Room} room
 * @param {Outline} outline
 */
export function detailDrawer(room, outline) {
  const pane = byId("detail");
  let [drawn, place] = ["", ""];
  return () => {
    const { run, position } = outline;
    const { panel, terms, drafts: heads, threads } = room.state;
    // Redrawing would undo a selection of words, so it happens only when something here has changed.
    const content = JSON.stringify([
      position ? run : threads,
      panel.map((each) => [each.id, each.part]),
      terms,
      heads,
      room.isOpen,
    ]);
    if (content === drawn) return;
    const isSamePlace = place === `${outline.anchor} ${position}`;
    [drawn, place] = [content, `${outline.anchor} ${position}`];
    const unfolded = [...pane.querySelectorAll("details[open]")].map((each) =>
      each.getAttribute("data-fold"),
    );
    const focused = pane.contains(document.activeElement)
      ? /** @type {HTMLElement} */ (document.activeElement).dataset
      : null;
    const whole = () => [
      make("h2", {}, "The whole document"),
      threads.length ? "" : make("p", { className: "quiet" }, "No threads yet."),
      ...threadList(room, threads),
    ];
    pane.replaceChildren(
      ...(position === 0 ? whole() : run.length > 1 ? runView(room, run) : segmentView(room, run[0])),
    );
    for (const each of pane.querySelectorAll("details"))
      each.open = unfolded.includes(each.dataset.fold ?? "");
    const again = [...pane.querySelectorAll("button")].find(
      (each) => each.dataset.action === focused?.action && each.dataset.argument === focused?.argument,
    );
    if (!isSamePlace) pane.scrollTop = 0;
    else again?.focus();
  };
}
