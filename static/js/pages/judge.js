/** Follows the judge's run, and shows its results when it ends. */

import { byId, setText } from "../dom.js";
import { request } from "../http.js";

const POLL_MS = 1000;

const { url = "" } = byId("judging").dataset;

async function follow() {
  if (!document.hidden) {
    const { status, data } = await request(url);
    if (status === 200) {
      if (!data.is_running) return location.reload();
      setText(byId("judging-step"), data.step || "Waiting for a worker");
      byId("judging-progress", HTMLProgressElement).value = data.progress;
    }
  }
  setTimeout(follow, POLL_MS);
}

follow();
