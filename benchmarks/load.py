"""Many raters at once, on loopback. The rows are counted afterwards."""

import io
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

import pandas as pd
import psycopg2

from benchmarks.support.measuring import percentile, report
from benchmarks.support.sites import hand_out_study, team
from benchmarks.support.texts import ORT, TRANSLATIONS, real_texts
from tests.support import services
from tests.support.raters import CATEGORIES, Rater, segment_scores

COLUMNS = len(TRANSLATIONS)


def raters_of(site: Any, count: int, segments: int) -> list[Any]:
    links = hand_out_study(site, real_texts(site.folder / "texts.csv", 1, segments), count)
    return list(map(Rater, links))


def at_once(raters: list[Any], work: Callable[[Any], list[float]]) -> list[float]:
    """Every rater's waits, in milliseconds."""
    with ThreadPoolExecutor(len(raters)) as pool:
        return [1000 * wait for waits in pool.map(work, raters) for wait in waits]


def count_rows(site: Any, saves: int) -> None:
    rows = pd.read_csv(io.StringIO(site.run("export", "study", "segment-ratings", "--include-unfinished")))
    report("  rows missing", COLUMNS * saves - len(rows.dropna(subset=CATEGORIES)), "", at_most=0)


def main(count: int = 300, turns: int = 30, pause: float = 2) -> None:
    with team() as site, ExitStack() as stack:
        site.run("import", "analysed", *(ORT / name for name in ("ort_human.json", "ort_wmt.json")))
        site.serve(command="web")
        raters = raters_of(site, count, turns)
        stack.enter_context(site.started("worker"))
        watcher = psycopg2.connect(site.environment["DATABASE_URL"])
        watcher.autocommit = True
        cursor = watcher.cursor()

        def is_analysing() -> bool:
            cursor.execute("select 1 from jobs_job where state = 'running'")
            return bool(cursor.fetchall())

        def keep_analysing() -> None:
            while not done.wait(0.5):
                busy.append(is_analysing())
                cursor.execute(
                    "insert into jobs_job (project_id, kind, state, attempt, crashes, progress, step, error, "
                    "queued_at) select min(id), 'references', 'queued', 0, 0, 0, '', '', now() "
                    "from projects_project on conflict do nothing"
                )

        def rate(rater: Any) -> list[float]:
            """A wait counts from when the save was due, so a slow server cannot slow the clients down."""
            waits = []
            for turn in range(turns):
                due = started + phases[rater] + turn * pause
                time.sleep(max(0, due - time.perf_counter()))
                rater.save(segment_scores(turn + 1, COLUMNS))
                waits.append(time.perf_counter() - due)
            return waits

        services.eventually(is_analysing, 60)
        busy: list[bool] = []
        done = threading.Event()
        generator = random.Random(1)
        started = time.perf_counter() + 1
        phases = {rater: generator.uniform(0, pause) for rater in raters}
        threading.Thread(target=keep_analysing, daemon=True).start()
        waits = at_once(raters, rate)
        done.set()
        print(
            f"{count} raters saving every {pause} s on PostgreSQL: {len(waits):,} saves, none of which failed"
        )
        report("  wait, 95th percentile", percentile(waits, 95), "ms", at_most=100)
        report("  median", percentile(waits, 50), "ms")
        report("  share of the time in which an analysis ran", 100 * sum(busy) / len(busy), "%")
        count_rows(site, len(waits))


if __name__ == "__main__":
    main()
