/** Follows the analysis, and shows its results when it ends. */

import { byId, setText } from "../dom.js";
import { request } from "../http.js";

const job = byId("job");
const { url = "", state: shownState, asOf } = job.dataset;

async function follow() {
  const { status, data } = document.hidden ? { status: 0, data: {} } : await request(url);
  const isPending = data.state === "queued" || data.state === "running";
  if (status === 200) {
    job.hidden = !isPending;
    if (!isPending && (data.as_of !== asOf || data.state !== shownState)) {
      // Someone who is reading further down, or filling in a form, keeps their place.
      const isBusy = scrollY > 300 || document.querySelector("details[open]");
      if (!isBusy) return location.reload();
      byId("newer").hidden = false;
    }
    const step = data.state === "queued" ? "Waiting for a worker" : data.step;
    setText(byId("job-step"), `Updating. ${step}`);
    byId("job-progress", HTMLProgressElement).value = data.progress;
  }
  setTimeout(follow, isPending ? 500 : 4000);
}

follow();
