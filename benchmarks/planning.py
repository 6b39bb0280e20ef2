"""The reference planner: how long it takes on the public study, and how often it misleads."""

import resource
from itertools import combinations
from statistics import fmean

from benchmarks.support.measuring import report
from benchmarks.support.sites import installation
from benchmarks.support.texts import ORT
from scoring.stats.comparison import compare
from tests.support.planted_plans import planted_search

STUDIES = 400
PRICES = ["P1=1", "P2=1", "P3=2", "N1=3"]
EDITING = ["post-edits by laymen=0.3", "post-edits by students=0.5", "post-edits by professionals=1"]


def _cpu_of_commands() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timings() -> None:
    with installation() as site:
        files = [ORT / "ort_human.json", ORT / "ort_wmt.json"]
        site.run("import", "ort", *files, "--source-lang", "en", "--target-lang", "cs")
        for case, prices, budget in (
            ("The first plan after the import", PRICES, 7),
            ("Another budget", PRICES, 3),
            ("With post-edits, 16 references", PRICES + EDITING, 5),
        ):
            before = _cpu_of_commands()
            site.run("plan-references", "ort", "--price", *prices, "--budget", str(budget))
            report(case, _cpu_of_commands() - before, "s", at_most=3 if prices is PRICES else 10)


def equal_references() -> None:
    where_chosen = []
    held_out = []
    claims = []
    for seed in range(STUDIES):
        search = planted_search(seed, dict.fromkeys("ABCDEFGH", (1, 2)))
        result = search.search(1)
        truth = fmean(map(search.value, result.plans))
        where_chosen.append(search.value(result.plans[0]) - truth)
        held_out.append(result.held_out - truth)
        samples = [search.samples(plan).jackknife for plan in result.plans]
        differences = [
            search.judged.clusters.measure(first - second, len(search.judged.human))
            for first, second in combinations(samples, 2)
        ]
        claims.append(any(comparison.is_decided for comparison in compare(differences)))
    print(f"The winner's τ is too high by {fmean(where_chosen):.4f}, and held out by {fmean(held_out):.4f}")
    report("Studies that call one of equal plans better", 100 * fmean(claims), "%", at_most=5)


def planted_plan() -> None:
    references = {"junk": (1, 6), "fair": (1, 0.8), "also fair": (1, 0.8), "fine": (3, 0.1)}
    winners = [planted_search(seed, references).search(2).plans[0] for seed in range(STUDIES)]
    share = fmean(winner.whole == (1, 2) for winner in winners)
    report("Studies in which the planted plan comes first", 100 * share, "%")


if __name__ == "__main__":
    timings()
    equal_references()
    planted_plan()
