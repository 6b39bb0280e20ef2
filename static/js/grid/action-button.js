import { make } from "../dom.js";

/**
 * @import {Action} from "./inputs.js"
 * @import {RatedText} from "./model.js"
 */

/**
 * A button that acts on one text, wherever the cursor is.
 * @param {RatedText} ratedText
 * @param {Action} action
 * @param {string} label
 * @param {string} className
 */
export function actionButton(ratedText, action, label, className) {
  const element = make("button", { type: "button", className, tabIndex: -1 }, label);
  element.dataset.action = action;
  element.dataset.cell = ratedText.cells[0].field;
  return element;
}
