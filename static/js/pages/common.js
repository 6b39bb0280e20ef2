/** Small behaviours that any page asks for by a data attribute. */

import { byId } from "../dom.js";

document.addEventListener("submit", (event) => {
  const question =
    event.submitter?.dataset.confirm ?? /** @type {HTMLElement} */ (event.target).dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement && target.dataset.copy) {
    /** @type {HTMLInputElement} */ (byId(target.dataset.copy)).select();
    // Unlike navigator.clipboard, this also works on a plain-HTTP server in the office.
    if (document.execCommand("copy")) target.textContent = "Copied";
  }
  if (target instanceof HTMLElement && "print" in target.dataset) print();
  if (target instanceof HTMLInputElement && "checkAll" in target.dataset) {
    for (const box of target.closest("table")?.querySelectorAll("input") ?? []) box.checked = target.checked;
  }
});

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString("en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });
}
