"""What the benchmarks share. docs/performance.md says how to run them, and has the figures."""

import csv
import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from tests.support.browsing import CHROMIUM_ARGUMENTS, Browser, chromium_path
from tests.support.services import DATA, Installation, PostgreSQL, Redis

ORT: Path = DATA / "ort"
TRANSLATIONS = ["P1", "P2", "P3", "N1"]
INVITE_MANY = """
from annotation.projects import members, projects
people = [members.Person(f"Sample {{number}}") for number in range({})]
print(*(token for _, token in members.invite(projects.project_called("study"), people)))
"""


@contextmanager
def installation() -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder, Installation(folder) as site:
        yield site


@contextmanager
def team() -> Iterator[Any]:
    """On PostgreSQL, which syncs to disk, and Redis."""
    with PostgreSQL(durable=True) as database, Redis() as redis, installation() as site:
        site.environment |= {"DATABASE_URL": database.url, "REDIS_URL": redis.url}
        yield site


@contextmanager
def browser() -> Iterator[Any]:
    with sync_playwright() as playwright:
        opened = Browser(playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_ARGUMENTS))
        yield opened
        if opened.faults:
            raise SystemExit(f"The page had errors: {opened.faults}")


def use_in_this_process(site: Any) -> None:
    import django
    from django.core.management import call_command

    os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="ortolan.settings")
    # Playwright runs an event loop in this thread, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    django.setup()
    call_command("migrate", verbosity=0)


def write_csv(path: Path, rows: Iterable[Sequence[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def real_sentences() -> list[list[str]]:
    """The ORT study's sources, each with its four translations."""
    with (ORT / "translations_raw.csv").open(encoding="utf-8", newline="") as file:
        return [row[:5] for row in csv.reader(file) if all(map(str.strip, row[:5]))]


def real_texts(path: Path, documents: int, segments: int) -> Path:
    """A table of any size, made of those."""
    rows = enumerate(islice(cycle(real_sentences()), documents * segments))
    return write_csv(
        path, [["document", "source", *TRANSLATIONS], *([f"doc{at // segments}", *row] for at, row in rows)]
    )


def study(site: Any, table: Path, raters: int = 1, *assigning: object) -> list[str]:
    """Imports the table as the project `study`, hands it out and returns the raters' links."""
    site.run("import", "study", table, "--source-lang", "en", "--target-lang", "cs")
    tokens = site.run("shell", "-v0", "-c", INVITE_MANY.format(raters)).split()
    site.run("assign", "study", *assigning)
    return [f"{site.url}/join/{each}/" for each in tokens]


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def peak_memory(process: int) -> int:
    """In megabytes, from Linux's /proc."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(found[1]) // 1024 if found else 0


def percentile(values: Sequence[float], rank: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


def report(
    name: str, value: float, unit: str, *, at_most: float | None = None, at_least: float | None = None
) -> None:
    is_met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    target = f"at most {at_most:g}" if at_most is not None else f"at least {at_least:g}" if at_least else ""
    print(
        f"{name:<66}{value:>10.3f} {unit:<5}{target and f'{target}: ' + ('met' if is_met else 'MISSED')}",
        flush=True,
    )
