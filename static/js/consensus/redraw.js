/** Redrawing a part of the page so that selected words, the focus and unfolded details survive it. */

/**
 * Whether one can be turned into the other without standing for something else.
 * @param {Node} shown
 * @param {Node} fresh
 */
function isSameThing(shown, fresh) {
  if (!(shown instanceof HTMLElement && fresh instanceof HTMLElement)) return false;
  const shell = /** @type {HTMLElement} */ (shown.cloneNode());
  if (shell instanceof HTMLDetailsElement) shell.open = false;
  return shell.isEqualNode(fresh.cloneNode());
}

/**
 * Gives the parent these children, and leaves in place every node that is as it should be.
 * @param {Node} parent
 * @param {(Node | string)[]} children
 */
export function redraw(parent, children) {
  const holder = document.createDocumentFragment();
  holder.append(...children.filter((child) => child !== ""));
  const wanted = [...holder.childNodes];
  const left = [...parent.childNodes];
  wanted.forEach((fresh, index) => {
    const equalAt = left.findIndex((shown) => shown.isEqualNode(fresh));
    if (equalAt >= 0) {
      for (const passed of left.splice(0, equalAt + 1).slice(0, -1)) passed.remove();
      return;
    }
    const sameAt = left.findIndex((shown) => isSameThing(shown, fresh));
    const later = wanted.slice(index + 1);
    const isNeededLater = (/** @type {Node} */ shown) => later.some((node) => node.isEqualNode(shown));
    if (sameAt < 0 || left.slice(0, sameAt + 1).some(isNeededLater)) {
      parent.insertBefore(fresh, left[0] ?? null);
      return;
    }
    for (const passed of left.splice(0, sameAt)) passed.remove();
    redraw(left.splice(0, 1)[0], [...fresh.childNodes]);
  });
  for (const shown of left) shown.remove();
}
