/** Threads as elements. */

import { counted, make } from "../dom.js";
import { command, folded } from "./controls.js";
import { openThreads } from "./passage.js";

/** @import {Comment, RoundText, Thread} from "./round-text.js" */

const TIME_FORMAT = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
});

/**
 * @param {RoundText} roundText
 * @param {Comment} comment
 */
function commentElement(roundText, comment) {
  const author = make("strong", {}, make("bdi", {}, roundText.nameOf(comment.by)));
  const time = TIME_FORMAT.format(new Date(comment.at));
  return make(
    "div",
    {},
    make("p", { className: "help" }, author, ` · ${time}`),
    make("p", { className: "text", dir: "auto" }, comment.body),
  );
}

/**
 * @param {RoundText} roundText
 * @param {Thread} thread
 */
function threadCard(roundText, thread) {
  const card = make("div", { className: "thread" });
  card.dataset.thread = `${thread.id}`;
  if (thread.last_position) {
    card.append(make("p", { className: "help" }, `On segments ${thread.position}–${thread.last_position}`));
  }
  if (thread.quote) card.append(make("blockquote", { dir: "auto" }, thread.quote));
  for (const comment of thread.comments) card.append(commentElement(roundText, comment));
  if (roundText.mayComment) {
    const commands = [command("Reply…", "reply", thread.id)];
    const mayResolve = roundText.mayDecide || thread.opener === roundText.state.me.id;
    if (mayResolve && !thread.resolved) commands.push(command("Resolve", "resolve", thread.id));
    card.append(make("p", { className: "actions" }, ...commands));
  }
  return card;
}

/**
 * @param {RoundText} roundText
 * @param {Thread[]} threads
 */
export function threadList(roundText, threads) {
  const openCards = openThreads(threads).map((thread) => threadCard(roundText, thread));
  const resolved = threads.filter((thread) => thread.resolved);
  const resolvedCards = resolved.map((thread) => threadCard(roundText, thread));
  return [
    openCards.length ? make("h3", {}, counted(openCards.length, "open thread")) : "",
    ...openCards,
    resolved.length ? folded("resolved", counted(resolved.length, "resolved thread"), ...resolvedCards) : "",
  ];
}
