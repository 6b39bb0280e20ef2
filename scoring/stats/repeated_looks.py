"""Intervals and p-values that hold however often a growing study is looked at, and whenever it is stopped.

The evidence against "no difference" is the Bayes factor of the t statistic, with a normal prior on the effect
size. Without a difference it is a martingale (Lai, 1976), so it ever reaches 1/p with a chance of p at most.
"""

import math
from dataclasses import dataclass

from scoring.stats.levels import LEVEL
from scoring.stats.uncertainty import ROUNDING, Measured

# Of the effect size, in one document's standard deviations. A smaller one could decide nothing on six.
PRIOR_VARIANCE = 0.5


def _p_value(t: float, freedom: float) -> float:
    spread = 1 + PRIOR_VARIANCE * (freedom + 1)
    ratio = (freedom + t**2) / (freedom + t**2 / spread)
    log_evidence = ((freedom + 1) * math.log(ratio) - math.log(spread)) / 2
    return math.exp(-max(0, log_evidence))


def _critical_t(freedom: float) -> float | None:
    """None if no t is enough with so few documents."""
    spread = 1 + PRIOR_VARIANCE * (freedom + 1)
    ratio = (spread / LEVEL**2) ** (1 / (freedom + 1))
    return math.sqrt(freedom * (ratio - 1) / (1 - ratio / spread)) if ratio < spread else None


@dataclass(frozen=True)
class Watched(Measured):
    def interval(self) -> tuple[float, float] | tuple[None, None]:
        critical = _critical_t(self.degrees_of_freedom)
        if self.value is None or self.standard_error is None or critical is None:
            return None, None
        margin = self.standard_error * critical
        return self.value - margin, self.value + margin

    def p_against_zero(self) -> float | None:
        return self.p_after_growing(1)

    def p_after_growing(self, times: float) -> float | None:
        """With so many times the documents, if the difference stayed as it is."""
        freedom = (self.degrees_of_freedom + 1) * times - 1
        if self.value is None or self.standard_error is None or _critical_t(freedom) is None:
            return None
        if abs(self.value) < ROUNDING:
            return 1.0
        return _p_value(self.value / max(self.standard_error, ROUNDING**2) * math.sqrt(times), freedom)


def watched(difference: Measured) -> Watched:
    return Watched(**vars(difference))
