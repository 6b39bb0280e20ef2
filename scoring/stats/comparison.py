"""The one routine behind every verdict of better or worse. docs/methods.md explains it.

Whatever is compared comes here as a difference with its uncertainty over documents.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from scoring.stats.levels import LEVEL
from scoring.stats.multiple_tests import benjamini_hochberg
from scoring.stats.uncertainty import Measured


class Verdict(StrEnum):
    """On the first of two."""

    BETTER = "better"
    WORSE = "worse"
    UNDECIDED = "undecided"
    # The design cannot compare them, however much more of it there were.
    UNLINKED = "unlinked"


OPPOSITES = {Verdict.BETTER: Verdict.WORSE, Verdict.WORSE: Verdict.BETTER}


def _negated(value: float | None) -> float | None:
    return None if value is None else -value


@dataclass(frozen=True)
class Comparison:
    """The first side minus the second, where higher is better."""

    verdict: Verdict
    n: int
    difference: float | None = None
    # The 95% interval and the p-values are missing if there are too few documents.
    low: float | None = None
    high: float | None = None
    p: float | None = None
    p_adjusted: float | None = None

    @property
    def is_decided(self) -> bool:
        return self.verdict in OPPOSITES

    @property
    def has_too_few_documents(self) -> bool:
        return self.verdict == Verdict.UNDECIDED and self.p is None

    @property
    def largest_possible(self) -> float | None:
        """How large a difference, in either direction, the data still allows."""
        if self.low is None or self.high is None:
            return None
        return max(abs(self.low), abs(self.high))

    def reversed(self) -> "Comparison":
        """The same comparison, as a verdict on the second side."""
        return Comparison(
            verdict=OPPOSITES.get(self.verdict, self.verdict),
            n=self.n,
            difference=_negated(self.difference),
            low=_negated(self.high),
            high=_negated(self.low),
            p=self.p,
            p_adjusted=self.p_adjusted,
        )


def _verdict(difference: float, p_adjusted: float | None) -> Verdict:
    if p_adjusted is None or p_adjusted >= LEVEL:
        return Verdict.UNDECIDED
    return Verdict.BETTER if difference > 0 else Verdict.WORSE


def compare(differences: Sequence[Measured]) -> list[Comparison]:
    """Give all differences that are shown together in one call, since each is corrected for the others."""
    p_values = [difference.p_against_zero() for difference in differences]
    adjusted = benjamini_hochberg(p_values)
    comparisons = []
    for difference, p, p_adjusted in zip(differences, p_values, adjusted, strict=True):
        if difference.value is None:
            comparisons.append(Comparison(Verdict.UNLINKED, difference.n))
            continue
        low, high = difference.interval()
        verdict = _verdict(difference.value, p_adjusted)
        comparisons.append(Comparison(verdict, difference.n, difference.value, low, high, p, p_adjusted))
    return comparisons
