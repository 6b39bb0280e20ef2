"""From rankings and scores to preferences between texts."""

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.stats.pairs import pairs_within


def preferences(scores: Floats, groups: Integers) -> tuple[Integers, Integers]:
    """The better and the worse of every two observations of a group that are not tied."""
    first, second = pairs_within(groups)
    lead = scores[first] - scores[second]
    return np.where(lead > 0, first, second)[lead != 0], np.where(lead > 0, second, first)[lead != 0]


def from_rankings(
    rankings: Integers, cells: Integers, scores: Floats
) -> tuple[Integers, Floats, Integers, Integers]:
    """The cells that were compared, the share of its comparisons that each wins, and the preferences.

    A tie counts half. Preferences are given as places among those cells.
    """
    first, second = pairs_within(rankings)
    lead = np.sign(scores[first] - scores[second])
    compared, places = np.unique(cells[np.append(first, second)], return_inverse=True)
    shares = np.bincount(places, (1 + np.append(lead, -lead)) / 2) / np.bincount(places)
    better, worse = (np.searchsorted(compared, cells[each]) for each in preferences(scores, rankings))
    return compared, shares.round(10), better, worse
