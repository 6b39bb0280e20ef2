"""The greedy search."""

from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, islice, repeat
from typing import Any, NamedTuple

import numpy as np

from scoring.arrays import Integers
from scoring.metrics.tokenising import Encoded
from scoring.oracle import MOST_WORDS, OPERATIONS
from scoring.oracle.moses import Hypothesis, Words, words_of
from scoring.oracle.neighbour_scoring import NeighbourScorer, Replacements
from scoring.oracle.neighbours import Look, Neighbours, Option, moved
from scoring.oracle.phrase_table import PhraseTable

SMALLEST_GAIN = 1e-12


class SearchStep(NamedTuple):
    operation: str
    score: float
    hypothesis: Hypothesis


# It starts with the seed.
SearchPath = tuple[SearchStep, ...]


def _moves(bounds: Integers) -> tuple[Integers, Integers, Integers]:
    """A move swaps two neighbouring stretches. Returns the biphrases, the boundaries and the ranges."""
    at, to = np.divmod(np.arange((len(bounds) - 1) * len(bounds)), len(bounds))
    is_real = (bounds[at] < bounds[at + 1]) & (to != at) & (to != at + 1)
    at, to = at[is_real], to[is_real]
    left, middle, right = np.sort([bounds[at], bounds[at + 1], bounds[to]], axis=0)
    ranges = np.stack([0 * left, left, middle, right, left, middle, right, 0 * left + bounds[-1]], axis=1)
    return at, to, ranges.reshape(-1, 4, 2)


class Search:
    """For one sentence.

    Every word that no reference has is one and the same to BLEU, which is what makes it quick.
    """

    def __init__(
        self,
        table: PhraseTable,
        source: Words,
        references: Sequence[Words],
        operations: Collection[str] = OPERATIONS,
        beam: int = 1,
    ) -> None:
        self.beam, self.operations = beam, [each for each in OPERATIONS if each in operations]
        self.numbers = {word: number for number, word in enumerate(dict.fromkeys(chain(*references)), 1)}
        self.judge = NeighbourScorer([np.array(self.code(each), np.int64) for each in references])
        self.neighbours, self.options = Neighbours(table, source, self.code, beam), cache(self._options)

    def code(self, words: Words) -> Look:
        return tuple(map(self.numbers.get, words, repeat(0)))

    def _options(self, operation: str, phrase: str) -> tuple[list[Any], Integers, Integers]:
        options = self.neighbours.options(operation, phrase)
        tokens = np.fromiter(chain.from_iterable(each[2] for each in options), np.int64)
        return options, tokens, np.array([len(each[2]) for each in options], np.int64)

    def better(self, step: SearchStep) -> Iterator[SearchStep]:
        """The neighbours that beat it, from the best."""
        hypothesis = step.hypothesis
        bounds = np.array(list(accumulate((len(each.target) for each in hypothesis), initial=0)))
        names = (each for each in self.operations if each != "move")
        sites = [site for name in names for site in self.neighbours.sites(name, hypothesis)]
        found = [self.options(site.operation, site.phrase) for site in sites]
        counts = [len(each[0]) for each in found]
        replacements = Replacements(
            np.array(self.code(tuple(words_of(hypothesis))), np.int64),
            bounds[np.array([site[1:3] for site in sites], int).reshape(-1, 2)],
            np.repeat(np.arange(len(sites)), counts),
            np.concatenate([bounds[:0], *(each[1] for each in found)]),
            np.concatenate([bounds[:0], *(each[2] for each in found)]),
        )
        at, to, moves = _moves(bounds if "move" in self.operations else bounds[:1])
        ranks = np.repeat(
            [*(OPERATIONS.index(site.operation) for site in sites), OPERATIONS.index("move")],
            [*counts, len(moves)],
        )
        firsts = list(accumulate(counts, initial=0))
        for index, score in self.judge.best_first(replacements, moves, ranks, step.score + SMALLEST_GAIN):
            if (move := index - firsts[-1]) >= 0:
                yield SearchStep("move", score, moved(hypothesis, int(at[move]), int(to[move])))
            else:
                site = bisect(firsts, index) - 1
                option = Option(*found[site][0][index - firsts[site]])
                yield SearchStep(
                    sites[site].operation, score, self.neighbours.apply(hypothesis, sites[site], option)
                )

    def start(self, seed: Hypothesis) -> SearchStep:
        tokens = np.array(self.code(tuple(words_of(seed))), np.int64)
        return SearchStep(
            "seed", float(self.judge.scores(Encoded(tokens, np.array([0, len(tokens)])))[0]), seed
        )

    def climb(self, seed: Hypothesis) -> SearchPath:
        best: SearchPath = (self.start(seed),)
        beam, seen = [best], {seed}
        while beam:
            found: dict[Hypothesis, SearchPath] = {}
            for path in beam:
                for step in islice(
                    (each for each in self.better(path[-1]) if each.hypothesis not in seen), self.beam
                ):
                    found.setdefault(step.hypothesis, (*path, step))
            beam = sorted(
                found.values(), key=lambda path: (-path[-1].score, OPERATIONS.index(path[-1].operation))
            )[: self.beam]
            seen.update(path[-1].hypothesis for path in beam)
            best = max([best, *beam[:1]], key=lambda path: path[-1].score)
        return best


def improve(
    table: PhraseTable,
    source: Words,
    references: Sequence[Words],
    seed: Hypothesis | None = None,
    operations: Collection[str] = OPERATIONS,
    beam: int = 1,
) -> SearchPath:
    """With no seed, one is decoded. Raises ValueError if every reference is empty, or the source too long."""
    if not (references := list(filter(None, references))):
        raise ValueError("It has no reference.")
    if len(source) > MOST_WORDS:
        raise ValueError(f"It has more than the limit of {MOST_WORDS} words.")
    return Search(table, source, references, operations, beam).climb(
        table.decode(source) if seed is None else seed
    )
