"""The greedy oracle on 500 Europarl sentences, and against scoring case neighbour from scratch."""

import argparse
import os
from functools import partial
from typing import Any

from benchmarks.support.measuring import report, seconds
from benchmarks.support.sites import installation
from scoring.oracle.moses_tables import read_entries
from scoring.oracle.phrase_table import PhraseTable
from scoring.oracle.search import improve
from tests.support import plain_oracle
from tests.support.services import DATA

TRAINING = 9500
TESTS = ["--source", "test.fr", "-r", "test.en"]


def compare(site: Any, every: int) -> None:
    sources, references = (
        [tuple(line.split()) for line in (site.folder / name).read_text().splitlines()]
        for name in ("test.fr", "test.en")
    )
    with (site.folder / "table.gz").open("rb") as file:
        table = PhraseTable(partial(read_entries, file), sources)
    cases = [
        (table, source, [reference], table.decode(source))
        for source, reference in zip(sources, references, strict=True)
    ]
    ours: list[Any] = []
    plain: list[Any] = []
    took = seconds(lambda: [improve(*case) for case in cases])
    report("The search alone, 500 sentences", took, "s", at_most=60)
    quick = seconds(lambda: ours.extend(improve(*case) for case in cases[::every]))
    slow = seconds(lambda: plain.extend(plain_oracle.climb(*case) for case in cases[::every]))
    report(f"Against scoring from scratch, on {len(ours)} ({slow:.0f} s)", slow / quick, "×", at_least=10)
    differing = sum(not same for same in map(plain_oracle.same_steps, ours, plain))
    report("  sentences with other steps", differing, "", at_most=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=20, help="score every so many sentences from scratch")
    parser.add_argument(
        "--report", nargs=argparse.REMAINDER, help="print the report's tables, with its options"
    )
    options = parser.parse_args()
    with installation() as site:
        for name in ("fr", "en", "align.fr-en"):
            lines = (DATA / "moses/europarl-10k" / name).read_text().splitlines(keepends=True)
            (site.folder / name).write_text("".join(lines[:TRAINING]))
            (site.folder / f"test.{name}").write_text("".join(lines[TRAINING:]))
        if options.report is not None:
            print(
                site.run("oracle", "report", *TESTS, "--corpus", "fr", "en", "align.fr-en", *options.report)
            )
            return
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        corpus = ["--source", "fr", "--target", "en"]
        for name, arguments in {
            "extract": [*corpus, "--alignment", "align.fr-en", "-o", "table.gz"],
            "prune": [*corpus, "--table", "table.gz"],
            "run": [*TESTS, "--table", "table.gz"],
        }.items():
            took = seconds(partial(site.run, "oracle", name, *arguments))
            report(f"oracle {name}, on one core", took, "s", at_most=60 if name == "run" else None)
        compare(site, options.every)


if __name__ == "__main__":
    main()
