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
  let lastSignOfLife = document.hidden ? null : Date.now();
  let unreportedMs = 0;

  function flush() {
    if (unreportedMs) report(unreportedMs / 1000);
    unreportedMs = 0;
  }
  function signOfLife() {
    const now = Date.now();
    const gap = lastSignOfLife === null ? 0 : now - lastSignOfLife;
    if (gap > 0 && gap < IDLE_AFTER_MS) unreportedMs += gap;
    lastSignOfLife = document.hidden ? null : now;
    if (unreportedMs >= REPORT_EVERY_MS) flush();
  }
  function reportNow() {
    signOfLife();
    flush();
  }

  for (const kind of ["keydown", "input", "pointerdown", "pointermove", "wheel"]) {
    addEventListener(kind, signOfLife, { capture: true, passive: true });
  }
  // Capturing on the window runs before the outbox's own listeners, which send on parting.
  for (const kind of ["visibilitychange", "pagehide"]) {
    addEventListener(kind, reportNow, { capture: true });
  }
  return reportNow;
}
