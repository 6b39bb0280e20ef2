"""Sixty raters draw from a pool of WMT24's 16 systems at once, and the server is killed midway."""

import random
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.support.measuring import percentile, report
from benchmarks.support.sites import installation, team
from tests.support import services
from tests.support.crowds import PoolRater, check_pool, invite_many, open_wmt24_pool, wait_for_submissions

RATERS = 60
BUDGET = 5000
# A real passage takes minutes, so this is the traffic of a thousand raters.
SECONDS_PER_PASSAGE = 15


def _has_numpy(process: int) -> bool:
    return "numpy" in Path(f"/proc/{process}/maps").read_text()


def measure(site: Any, database: str, command: str) -> None:
    open_wmt24_pool(site, services.DATA, "--budget", BUDGET)
    site.serve(command=command)
    pause = partial(random.Random(1).uniform, 0, 2 * SECONDS_PER_PASSAGE)
    raters = [PoolRater(link, pause) for link in invite_many(site, RATERS)]
    with ExitStack() as stack:
        if command == "web":
            stack.enter_context(site.started("worker"))
        for rater in raters:
            rater.start()
        wait_for_submissions(raters, 200)
        site.kill()
        services.eventually(lambda: not site.is_listening())
        site.serve(command=command)
        for rater in raters:
            rater.join()
    waits = [1000 * wait for rater in raters for wait in rater.waits]
    bought = check_pool(site, raters, BUDGET)
    print(f"{database}: {len(waits):,} passages drawn, {bought:,} of {BUDGET:,} judgements, none twice")
    report("  from “Next passage” to its grid, 95th percentile", percentile(waits, 95), "ms", at_most=100)
    report("  median", percentile(waits, 50), "ms")
    report("  web processes that have loaded NumPy", _has_numpy(site.server.pid), "", at_most=0)


def main() -> None:
    with installation() as site:
        measure(site, "SQLite", "serve")
    with team() as site:
        measure(site, "PostgreSQL", "web")


if __name__ == "__main__":
    main()
