/** Counts the time in which someone works on the page. */

const IDLE_AFTER_MS = 120_000;
const REPORT_EVERY_MS = 15_000;

/**
 * Time counts between one sign of life and the next, unless the gap is long or the page was hidden in it.
 * @param {(seconds: number) => void} report
 * @returns {() => void} Reports at once what has been counted.
 */
export function countActiveTime(report) {
  /** @type {number | null} */
  let last = document.hidden ? null : Date.now();
  let counted = 0;

  function flush() {
    if (counted) report(counted / 1000);
    counted = 0;
  }
  function signOfLife() {
    const now = Date.now();
    if (last !== null && now > last && now - last < IDLE_AFTER_MS) counted += now - last;
    last = document.hidden ? null : now;
    if (counted >= REPORT_EVERY_MS) flush();
  }

  for (const kind of ["keydown", "input", "pointerdown", "pointermove", "wheel"]) {
    addEventListener(kind, signOfLife, { capture: true, passive: true });
  }
  // Capturing on the window runs before the outbox's own listeners, which send on parting.
  for (const kind of ["visibilitychange", "pagehide"]) {
    addEventListener(kind, () => (signOfLife(), flush()), { capture: true });
  }
  return () => (signOfLife(), flush());
}
