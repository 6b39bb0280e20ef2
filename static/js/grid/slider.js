/** A score's slider. Unlike the browser's own it can be empty, so an untouched one is no score. Keys go to the box beside it. */

import { make } from "../dom.js";

/**
 * @import {Act} from "./events.js"
 * @import {Cell, Landmark, Scale} from "./model.js"
 * @import {GridView} from "./view.js"
 */

/**
 * @param {HTMLElement} element
 * @param {number} score
 * @param {Scale} scale
 */
function putAt(element, score, { lowest, highest }) {
  element.style.setProperty("--share", `${(score - lowest) / (highest - lowest)}`);
}

/**
 * What the places on the sliders mean, for the head of a column.
 * @param {Landmark[]} landmarks
 */
export function landmarkLabels(landmarks) {
  const labels = landmarks.map(({ score, label }) =>
    make("span", {}, make("b", {}, `${score}`), ` ${label}`),
  );
  return make("div", { className: "landmarks" }, ...labels);
}

/**
 * @param {Cell} cell
 * @param {Landmark[]} landmarks
 */
export function makeSlider(cell, landmarks) {
  const ticks = landmarks.map(({ score }) => {
    const tick = make("i");
    putAt(tick, score, cell.scale);
    return tick;
  });
  const slider = make(
    "div",
    { className: "slider", ariaHidden: "true" },
    make("div", { className: "track" }, ...ticks),
  );
  slider.dataset.cell = cell.field;
  return slider;
}

/**
 * @param {HTMLElement} slider
 * @param {number | null} score
 * @param {Scale} scale
 */
export function showOnSlider(slider, score, scale) {
  slider.classList.toggle("set", score !== null);
  if (score !== null) putAt(slider, score, scale);
}

/**
 * The score is set on release, so a drag is one step to undo, and a finger that scrolls sets nothing.
 * @param {GridView} view
 * @param {Act} act
 */
export function listenToSliders(view, act) {
  /** @type {{cell: Cell, slider: HTMLElement} | null} */
  let held = null;

  /** @type {(event: PointerEvent, slider: HTMLElement, scale: Scale) => number} */
  function scoreAt(event, slider, { lowest, highest }) {
    const { left, width } = slider.children[0].getBoundingClientRect();
    const share = Math.max(0, Math.min(1, (event.clientX - left) / width));
    return Math.round(lowest + share * (highest - lowest));
  }
  /** @param {PointerEvent} event */
  function preview(event) {
    if (!held) return;
    const { cell, slider } = held;
    const score = scoreAt(event, slider, cell.scale);
    view.showScore(cell, `${score}`);
    showOnSlider(slider, score, cell.scale);
  }
  /** @param {PointerEvent} event */
  function release(event) {
    if (!held) return;
    const { cell, slider } = held;
    held = null;
    view.showScore(cell);
    if (event.type === "pointerup") {
      act({ action: "setScore", cell, text: `${scoreAt(event, slider, cell.scale)}` });
    }
  }

  view.element.addEventListener("pointerdown", (event) => {
    const slider = /** @type {HTMLElement | null} */ (
      /** @type {HTMLElement} */ (event.target).closest(".slider")
    );
    const cell = view.model.cellOf.get(slider?.dataset.cell ?? "");
    if (!slider || !cell || view.sheet.closed || event.button) return;
    // Keeps the focus where it is.
    event.preventDefault();
    held = { cell, slider };
    slider.setPointerCapture(event.pointerId);
    preview(event);
  });
  view.element.addEventListener("pointermove", preview);
  view.element.addEventListener("pointerup", release);
  view.element.addEventListener("pointercancel", release);
}
