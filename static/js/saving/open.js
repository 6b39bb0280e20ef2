/** A page's sheet, with its outbox, its saving state and its clock. */

import { byId } from "../dom.js";
import { countActiveTime } from "./active-time.js";
import { Outbox } from "./outbox.js";
import { showProblems, showSavingState } from "./problems.js";
import { ACTIVE_FIELD, Sheet } from "./sheet.js";

/**
 * @param {string | null} owner Null for someone who only reads.
 * @param {import("./sheet.js").SheetNames} names
 * @param {import("./outbox.js").SheetState} state
 */
export function openSheet(owner, names, state) {
  const outbox = owner ? new Outbox(owner) : null;
  if (outbox) {
    showSavingState(outbox, byId("saving-state"));
    showProblems(outbox, byId("saving-problems"));
  }
  const sheet = new Sheet(outbox, names, state);
  const reportTime = countActiveTime((seconds) => sheet.increase(ACTIVE_FIELD, seconds));

  /** Sends everything, from any tab, and says whether the server now has all of this sheet. */
  async function flush() {
    reportTime();
    await outbox?.send();
    const unsaved = outbox?.unsaved() ?? [];
    return !unsaved.some((change) => change.sheetUrl === names.sheetUrl);
  }
  return { sheet, flush };
}
