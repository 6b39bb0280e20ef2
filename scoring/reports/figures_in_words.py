"""Numbers as sentences and tables write them."""

import math

from scoring.stats.uncertainty import Estimate


def finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def written(value: float | None, digits: int = 3) -> str:
    if finite(value) is None:
        return "–"
    return f"{value:z,.{digits}f}".replace("-", "−")


def with_interval(estimate: Estimate, digits: int = 3) -> str:
    """As in “0.42 (0.31 to 0.53)”."""
    value = written(estimate.value, digits)
    if estimate.low is None:
        return value
    return f"{value} ({written(estimate.low, digits)} to {written(estimate.high, digits)})"
