/** Tells the rater of texts that were corrected while the page was open, and then draws the page anew. */

import { byId, make } from "../dom.js";

/**
 * @import {CorrectedPlace} from "../saving/outbox.js"
 * @import {Sheet} from "../saving/sheet.js"
 */

// The dialog waits for a pause, since it would swallow the keys of someone who is typing.
const PAUSE_MS = 1000;

/** @param {CorrectedPlace} place */
function labelOf({ position, column }) {
  return `Segment ${position}, ${column ? `Translation ${column}` : "source"}`;
}

/**
 * @param {Sheet} sheet
 * @param {() => Promise<boolean>} flush
 */
export function watchForCorrections(sheet, flush) {
  const { outbox, names } = sheet;
  if (!outbox) return;
  const dialog = byId("corrected", HTMLDialogElement);
  /** @type {Set<string>} */
  const labels = new Set();
  let lastKeyAt = -Infinity;
  let timer = 0;

  function tell() {
    clearTimeout(timer);
    const openDialog = document.querySelector("dialog[open]");
    const wait = lastKeyAt + PAUSE_MS - performance.now();
    if (!openDialog && wait > 0) {
      timer = setTimeout(tell, wait);
      return;
    }
    byId("corrected-places").replaceChildren(...[...labels].map((label) => make("li", {}, label)));
    if (dialog.open) return;
    // This also ends a submission that is under way.
    if (openDialog instanceof HTMLDialogElement) openDialog.close();
    dialog.showModal();
    dialog.focus();
  }

  function noteKey() {
    lastKeyAt = performance.now();
  }

  addEventListener("keydown", noteKey, { capture: true });
  outbox.onCorrections = (sheetUrl, places, wereChangesOutdated) => {
    if (sheetUrl !== names.sheetUrl || sheet.closed) return;
    // An earlier page may have left changes for a wording that this page never showed.
    const news = places.filter(
      (place) => wereChangesOutdated || place.correction > (names.lastCorrection ?? 0),
    );
    for (const place of news) labels.add(labelOf(place));
    if (news.length) tell();
  };
  byId("show-corrected").addEventListener("click", async () => {
    await flush();
    await outbox.refresh(names.sheetUrl);
    // With no server, a reload would leave a dead page. The next answer brings the dialog back.
    if (outbox.trouble) dialog.close();
    else location.reload();
  });
}
