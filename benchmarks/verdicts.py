"""How often the comparison routine errs, on seeded studies with a planted truth."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import math
from statistics import fmean

from benchmarks.support.measuring import report
from tests.support.planted import HABITS, Planted, correlation_error_rates, error_rates

# Systems, documents, and the runs for each habit of raters.
SIZES = [
    (2, 3, 100),
    (2, 6, 400),
    (5, 10, 200),
    (30, 10, 40),
    (2, 20, 400),
    (8, 20, 200),
    (30, 20, 40),
    (5, 200, 60),
]


REFERENCE_RUNS = 2000


def references() -> None:
    for documents in (6, 10, 20, 50, 200):
        rates = correlation_error_rates(documents, REFERENCE_RUNS)
        report(
            f"3 equal references, {documents} documents: any claim", 100 * rates.with_a_claim, "%", at_most=6
        )
        for name, share in (("τ", rates.taus_covered), ("differences", rates.differences_covered)):
            report(f"  intervals of {name} cover", 100 * (share or 0), "%", at_least=93)


def main() -> None:
    references()
    for systems, documents, runs in SIZES:
        rates = [error_rates(Planted(systems, documents, **habits), runs) for habits in HABITS]
        studies = runs * len(HABITS)
        # Two standard errors of the simulation itself.
        allowed = 5 + 200 * math.sqrt(0.05 * 0.95 / studies)
        claiming = 100 * sum(rate.studies_with_a_claim for rate in rates) / studies
        report(
            f"{systems} equal systems, {documents} documents: any claim",
            claiming,
            "%",
            at_most=round(allowed, 1),
        )
        if rates[0].differences_covered is None:
            continue
        # Under a ceiling the true mean is not the planted one.
        unbounded = [
            rate for rate, habits in zip(rates, HABITS, strict=True) if habits.get("noise") != "ties"
        ]
        report(
            "  intervals of differences cover",
            100 * fmean(rate.differences_covered for rate in rates),
            "%",
            at_least=93,
        )
        report(
            "  intervals of estimates cover",
            100 * fmean(rate.means_covered for rate in unbounded),
            "%",
            at_least=93,
        )


if __name__ == "__main__":
    main()
