/** Keeps the preview of an import in step with the choices. */

import { byId } from "../dom.js";

const form = byId("preview", HTMLFormElement);
let latestRequest = 0;

form.addEventListener("change", async ({ target }) => {
  if (target instanceof HTMLElement && "reshapes" in target.dataset) return form.requestSubmit();
  if (target instanceof HTMLSelectElement && target.dataset.role) target.dataset.role = target.value;
  // A large file is read again only on request.
  if ("large" in form.dataset) return;
  latestRequest += 1;
  const thisRequest = latestRequest;
  const response = await fetch(location.href, { method: "POST", body: new FormData(form) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (thisRequest !== latestRequest) return;
  // Only these parts are replaced, so the cursor stays where it is.
  for (const id of ["outcome", "documents"]) {
    const shown = document.getElementById(id);
    const fresh = page.getElementById(id);
    if (!shown || !fresh || shown.isEqualNode(fresh)) continue;
    const hadFocus = shown === document.activeElement;
    shown.replaceWith(fresh);
    if (hadFocus) fresh.focus();
  }
});
