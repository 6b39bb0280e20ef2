/** Which action a key stands for, on any keyboard layout. */

/** @type {Record<string, string>} */
const NAMED = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  Home: "rowStart",
  End: "rowEnd",
  Backspace: "backspace",
  Delete: "clear",
  Escape: "settle",
  F2: "editCell",
};

/** @type {Record<string, string>} */
const CHARACTERS = {
  ".": "point",
  ",": "point",
  "٫": "point",
  "。": "point",
  "、": "point",
  " ": "repeat",
  "*": "repeat",
  "+": "top",
  t: "top",
  "=": "same",
  s: "same",
  e: "edit",
  c: "comment",
  o: "reset",
  n: "missing",
  d: "differences",
  r: "read",
  g: "guidelines",
  "?": "keys",
};

/** @type {Record<string, string>} */
const WITH_CONTROL = { z: "undo", y: "redo", Home: "first", End: "last", Enter: "submit" };

/**
 * A digit stands for itself.
 * @param {string} character
 * @returns {string | undefined}
 */
export function actionOfCharacter(character) {
  const plain = character.normalize("NFKC").toLowerCase();
  return /^\d$/.test(plain) ? plain : CHARACTERS[plain];
}

/**
 * Czech and French keyboards have letters and signs where others have digits, so the key's place decides.
 * @param {KeyboardEvent} event
 */
export function digitOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return undefined;
  if (/^\d$/.test(event.key)) return event.key;
  const isPrintable = event.key.length === 1 || event.key === "Dead";
  return isPrintable && !event.shiftKey ? /^Digit(\d)$/.exec(event.code)?.[1] : undefined;
}

/**
 * @param {KeyboardEvent} event
 * @returns {string | undefined}
 */
export function actionOfKey(event) {
  if (event.isComposing || event.altKey) return undefined;
  // On a Hebrew or Russian layout, a letter goes by the Latin one on the same key.
  const isForeign = /^(?!\p{sc=Latin})\p{L}$/u.test(event.key);
  const byPlace = /^Key(.)$/.exec(event.code)?.[1] ?? { Comma: ",", Period: "." }[event.code];
  const key = (isForeign && byPlace) || event.key;
  const lower = key.length === 1 ? key.toLowerCase() : key;
  if (event.ctrlKey || event.metaKey) return lower === "z" && event.shiftKey ? "redo" : WITH_CONTROL[lower];
  if (key === "Tab") return event.shiftKey ? undefined : "tab";
  if (key === "Enter") return event.shiftKey ? "enterUp" : "enter";
  return digitOf(event) ?? NAMED[key] ?? (key.length === 1 ? actionOfCharacter(key) : undefined);
}
