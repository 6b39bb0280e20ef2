import { byId } from "../dom.js";

const input = byId("file", HTMLInputElement);
const limit = Number(input.dataset.limit);

input.addEventListener("change", () => {
  const tooLarge = [...(input.files ?? [])].reduce((size, file) => size + file.size, 0) > limit;
  input.setCustomValidity(tooLarge ? `That is larger than the limit of ${limit / 2 ** 20} MB.` : "");
  input.reportValidity();
});
