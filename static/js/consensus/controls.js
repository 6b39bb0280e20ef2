/** Small parts that the panel's page is made of. */

import { make } from "../dom.js";

/**
 * A button that main.js hears of by name.
 * @param {string} label
 * @param {string} action
 * @param {number | string} [argument]
 */
export function command(label, action, argument = "", className = "small") {
  const element = make("button", { type: "button", className }, label);
  Object.assign(element.dataset, { action, argument });
  return element;
}

/**
 * @param {string} name By which it is known, and stays unfolded, when the pane is redrawn.
 * @param {string} summary
 * @param {...(Node | string)} children
 */
export function folded(name, summary, ...children) {
  const details = make(
    "details",
    {},
    make("summary", {}, summary),
    make("div", { className: "stack" }, ...children),
  );
  details.dataset.fold = name;
  return details;
}

/** @param {string} text */
export function chip(text, tone = "") {
  return make("span", { className: `chip ${tone}`, lang: "en" }, text);
}
