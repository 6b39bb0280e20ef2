/** Marks where the translations differ, in the rows that come near the screen. */

import { isPreferred, prefer } from "./preferences.js";
import { PostEdit } from "./texts.js";

/** @import {GridView} from "./view.js" */

/**
 * @param {GridView} view
 * @returns {() => void} Switches the marks on or off.
 */
export function markDifferences(view) {
  let isOn = false;

  /** @param {IntersectionObserverEntry} sighting */
  function markRow({ target, isIntersecting }) {
    if (!isIntersecting) return;
    watcher.unobserve(target);
    const row = view.rows.findIndex((element) => element === target);
    for (const ratedText of view.model.rows[row]) {
      if (!ratedText?.segment) continue;
      const otherColumns = isOn ? ratedText.segment.texts.toSpliced(ratedText.column, 1) : [];
      const otherTexts = otherColumns.filter((text) => text !== null);
      const shown = view.shownTexts.get(ratedText);
      shown?.showDifferences(otherTexts);
      const postEdit = view.texts.get(ratedText.editField ?? "");
      if (shown || !(postEdit instanceof PostEdit)) continue;
      postEdit.comparedTexts = otherTexts;
      postEdit.show();
    }
  }
  const watcher = new IntersectionObserver((sightings) => sightings.forEach(markRow), {
    root: view.element,
    rootMargin: "100% 0px",
  });

  function toggle() {
    isOn = !isOn;
    document.querySelector("[data-action=differences]")?.setAttribute("aria-pressed", `${isOn}`);
    for (const row of view.rows) watcher.observe(row);
  }

  if (isPreferred("differences")) toggle();
  return () => {
    toggle();
    prefer("differences", isOn);
  };
}
