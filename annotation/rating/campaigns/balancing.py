"""The arithmetic of a fair design: who gets which document, and in which order the columns stand."""

import random
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple


class _Load(NamedTuple):
    assignments: int
    segments: int
    # Ties fall at random, or the same few would always rate together.
    lot: float


class Loads:
    """How much work each of some raters holds."""

    def __init__(self, raters: Sequence[int], generator: random.Random) -> None:
        self.generator = generator
        self.loads = {rater: _Load(0, 0, generator.random()) for rater in raters}

    def add(self, rater: int, segments: int) -> None:
        if load := self.loads.get(rater):
            self.loads[rater] = _Load(load.assignments + 1, load.segments + segments, self.generator.random())

    def lightest_first(self) -> list[int]:
        return sorted(self.loads, key=self.loads.__getitem__)


def _cheapest_matching(costs: Sequence[Sequence[float]]) -> tuple[int, ...]:
    """For each row, its column. SciPy has this, but a rater's next passage must not wait for it to load."""
    # By the columns that the rows so far take, as bits: the least cost, and the order that has it.
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0, ())}
    for row in costs:
        longer: dict[int, tuple[float, tuple[int, ...]]] = {}
        for taken, (cost, order) in best.items():
            for column, extra in enumerate(row):
                with_column = taken | 1 << column
                if with_column != taken and (
                    with_column not in longer or cost + extra < longer[with_column][0]
                ):
                    longer[with_column] = cost + extra, (*order, column)
        best = longer
    _, order = min(best.values())
    return order


class ColumnOrders:
    """Keeps each translation about equally often in each position.

    An order is the cheapest matching of translations to positions, where a position costs as much as the
    translation has stood there: for this rater above all, then in the whole study, then in this document.
    For one rater this builds Latin squares row by row, so their counts differ by one at most.
    """

    WEIGHTS = (1e8, 1e3, 10.0)

    def __init__(self, generator: random.Random) -> None:
        self.generator = generator
        self.stood: Counter[tuple[Hashable, int, int, int]] = Counter()

    @staticmethod
    def _scopes(rater: int, document: int) -> tuple[Hashable, ...]:
        return ("rater", rater), "study", ("document", document)

    def record(self, rater: int, document: int, order: Sequence[int]) -> None:
        for scope in self._scopes(rater, document):
            self.stood.update(
                (scope, len(order), translation, place) for place, translation in enumerate(order)
            )

    def choose(self, rater: int, document: int, translations: Sequence[int]) -> list[int]:
        width = len(translations)
        weighted = list(zip(self.WEIGHTS, self._scopes(rater, document), strict=True))
        # The random part breaks ties, so that no order tells the next.
        costs = [
            [
                self.generator.random()
                + sum(weight * self.stood[scope, width, translation, place] for weight, scope in weighted)
                for translation in translations
            ]
            for place in range(width)
        ]
        order = [translations[index] for index in _cheapest_matching(costs)]
        self.record(rater, document, order)
        return order
