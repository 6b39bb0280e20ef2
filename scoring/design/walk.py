"""The order in which passages are judged, so that any first part of it is a fair sample."""

import random
from collections.abc import Sequence
from itertools import zip_longest
from typing import TypeVar

Passage = TypeVar("Passage")


def walk(passages: Sequence[Passage], generator: random.Random) -> list[Passage]:
    """Takes from the two halves in turn, and so on within each half.

    Give the passages by domain and in reading order. Each domain and document is then a stretch of them,
    and comes up in proportion to its length.
    """
    if len(passages) < 2:
        return list(passages)
    middle = (len(passages) + generator.randrange(2)) // 2
    halves = [walk(passages[:middle], generator), walk(passages[middle:], generator)]
    generator.shuffle(halves)
    return [passage for turn in zip_longest(*halves) for passage in turn if passage is not None]
