"""Pairs of observations that belong to one group, such as the texts of one segment."""

import numpy as np

from scoring.arrays import Integers


def pairs_within(groups: Integers) -> tuple[Integers, Integers]:
    """The indexes of every two observations of one group."""
    order = np.argsort(groups, kind="stable")
    later = np.searchsorted(groups[order], groups[order], side="right") - np.arange(len(order)) - 1
    first = np.repeat(np.arange(len(order)), later)
    return order[first], order[first + 1 + np.arange(len(first)) - np.repeat(later.cumsum() - later, later)]
