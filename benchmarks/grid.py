"""How soon a long document is usable, and how soon a key shows."""

import random
import statistics
import time
from itertools import pairwise
from typing import Any

from benchmarks.support import sites
from benchmarks.support.measuring import percentile, report
from benchmarks.support.texts import real_texts
from tests.support.browsing import saved, start

# A message posted from an animation frame arrives once that frame has been laid out and painted.
AFTER_PAINT = """
const afterPaint = (action) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = action;
  channel.port2.postMessage(0);
});
"""
PROBE = (
    AFTER_PAINT
    + """
window.delays = [];
addEventListener("keydown", (key) => afterPaint(() => delays.push(performance.now() - key.timeStamp)), true);
addEventListener("focusin", () => afterPaint(() => (window.usableAt ??= performance.now())));
"""
)
SECONDS_BETWEEN_KEYS = (0.04, 0.12)


def usable_after(page: Any) -> float:
    times = []
    for _ in range(5):
        page.reload()
        times.append(page.wait_for_function("window.usableAt").json_value() / 1000)
    return float(statistics.median(times))


def key_delays(page: Any, keys: list[str]) -> list[float]:
    page.evaluate("delays = []")
    pauses = random.Random(1)
    for key in keys:
        page.keyboard.press(key)
        time.sleep(pauses.uniform(*SECONDS_BETWEEN_KEYS))
    saved(page)
    return list(page.evaluate("delays"))


def cpu_per_key(page: Any, keys: list[str]) -> list[float]:
    """Milliseconds of the page's own thread, which other work on the machine does not lengthen."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    totals = []
    for key in keys:
        page.keyboard.press(key)
        time.sleep(SECONDS_BETWEEN_KEYS[1])
        metrics = {
            metric["name"]: metric["value"] for metric in devtools.send("Performance.getMetrics")["metrics"]
        }
        totals.append(1000 * metrics["TaskDuration"])
    return [later - earlier for earlier, later in pairwise(totals)]


def measure_marking() -> None:
    with sites.installation() as site, sites.browser() as browser:
        texts = real_texts(site.folder / "texts.csv", 1, 200)
        [link] = sites.hand_out_study(site, texts, 1, "--protocol", "mqm")
        site.serve()
        page = browser.device()
        page.add_init_script(PROBE)
        start(page, link)
        report("200 segments in MQM: usable, empty", usable_after(page), "s", at_most=1)
        page.keyboard.press("/")
        costs = cpu_per_key(page, ["a", "Shift+A", "m", "2", "a", "s", "1", "Space"] * 25)
        report("  CPU time of a key, median", statistics.median(costs), "ms")
        report("  CPU time of a key, 95th percentile", percentile(costs, 95), "ms")


def main() -> None:
    generator = random.Random(1)
    for segments in (8, 200):
        with sites.installation() as site, sites.browser() as browser:
            [link] = sites.hand_out_study(site, real_texts(site.folder / "texts.csv", 1, segments))
            site.run("analyze", "study")
            site.serve()
            page = browser.device()
            page.add_init_script(PROBE)
            start(page, link)
            report(f"{segments} segments: usable, empty", usable_after(page), "s", at_most=1)
            keys = generator.choices(["6", "5", "4", "t", "Space"], [5, 4, 2, 1, 1], k=min(400, segments * 8))
            scores = key_delays(page, keys)
            report("  key to paint in scores, median", statistics.median(scores), "ms")
            report("  key to paint in scores, 95th percentile", percentile(scores, 95), "ms", at_most=16)
            page.keyboard.press("Control+Home")
            report("  CPU time of a key, 95th percentile", percentile(cpu_per_key(page, keys), 95), "ms")
            page.keyboard.press("Control+Home")
            page.keyboard.press("e")
            edits = key_delays(page, list(" and a few more words that someone types in a post-edit" * 3))
            report(
                "  key to paint in a post-edit, 95th percentile",
                percentile(edits, 95),
                "ms",
                at_most=16,
            )
            page.keyboard.press("Escape")
            page.keyboard.type("t" * 4 * segments)
            saved(page)
            report(f"{segments} segments: usable, all scored", usable_after(page), "s", at_most=1)
    measure_marking()


if __name__ == "__main__":
    main()
