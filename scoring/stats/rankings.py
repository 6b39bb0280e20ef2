"""From rankings and scores to preferences between texts."""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.stats.pairs import better_and_worse, pairs_within


def preferences(scores: Floats, groups: Integers) -> tuple[Integers, Integers]:
    """The better and the worse of every two observations of a group that are not tied."""
    first, second = pairs_within(groups)
    return better_and_worse(first, second, scores[first] - scores[second])


class HumanPreferences(NamedTuple):
    # The cells that were judged, and a score for each.
    cells: Integers
    scores: Floats
    # The two sides of each preference, as places in `cells`.
    better: Integers
    worse: Integers


def shares_won(rankings: Integers, scores: Floats) -> Floats:
    """For each text of each ranking, the share of the others that it beats. A tie counts half."""
    first, second = pairs_within(rankings)
    lead = np.sign(scores[first] - scores[second])
    texts = np.append(first, second)
    wins = np.bincount(texts, (1 + np.append(lead, -lead)) / 2, len(scores))
    comparisons = np.bincount(texts, minlength=len(scores))
    return np.where(comparisons > 0, wins / np.maximum(comparisons, 1), np.nan)


def from_rankings(rankings: Integers, cells: Integers, scores: Floats) -> HumanPreferences:
    """A cell's score is the share of its comparisons that it wins. A tie counts half."""
    first, second = pairs_within(rankings)
    lead = np.sign(scores[first] - scores[second])
    compared, places = np.unique(cells[np.append(first, second)], return_inverse=True)
    wins = (1 + np.append(lead, -lead)) / 2
    shares = np.bincount(places, wins) / np.bincount(places)
    better, worse = better_and_worse(first, second, lead)
    return HumanPreferences(
        compared,
        shares.round(10),
        np.searchsorted(compared, cells[better]),
        np.searchsorted(compared, cells[worse]),
    )
