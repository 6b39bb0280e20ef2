/** Marks where the translations differ, in the rows that come near the screen. */

import { PostEdit } from "./texts.js";

/** @import {GridView} from "./view.js" */

const PREFERENCE = "ortolan/differences";

/**
 * @param {GridView} view
 * @returns {() => void} Switches the marks on or off.
 */
export function markDifferences(view) {
  let isOn = false;
  const watcher = new IntersectionObserver(
    (sightings) => {
      for (const { target } of sightings.filter((each) => each.isIntersecting)) {
        watcher.unobserve(target);
        for (const version of view.model.rows[view.rows.indexOf(/** @type {HTMLDivElement} */ (target))]) {
          const edit = version && view.texts.get(version.editField);
          if (!(edit instanceof PostEdit)) continue;
          edit.marksDifferences = isOn;
          edit.show();
        }
      }
    },
    { root: view.sheet, rootMargin: "100% 0px" },
  );

  function toggle() {
    isOn = !isOn;
    document.querySelector("[data-action=differences]")?.setAttribute("aria-pressed", `${isOn}`);
    for (const row of view.rows) watcher.observe(row);
  }

  try {
    if (localStorage.getItem(PREFERENCE) === "true") toggle();
  } catch {
    // With storage blocked there is no preference.
  }
  return () => {
    toggle();
    localStorage.setItem(PREFERENCE, `${isOn}`);
  };
}
