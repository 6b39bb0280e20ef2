/** Choices that this browser remembers, if its storage lets it. */

/** @typedef {"differences" | "knows-keys" | "knows-marking" | "knows-decimals"} Preference */

/** @param {Preference} name */
export function isPreferred(name) {
  try {
    return localStorage.getItem(`ortolan/${name}`) === "true";
  } catch {
    return false;
  }
}

/**
 * @param {Preference} name
 * @param {boolean} isOn
 */
export function prefer(name, isOn = true) {
  try {
    localStorage.setItem(`ortolan/${name}`, `${isOn}`);
  } catch {
    // The choice then holds for this page only.
  }
}
