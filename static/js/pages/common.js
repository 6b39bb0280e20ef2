/** Small behaviours that any page asks for by a data attribute. */

import { byId, targetOf } from "../dom.js";

document.addEventListener("submit", (event) => {
  // Such a button sends nothing. See templates/parts/no_default_button.html.
  if (event.submitter?.getAttribute("formmethod") === "dialog") return;
  const question = event.submitter?.dataset.confirm ?? targetOf(event).dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  const { backTo } = targetOf(event).dataset;
  // A preview that answered a POST is untrue once it is confirmed. Back then gets this address afresh.
  if (backTo && !event.defaultPrevented) history.replaceState(null, "", backTo);
});

document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement && target.dataset.copy) {
    const field = /** @type {HTMLInputElement} */ (byId(target.dataset.copy));
    field.select();
    // Unlike navigator.clipboard, this also works on a plain-HTTP server in the office.
    if (document.execCommand("copy")) target.textContent = "Copied";
  }
  if (target instanceof HTMLElement && "print" in target.dataset) print();
  if (target instanceof HTMLInputElement && "checkAll" in target.dataset) {
    const boxes = target.closest("table, fieldset")?.querySelectorAll("input") ?? [];
    for (const box of boxes) box.checked = target.checked;
  }
});

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString("en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });
}
