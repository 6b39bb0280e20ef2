/** Reading keys on any keyboard layout. */

/**
 * Czech and French keyboards have letters and signs where others have digits, so the key's place decides.
 * @param {KeyboardEvent} event
 */
export function digitOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return undefined;
  if (/^\d$/.test(event.key)) return event.key;
  const isPrintable = event.key.length === 1 || event.key === "Dead";
  if (!isPrintable || event.shiftKey) return undefined;
  return /^Digit(\d)$/.exec(event.code)?.[1];
}

/**
 * The key's name, with letters in lower case. A Hebrew or Russian letter goes by what a Latin keyboard has there.
 * @param {KeyboardEvent} event
 */
export function latinKey(event) {
  const isForeign = /^(?!\p{sc=Latin})\p{L}$/u.test(event.key);
  const byPlace = /^Key(.)$/.exec(event.code)?.[1] ?? { Comma: ",", Period: "." }[event.code];
  const key = isForeign && byPlace ? byPlace : event.key;
  return key.length === 1 ? key.toLowerCase() : key;
}
