/** Shows each post-edit as tracked changes, by the same diff that its rater saw in the grid. */

import { changes } from "../text/diff.js";
import { trackedChanges } from "../text/marks.js";

for (const cell of document.querySelectorAll("[data-original]")) {
  const original = cell.getAttribute("data-original") ?? "";
  const pieces = changes(original, cell.textContent ?? "");
  cell.replaceChildren(...trackedChanges(pieces, Infinity));
}
