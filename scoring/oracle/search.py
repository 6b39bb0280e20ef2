"""The greedy search: from a seed, step to the best neighbour for as long as that raises BLEU+1."""

from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, islice, repeat
from typing import NamedTuple

import numpy as np

from scoring.arrays import Integers
from scoring.metrics.tokenising import Encoded
from scoring.oracle import MOST_WORDS, OPERATIONS
from scoring.oracle.hypotheses import Hypothesis, Words, words_of
from scoring.oracle.neighbour_scoring import NeighbourScorer, Replacements
from scoring.oracle.neighbours import LOOK_FIELD, Look, Neighbours, Option, PlainOption, moved
from scoring.oracle.phrase_table import PhraseTable

SMALLEST_GAIN = 1e-12


class SearchStep(NamedTuple):
    operation: str
    score: float
    hypothesis: Hypothesis


# It starts with the seed.
SearchPath = tuple[SearchStep, ...]


class Moves(NamedTuple):
    """Each way to move one biphrase, which is to swap two neighbouring stretches of words."""

    biphrases: Integers
    boundaries: Integers
    # By move, the four ranges of the present text that make up the new one.
    ranges: Integers


class PhraseOptions(NamedTuple):
    options: list[PlainOption]
    # Their looks end to end, and the length of each.
    words: Integers
    sizes: Integers


def _moves(bounds: Integers) -> Moves:
    """`bounds` has the position of each biphrase's first word, and then the text's length."""
    biphrases, boundaries = np.divmod(np.arange((len(bounds) - 1) * len(bounds)), len(bounds))
    has_words = bounds[biphrases] < bounds[biphrases + 1]
    is_real = has_words & (boundaries != biphrases) & (boundaries != biphrases + 1)
    biphrases = biphrases[is_real]
    boundaries = boundaries[is_real]
    left, middle, right = np.sort([bounds[biphrases], bounds[biphrases + 1], bounds[boundaries]], axis=0)
    start = np.zeros_like(left)
    end = np.full_like(left, bounds[-1])
    ranges = np.stack([start, left, middle, right, left, middle, right, end], axis=1)
    return Moves(biphrases, boundaries, ranges.reshape(-1, 4, 2))


def _end_to_end(arrays: list[Integers]) -> Integers:
    return np.concatenate(arrays) if arrays else np.zeros(0, np.int64)


def _beam_order(path: SearchPath) -> tuple[float, int]:
    return -path[-1].score, OPERATIONS.index(path[-1].operation)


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
        self.beam = beam
        self.may_move = "move" in operations
        self.table_operations = [name for name in OPERATIONS if name in operations and name != "move"]
        self.numbers = {word: number for number, word in enumerate(dict.fromkeys(chain(*references)), 1)}
        self.scorer = NeighbourScorer([self._encoded(reference) for reference in references])
        self.neighbours = Neighbours(table, source, self._look, beam)
        self.options = cache(self._options)

    def _look(self, words: Sequence[str]) -> Look:
        return tuple(map(self.numbers.get, words, repeat(0)))

    def _encoded(self, words: Sequence[str]) -> Integers:
        return np.array(self._look(words), np.int64)

    def _options(self, operation: str, phrase: str) -> PhraseOptions:
        options = self.neighbours.options(operation, phrase)
        looks = [option[LOOK_FIELD] for option in options]
        words = np.fromiter(chain.from_iterable(looks), np.int64)
        return PhraseOptions(options, words, np.fromiter(map(len, looks), np.int64))

    def better(self, step: SearchStep) -> Iterator[SearchStep]:
        """The neighbours that beat the step, from the best."""
        hypothesis = step.hypothesis
        bounds = np.array(list(accumulate((len(biphrase.target) for biphrase in hypothesis), initial=0)))
        sites = [site for name in self.table_operations for site in self.neighbours.sites(name, hypothesis)]
        offers = [self.options(site.operation, site.phrase) for site in sites]
        counts = [len(offer.options) for offer in offers]
        replacements = Replacements(
            text=self._encoded(words_of(hypothesis)),
            stretches=bounds[np.array([(site.first, site.last) for site in sites], int).reshape(-1, 2)],
            option_stretches=np.repeat(np.arange(len(sites)), counts),
            option_sizes=_end_to_end([offer.sizes for offer in offers]),
            option_words=_end_to_end([offer.words for offer in offers]),
        )
        moves = _moves(bounds if self.may_move else bounds[:1])
        # Neighbours are numbered site by site, and then come the moves. Ties go to the earlier operation.
        operation_ranks = [OPERATIONS.index(site.operation) for site in sites]
        ranks = np.repeat([*operation_ranks, OPERATIONS.index("move")], [*counts, len(moves.ranges)])
        first_numbers = list(accumulate(counts, initial=0))
        floor = step.score + SMALLEST_GAIN
        for number, score in self.scorer.best_first(replacements, moves.ranges, ranks, floor):
            group = bisect(first_numbers, number) - 1
            index = number - first_numbers[group]
            if group == len(sites):
                neighbour = moved(hypothesis, int(moves.biphrases[index]), int(moves.boundaries[index]))
                yield SearchStep("move", score, neighbour)
            else:
                site = sites[group]
                option = Option(*offers[group].options[index])
                yield SearchStep(site.operation, score, self.neighbours.apply(hypothesis, site, option))

    def start(self, seed: Hypothesis) -> SearchStep:
        tokens = self._encoded(words_of(seed))
        [score] = self.scorer.scores(Encoded(tokens, np.array([0, len(tokens)])))
        return SearchStep("seed", float(score), seed)

    def climb(self, seed: Hypothesis) -> SearchPath:
        best: SearchPath = (self.start(seed),)
        beam = [best]
        seen = {seed}
        while beam:
            longer_paths: dict[Hypothesis, SearchPath] = {}
            for path in beam:
                new_steps = (step for step in self.better(path[-1]) if step.hypothesis not in seen)
                for step in islice(new_steps, self.beam):
                    longer_paths.setdefault(step.hypothesis, (*path, step))
            beam = sorted(longer_paths.values(), key=_beam_order)[: self.beam]
            seen.update(path[-1].hypothesis for path in beam)
            if beam and beam[0][-1].score > best[-1].score:
                best = beam[0]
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
    references = [reference for reference in references if reference]
    if not references:
        raise ValueError("It has no reference.")
    if len(source) > MOST_WORDS:
        raise ValueError(f"It has more than the limit of {MOST_WORDS} words.")
    if seed is None:
        seed = table.decode(source)
    return Search(table, source, references, operations, beam).climb(seed)
