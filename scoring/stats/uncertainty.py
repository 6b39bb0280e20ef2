"""A value with its uncertainty over documents, and the interval and test that follow from it.

SciPy is imported where it is used, since the pages import these records and must not load it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from scoring.stats.levels import FEWEST_DOCUMENTS, LEVEL

# Smaller values are what rounding leaves of zero.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. What is undefined is None, and the note says why."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    note: str = ""


@dataclass(frozen=True)
class Measured:
    # None if it is undefined.
    value: float | None
    n: int
    # None if there are too few documents to tell.
    standard_error: float | None = None
    degrees_of_freedom: float = math.inf

    def interval(self) -> tuple[float, float] | tuple[None, None]:
        if self.value is None or self.standard_error is None:
            return None, None
        from scipy.special import stdtrit

        margin = self.standard_error * float(stdtrit(self.degrees_of_freedom, 1 - LEVEL / 2))
        return self.value - margin, self.value + margin

    def p_against_zero(self) -> float | None:
        """Two-sided, by Student's t."""
        if self.value is None or self.standard_error is None:
            return None
        if abs(self.value) < ROUNDING:
            return 1.0
        from scipy.special import stdtr

        t = abs(self.value) / max(self.standard_error, ROUNDING**2)
        return float(2 * stdtr(self.degrees_of_freedom, -t))

    def estimate(
        self,
        undefined: str = "",
        lowest: float = -math.inf,
        highest: float = math.inf,
        unit: str = "documents",
    ) -> Estimate:
        """`undefined` is the note if there is no value. The interval is cut to the values that can occur."""
        if self.value is None:
            return Estimate(None, None, None, self.n, undefined)
        low, high = self.interval()
        if low is None or high is None:
            return Estimate(
                self.value, None, None, self.n, f"An interval needs at least {FEWEST_DOCUMENTS} {unit}."
            )
        return Estimate(self.value, max(low, lowest), min(high, highest), self.n)


def mean_of_dependent(parts: Sequence[Measured]) -> Measured:
    """For parts that may err together, as two halves do when each was used to choose for the other.

    However they are correlated, the error of their mean is at most the mean of their errors.
    """
    n = sum(part.n for part in parts)
    values = [part.value for part in parts if part.value is not None]
    errors = [part.standard_error for part in parts if part.standard_error is not None]
    if len(values) < len(parts):
        return Measured(None, n)
    if len(errors) < len(parts):
        return Measured(fmean(values), n)
    return Measured(fmean(values), n, fmean(errors), min(part.degrees_of_freedom for part in parts))
