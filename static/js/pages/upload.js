import { byId } from "../dom.js";

const input = byId("file", HTMLInputElement);
const limit = Number(input.dataset.limit);

input.addEventListener("change", () => {
  const tooLarge = (input.files?.[0]?.size ?? 0) > limit;
  input.setCustomValidity(tooLarge ? `The file is larger than the limit of ${limit / 2 ** 20} MB.` : "");
  input.reportValidity();
});
