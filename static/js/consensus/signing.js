/** The question before a signature, which names all that is still open. */

import { byId, counted, make, setText } from "../dom.js";
import { numbers, segmentsInWords } from "./joins.js";
import { extentOf, openThreads } from "./passage.js";

/**
 * @import {Extent} from "./joins.js"
 * @import {Note} from "./notes.js"
 * @import {RoundText} from "./round-text.js"
 */

/**
 * @param {string} noun
 * @param {Extent[]} extents One for each thing that is open.
 */
function openOnSegments(noun, extents) {
  if (!extents.length) return [];
  const places = [...new Set(extents.map(numbers))];
  const where = places.length > 1 ? `segments ${places.join(", ")}` : segmentsInWords(extents[0]);
  return [`${counted(extents.length, noun)} on ${where}`];
}

/**
 * @param {RoundText} roundText
 * @param {Note[]} unsent
 */
function looseEnds(roundText, unsent) {
  const { openProposals, threads } = roundText.wholeText;
  const onDocument = openThreads(roundText.state.threads);
  const threadExtents = openThreads(threads).map(({ position, last_position }) => ({
    position: Number(position),
    last: Number(last_position ?? position),
  }));
  return [
    ...unsent.map((note) => `Your unsent ${note.noun} on ${note.place}`),
    ...(onDocument.length ? [`${counted(onDocument.length, "open thread")} on the whole document`] : []),
    ...openOnSegments("open thread", threadExtents),
    ...openOnSegments("open proposal", openProposals.map(extentOf)),
  ];
}

/**
 * @param {RoundText} roundText
 * @param {Note[]} unsent
 */
export function askToSign(roundText, unsent) {
  const { version, segments } = roundText.state;
  setText(
    byId("signing-what"),
    `You sign version ${version}, all ${counted(segments.length, "segment")} of it.`,
  );
  const items = looseEnds(roundText, unsent).map((looseEnd) => make("li", {}, looseEnd));
  byId("loose-ends").hidden = !items.length;
  byId("loose-end-list").replaceChildren(...items);
  byId("signing", HTMLDialogElement).showModal();
}
