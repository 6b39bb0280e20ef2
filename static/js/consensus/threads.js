/** Threads as elements. */

import { counted, make } from "../dom.js";
import { command, folded } from "./controls.js";

/** @import {Room, Thread} from "./room.js" */

const WHEN = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
});

/**
 * @param {Room} room
 * @param {Thread} thread
 */
function threadCard(room, thread) {
  const comments = thread.comments.map(({ by, at, body }) =>
    make(
      "div",
      {},
      make(
        "p",
        { className: "help" },
        make("strong", {}, make("bdi", {}, room.nameOf(by))),
        ` · ${WHEN.format(new Date(at))}`,
      ),
      make("p", { className: "text", dir: "auto" }, body),
    ),
  );
  const mayResolve = !thread.resolved && (room.mayDecide || thread.opener === room.state.me.id);
  return make(
    "div",
    { className: "thread" },
    thread.quote ? make("blockquote", { dir: "auto" }, thread.quote) : "",
    ...comments,
    room.mayTalk
      ? make(
          "p",
          { className: "actions" },
          command("Reply…", "reply", thread.id),
          mayResolve ? command("Resolve", "resolve", thread.id) : "",
        )
      : "",
  );
}

/**
 * @param {Room} room
 * @param {Thread[]} threads
 */
export function threadList(room, threads) {
  const [open, resolved] = [
    threads.filter((each) => !each.resolved),
    threads.filter((each) => each.resolved),
  ];
  return [
    open.length ? make("h3", {}, counted(open.length, "open thread")) : "",
    ...open.map((each) => threadCard(room, each)),
    resolved.length
      ? folded(
          "resolved",
          counted(resolved.length, "resolved thread"),
          ...resolved.map((each) => threadCard(room, each)),
        )
      : "",
  ];
}
