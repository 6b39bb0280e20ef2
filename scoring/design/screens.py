"""Choosing the next screen: a passage, and the translations that stand side by side on it."""

import math
import random
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from scoring.design.meetings import Meetings, even_size

# Raters spread over so many passages, so that each passage has several and no one reads it twice in a row.
PASSAGES_AT_ONCE = 3
NOTHING = frozenset[int]()


class Screen(NamedTuple):
    passage: int
    translations: list[int]


@dataclass(frozen=True)
class Barred:
    """The translations that one rater may not be given."""

    written: Set[int] = NOTHING
    # By passage.
    seen: Mapping[int, Set[int]] = field(default_factory=dict)


ANYONE = Barred()


class Screens:
    """Passages and translations are numbered from 0.

    All translations walk the passages in the same order, so that they are compared on the same ones.
    """

    def __init__(
        self, short: list[list[int]], per_screen: int, meetings: Meetings, generator: random.Random
    ) -> None:
        # By translation and passage, the ratings that it lacks.
        self.short = short
        self.per_screen = per_screen
        self.meetings = meetings
        self.generator = generator
        # By translation, a passage before which it lacks nothing.
        self._filled_before = [0] * len(short)

    def _is_open(self, translation: int, passage: int, barred: Barred) -> bool:
        return self.short[translation][passage] > 0 and translation not in barred.seen.get(passage, NOTHING)

    def _next_passage(self, translation: int, barred: Barred) -> int | None:
        short = self.short[translation]
        start = self._filled_before[translation]
        while start < len(short) and not short[start]:
            start += 1
        self._filled_before[translation] = start
        for passage in range(start, len(short)):
            if self._is_open(translation, passage, barred):
                return passage
        return None

    def _least_seen(self, translation: int, earliest: int, barred: Barred) -> int:
        nearby = range(earliest, len(self.short[translation]))[:PASSAGES_AT_ONCE]
        open_passages = [passage for passage in nearby if self._is_open(translation, passage, barred)]
        return min(open_passages, key=lambda passage: len(barred.seen.get(passage, NOTHING)))

    def propose(self, priorities: Sequence[float], barred: Barred = ANYONE) -> Screen | None:
        """None if nothing is left that the rater may be given."""
        next_passages = {}
        for translation in range(len(self.short)):
            passage = None if translation in barred.written else self._next_passage(translation, barred)
            if passage is not None:
                next_passages[translation] = passage
        if not next_passages:
            return None
        unfinished = self.generator.sample(list(next_passages), len(next_passages))
        unfinished.sort(key=priorities.__getitem__, reverse=True)
        least_wanted = priorities[unfinished[: self.per_screen][-1]]
        wanted = [key for key in unfinished if priorities[key] >= least_wanted]
        # Those that are out of the running come up only once the others are done.
        wanted = [key for key in wanted if priorities[key] > -math.inf] or wanted

        first = min(wanted, key=next_passages.__getitem__)
        passage = self._least_seen(first, next_passages[first], barred)
        others = [key for key in unfinished if key != first and self._is_open(key, passage, barred)]
        companions = [key for key in others if key in wanted]
        size = even_size(1 + len(companions), self.per_screen)
        chosen = self.meetings.fill([first], companions, size)
        # One that is not wanted now is paid for only so that another is not shown alone.
        if len(chosen) == 1 and self.per_screen > 1:
            chosen += others[:1]
        return Screen(passage, chosen)

    def note(self, screen: Screen) -> None:
        self.meetings.note(screen.translations)
        for translation in screen.translations:
            self.short[translation][screen.passage] -= 1
