"""Choosing the next screen: a passage, and the translations that stand side by side on it."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple


class Screen(NamedTuple):
    passage: int
    translations: list[int]


class Screens:
    """Passages and translations are numbered from 0.

    All translations walk the passages in the same order, so that they are compared on the same ones.
    """

    def __init__(self, passages: int, translations: int, per_screen: int, generator: random.Random) -> None:
        self.passage_count = passages
        self.per_screen = per_screen
        self.generator = generator
        # By translation, the first passage on which it has not been judged.
        self.next_passage = [0] * translations
        self.judged: set[tuple[int, int]] = set()
        self.meetings = Counter[frozenset[int]]()

    def _companion(self, chosen: list[int], candidates: list[int], priorities: Sequence[float]) -> int:
        """Of those with the highest priority, the one that has met the chosen ones least."""
        highest = max(priorities[candidate] for candidate in candidates)
        equals = [candidate for candidate in candidates if priorities[candidate] == highest]
        return min(
            equals,
            key=lambda candidate: sum(self.meetings[frozenset((candidate, other))] for other in chosen),
        )

    def propose(self, priorities: Sequence[float]) -> Screen | None:
        """None once everything has been judged."""
        unfinished = [key for key, passage in enumerate(self.next_passage) if passage < self.passage_count]
        if not unfinished:
            return None
        self.generator.shuffle(unfinished)
        unfinished.sort(key=priorities.__getitem__, reverse=True)
        wanted = unfinished[: self.per_screen]
        first = min(wanted, key=self.next_passage.__getitem__)
        passage = self.next_passage[first]
        candidates = [key for key in unfinished if key != first and (passage, key) not in self.judged]
        chosen = [first]
        while candidates and len(chosen) < self.per_screen:
            companion = self._companion(chosen, candidates, priorities)
            # One that is not wanted now is paid for only so that another is not shown alone.
            if len(chosen) > 1 and priorities[companion] < priorities[wanted[-1]]:
                break
            chosen.append(companion)
            candidates.remove(companion)
        # Four that are wanted alike make two pairs, and not three and one alone.
        if len(candidates) == 1 and len(chosen) > 2 and priorities[candidates[0]] >= priorities[chosen[-1]]:
            chosen.pop()
        return Screen(passage, chosen)

    def note(self, screen: Screen) -> None:
        self.meetings.update(map(frozenset, combinations(screen.translations, 2)))
        for translation in screen.translations:
            self.judged.add((screen.passage, translation))
            while (self.next_passage[translation], translation) in self.judged:
                self.next_passage[translation] += 1
