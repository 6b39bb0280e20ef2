"""Pairs of observations that belong to one group, such as the texts of one segment."""

import numpy as np

from scoring.arrays import Floats, Integers


def pairs_within(groups: Integers) -> tuple[Integers, Integers]:
    """The indexes of every two observations of one group."""
    order = np.argsort(groups, kind="stable")
    positions = np.arange(len(order))
    # In that order, each observation is paired with those of its group that follow it.
    followers = np.searchsorted(groups[order], groups[order], side="right") - positions - 1
    first = np.repeat(positions, followers)
    follower_number = np.arange(len(first)) - np.repeat(followers.cumsum() - followers, followers)
    return order[first], order[first + 1 + follower_number]


def better_and_worse(first: Integers, second: Integers, lead: Floats) -> tuple[Integers, Integers]:
    """Orders each pair by the lead of its first over its second. Ties are dropped."""
    is_decided = lead != 0
    return np.where(lead > 0, first, second)[is_decided], np.where(lead > 0, second, first)[is_decided]
