/** Keeps the part #live of a page current, by fetching the page again and changing only what differs. */

import { byId } from "../dom.js";

const EVERY_MS = 2000;

/**
 * Elements that stay keep their focus and their scroll position.
 * @param {Node} shown
 * @param {Node} fresh
 */
function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  // The server knows a double click by this field, which differs in every copy of the page.
  if (
    [shown, fresh].every((node) => node instanceof HTMLInputElement && node.name === "csrfmiddlewaretoken")
  ) {
    return;
  }
  const shownChildren = [...shown.childNodes];
  const freshChildren = [...fresh.childNodes];
  const differsOnlyInside =
    shownChildren.length === freshChildren.length && shown.cloneNode().isEqualNode(fresh.cloneNode());
  if (!differsOnlyInside) {
    shown.parentNode?.replaceChild(fresh, shown);
  } else {
    shownChildren.forEach((child, index) => update(child, freshChildren[index]));
  }
}

async function follow() {
  const started = performance.now();
  try {
    // Without the header, this request would use up the messages meant for another tab.
    const response = document.hidden ? null : await fetch(location.href, { headers: { "X-Live": "1" } });
    const html = response ? await response.text() : "";
    const page = new DOMParser().parseFromString(html, "text/html");
    const fresh = page.getElementById("live");
    if (fresh) update(byId("live"), fresh);
    else if (response?.ok && "untilGone" in byId("live").dataset) return location.reload();
  } catch {
    // The server is away. The next turn tries again.
  }
  // A slow page is asked for less often, so that it never competes with saves.
  const elapsed = performance.now() - started;
  setTimeout(follow, Math.max(EVERY_MS, 20 * elapsed));
}

setTimeout(follow, EVERY_MS);
