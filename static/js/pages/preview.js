/** Keeps the preview of an import in step with the choices. */

import { byId } from "../dom.js";

const form = byId("preview", HTMLFormElement);
let latestRequest = 0;
/** Pressing a button leaves a field, which asks for a preview. That must not move the button in mid-click. */
let clickEnded = Promise.resolve();

form.addEventListener("pointerdown", ({ target }) => {
  if (!(target instanceof Element && target.closest("button, a"))) return;
  clickEnded = new Promise((resolve) => {
    // The click itself comes after the pointer's release.
    const afterClick = () => setTimeout(resolve);
    addEventListener("pointerup", afterClick, { once: true });
    addEventListener("pointercancel", afterClick, { once: true });
  });
});

/**
 * Only parts of the page are replaced, so the cursor stays where it is.
 * @param {Document} page
 * @param {string} id
 */
function replacePart(page, id) {
  const shown = document.getElementById(id);
  const fresh = page.getElementById(id);
  if (!shown || !fresh || shown.isEqualNode(fresh)) return;
  const focusedId = shown.contains(document.activeElement) ? document.activeElement?.id : "";
  shown.replaceWith(fresh);
  if (focusedId) document.getElementById(focusedId)?.focus();
}

/**
 * A choice for one column can change what is guessed for the others.
 * @param {Document} page
 */
function updateRoles(page) {
  for (const fresh of page.querySelectorAll("select[data-role], input[name^='guessed role']")) {
    const shown = form.elements.namedItem(fresh.getAttribute("name") ?? "");
    if (shown instanceof HTMLInputElement) shown.value = fresh.getAttribute("value") ?? "";
    if (shown instanceof HTMLSelectElement) {
      shown.value = fresh.getAttribute("data-role") ?? "";
      shown.dataset.role = shown.value;
    }
  }
}

async function refresh() {
  latestRequest += 1;
  const thisRequest = latestRequest;
  const response = await fetch(location.href, { method: "POST", body: new FormData(form) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  await clickEnded;
  if (thisRequest !== latestRequest) return;
  for (const id of ["outcome", "document-marking", "stored", "confirm"]) replacePart(page, id);
  updateRoles(page);
  const shownNames = document.getElementById("listed-translations")?.dataset.names;
  if (shownNames !== page.getElementById("listed-translations")?.dataset.names) {
    replacePart(page, "listed-translations");
  }
}

form.addEventListener("change", async ({ target }) => {
  if (target instanceof HTMLElement && "reshapes" in target.dataset) return form.requestSubmit();
  if (target instanceof HTMLSelectElement && "role" in target.dataset) target.dataset.role = target.value;
  // A large file is read again only on request.
  if (!("large" in form.dataset)) await refresh();
});
