/** The round's terms: beside a segment, and in the dialog where creators add and remove them. */

import { button, byId, make, setText } from "../dom.js";
import { redraw } from "./redraw.js";

/** @import {RoundText} from "./round-text.js" */

/**
 * @param {RoundText} roundText
 * @param {number[]} termIds
 */
export function termChips(roundText, termIds) {
  const terms = roundText.state.terms.filter((term) => termIds.includes(term.id));
  return terms.map((term) => make("span", { className: "chip" }, `${term.source} → ${term.target}`));
}

/** @param {RoundText} roundText */
async function addTerm(roundText) {
  const source = byId("term-source", HTMLInputElement);
  const target = byId("term-target", HTMLInputElement);
  const term = { source: source.value, target: target.value };
  const refusal = await roundText.act("add-term", term, "the term");
  setText(byId("term-problem"), refusal);
  // The next term may have been begun meanwhile.
  if (refusal || source.value !== term.source || target.value !== term.target) return;
  source.value = "";
  target.value = "";
  source.focus();
}

/** @param {RoundText} roundText */
function drawTerms(roundText) {
  const items = roundText.state.terms.map((term) => {
    const pair = make("span", {}, make("bdi", {}, term.source), " → ", make("bdi", {}, term.target));
    const remove = button("Remove", async () => {
      setText(byId("term-problem"), await roundText.act("remove-term", { term: term.id }, "the removal"));
    });
    remove.dataset.term = `${term.id}`;
    return make("li", {}, pair, roundText.mayChangeTerms ? remove : "");
  });
  redraw(byId("term-list"), items);
  byId("new-term").hidden = !roundText.mayChangeTerms;
}

export function showTerms() {
  byId("terms", HTMLDialogElement).showModal();
}

/** @param {RoundText} roundText */
export function keepTermsCurrent(roundText) {
  byId("show-terms").addEventListener("click", showTerms);
  byId("new-term").addEventListener("submit", (event) => {
    event.preventDefault();
    addTerm(roundText);
  });
  roundText.addEventListener("change", () => drawTerms(roundText));
  drawTerms(roundText);
}
