"""Which translations an aim wants judged next. A higher priority comes first."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

# Every translation is judged on so many passages before its estimate is believed.
FIRST_PASSAGES = 3
# A translation might still win if it would at so many standard errors above its estimate.
HOPE = 3.0
# Its place is certain if so many lie between it and each neighbour.
CERTAINTY = 4.0
# One that has too few passages for any verdict keeps up with this share of those of the most judged.
PACE_OF_UNTESTED = 1 / 3


class Prospect(NamedTuple):
    """What is known of one translation. Only differences between means say anything."""

    mean: float
    # Zero once it has been judged on every passage.
    error: float
    # Those that the mean rests on.
    passages: int
    # A live campaign has declared it worse than the leader.
    is_beaten: bool = False
    # A live campaign cannot yet give any verdict on it and the leader.
    is_untested: bool = False


UNKNOWN = Prospect(0, 0, 0)


def _in_uncertain_places(prospects: Sequence[Prospect]) -> set[int]:
    order = sorted(range(len(prospects)), key=lambda translation: prospects[translation].mean)
    uncertain = set[int]()
    for lower, higher in pairwise(order):
        gap = prospects[higher].mean - prospects[lower].mean
        is_early = min(prospects[lower].passages, prospects[higher].passages) < FIRST_PASSAGES
        if is_early or gap <= CERTAINTY * math.hypot(prospects[lower].error, prospects[higher].error):
            uncertain.update((lower, higher))
    return uncertain


def _for_the_order(prospects: Sequence[Prospect], given: Sequence[int]) -> list[float]:
    """One whose place is certain goes on at half the pace, so that luck at the start can be found out."""
    uncertain = _in_uncertain_places(prospects)
    half = max(given) / 2
    return [0 if key in uncertain or count <= half else -1 for key, count in enumerate(given)]


def _hope(prospect: Prospect, given: int, most_given: int) -> float:
    # The budget goes on to rivals that only seem to have lost, or no winner could ever be declared.
    if prospect.is_beaten:
        return -math.inf
    if prospect.passages < FIRST_PASSAGES:
        return math.inf
    # Leaders that stay tied would take the whole budget, and the worst of all could never be called worse.
    if prospect.is_untested and given < PACE_OF_UNTESTED * most_given:
        return math.inf
    # Work that is under way will narrow the error. Without this, all who draw at once get the same few.
    narrowing = math.sqrt(prospect.passages / max(given, prospect.passages))
    return prospect.mean + HOPE * prospect.error * narrowing


def priorities(aim: str, prospects: Sequence[Prospect], given: Sequence[int]) -> list[float]:
    """`given` counts the passages of each translation that are judged or under way."""
    if aim == "best":
        most_given = max(given)
        return [_hope(prospect, count, most_given) for prospect, count in zip(prospects, given, strict=True)]
    if aim == "ranking":
        return _for_the_order(prospects, given)
    return [0] * len(given)
