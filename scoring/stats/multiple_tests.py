"""Corrections of p-values for making many tests. None stands for a test that was not made."""

from collections.abc import Sequence


def _in_order(p_values: Sequence[float | None]) -> list[tuple[float, int]]:
    return sorted((p, index) for index, p in enumerate(p_values) if p is not None)


def benjamini_hochberg(p_values: Sequence[float | None]) -> list[float | None]:
    """Bounds the expected share of false claims and, where nothing differs, the chance of any claim."""
    tested = _in_order(p_values)
    adjusted: list[float | None] = [None] * len(p_values)
    lowest = 1.0
    for rank, (p, index) in reversed(list(enumerate(tested, 1))):
        lowest = min(lowest, p * len(tested) / rank)
        adjusted[index] = lowest
    return adjusted


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Bounds the chance of any false claim."""
    tested = _in_order(p_values)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, index) in enumerate(tested):
        highest = max(highest, min(1.0, p * (len(tested) - rank)))
        adjusted[index] = highest
    return adjusted
