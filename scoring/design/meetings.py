"""Filling screens so that all pairs of translations stand side by side about equally often."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations


def even_size(translations: int, per_screen: int) -> int:
    """Of the first screen. Seven at six to a screen make four and three, and not six and one alone."""
    return math.ceil(translations / math.ceil(translations / per_screen))


class Meetings:
    def __init__(self, screens: Iterable[Iterable[int]] = ()) -> None:
        # By pair, the lower number first.
        self.counts = Counter[tuple[int, int]]()
        for screen in screens:
            self.note(screen)

    def note(self, screen: Iterable[int]) -> None:
        self.counts.update(combinations(sorted(screen), 2))

    def fill(self, chosen: Sequence[int], candidates: Sequence[int], size: int) -> list[int]:
        """Adds those who have met the chosen ones least. Of equals, the earlier candidate comes first."""
        screen = list(chosen)
        met = dict.fromkeys(candidates, 0)
        newcomers = list(chosen)
        while met and len(screen) < size:
            for newcomer in newcomers:
                for key in met:
                    met[key] += self.counts[(key, newcomer) if key < newcomer else (newcomer, key)]
            stranger = min(met, key=met.__getitem__)
            del met[stranger]
            screen.append(stranger)
            newcomers = [stranger]
        return screen
