/** Sends what earlier pages left in this person's outbox. */

import { byId } from "../dom.js";
import { Outbox } from "../saving/outbox.js";
import { showProblems } from "../saving/problems.js";

const panel = byId("saving-problems");
const outbox = new Outbox(panel.dataset.owner ?? "");
showProblems(outbox, panel);
outbox.send();
