/** Refuses files that are too large before they are sent. */

import { byId } from "../dom.js";

const input = byId("file", HTMLInputElement);
const limit = Number(input.dataset.limit);

input.addEventListener("change", () => {
  let size = 0;
  for (const file of input.files ?? []) size += file.size;
  const tooLarge = size > limit;
  const advice = "A TMX or XLIFF file of up to 1 GB can be uploaded in a ZIP.";
  input.setCustomValidity(
    tooLarge ? `That is larger than the limit of ${limit / 2 ** 20} MB. ${advice}` : "",
  );
  input.reportValidity();
});
