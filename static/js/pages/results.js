/** Follows the analysis, shows its results when it ends, and says when the data has moved on. */

import { byId, setText } from "../dom.js";
import { request } from "../http.js";

const WHILE_PENDING_MS = 500;
const OTHERWISE_MS = 4000;

const job = byId("job");
const { url = "", state: shownState, asOf } = job.dataset;

/** @param {{state: string, is_current: boolean, as_of: string, step: string, progress: number}} status */
function show(status) {
  const isPending = status.state === "queued" || status.state === "running";
  const hasNewResults = status.as_of !== asOf;
  const hasFailedSince = status.state === "failed" && shownState !== "failed";
  if (!isPending && (hasNewResults || hasFailedSince)) {
    // Someone who is reading further down, or filling in a form, keeps their place.
    const isBusy = scrollY > 300 || document.querySelector("details[open]");
    if (!isBusy) location.reload();
    byId("newer").hidden = false;
  }
  job.hidden = !isPending;
  byId("outdated").hidden = isPending || hasNewResults || status.is_current || status.state === "failed";
  document.getElementById("up-to-date")?.toggleAttribute("hidden", hasNewResults || !status.is_current);
  setText(byId("job-step"), `Updating. ${status.state === "queued" ? "Waiting for a worker" : status.step}`);
  byId("job-progress", HTMLProgressElement).value = status.progress;
}

async function follow() {
  if (!document.hidden) {
    const { status, data } = await request(url);
    if (status === 200) show(data);
  }
  setTimeout(follow, job.hidden ? OTHERWISE_MS : WHILE_PENDING_MS);
}

follow();
