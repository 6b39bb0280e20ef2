/** Column heads that fit over a score. */

const LENGTH = 4;

/** @param {string} label */
function beginning(label) {
  return [...label].slice(0, LENGTH).join("");
}

/**
 * Two letters, and two from where the label parts from the others: TeCo for “Term consistency”.
 * @param {string} label
 * @param {string[]} alike The labels that begin as it does.
 */
function byDifference(label, alike) {
  const letters = [...label];
  const parting = letters.findIndex((letter, index) => alike.some((other) => [...other][index] !== letter));
  if (parting < 0) return beginning(label);
  const [first = "", second = ""] = letters.slice(parting).filter((letter) => letter !== " ");
  return letters.slice(0, 2).join("") + first.toUpperCase() + second;
}

/**
 * No two are the same.
 * @param {string[]} labels
 */
export function abbreviations(labels) {
  const shortened = labels.map((label) => {
    if ([...label].length <= LENGTH + 1) return label;
    const alike = labels.filter((other) => beginning(other) === beginning(label));
    return alike.length > 1 ? byDifference(label, alike) : beginning(label);
  });
  return shortened.map((short, index) => {
    const isUnique = shortened.indexOf(short) === shortened.lastIndexOf(short);
    return isUnique ? short : `${[...short].slice(0, LENGTH - 1).join("")}${index + 1}`;
  });
}
