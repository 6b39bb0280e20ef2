"""The part of a phrase table that some sentences need, and a plain translation with it."""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from scoring.oracle import MOST_PARAPHRASES, MOST_TRANSLATIONS
from scoring.oracle.moses import Biphrase, Hypothesis, PhraseEntry, Words

LONGEST_PHRASE = 20
UNKNOWN_WORD = -100.0
ROWS_AT_ONCE = 500

Entries = Callable[[], Iterable[PhraseEntry]]


class PhraseTranslation(NamedTuple):
    """They sort from the likeliest, and then by their words."""

    cost: float
    target: Words


def phrases_of(words: Words, longest: int = LONGEST_PHRASE) -> Iterator[str]:
    return (
        " ".join(words[start:end])
        for start in range(len(words))
        for end in range(start + 1, min(len(words), start + longest) + 1)
    )


class PhraseTable:
    """It reads the entries once, and for paraphrases twice more. A limit of 0 is none."""

    def __init__(
        self,
        entries: Entries,
        sources: Sequence[Words],
        most_translations: int = MOST_TRANSLATIONS,
        most_paraphrases: int | None = MOST_PARAPHRASES,
    ) -> None:
        self.most, self.size = most_translations or None, 0
        self.translations = self._read(
            entries, {phrase for source in sources for phrase in phrases_of(source)}
        )
        # Each phrase's paraphrases with their pivot scores, from the best.
        self.paraphrases: dict[str, list[tuple[str, float]]] = {}
        if most_paraphrases is not None and self.translations:
            self._pivot(entries, most_paraphrases or None)
            self.translations |= self._read(
                entries,
                {each for own in self.paraphrases.values() for each, _ in own} - self.translations.keys(),
            )

    def _read(self, entries: Entries, wanted: Container[str]) -> dict[str, list[PhraseTranslation]]:
        found: dict[str, list[PhraseTranslation]] = defaultdict(list)
        self.size = 0
        for self.size, entry in enumerate(entries(), 1):
            if entry.source in wanted:
                (own := found[entry.source]).append(
                    PhraseTranslation(-entry.direct, tuple(entry.target.split()))
                )
                if self.most and len(own) > 4 * self.most:
                    own[:] = sorted(own)[: self.most]
        return {source: sorted(set(own))[: self.most] for source, own in found.items()}

    def _pivot(self, entries: Entries, most: int | None) -> None:
        """Another phrase scores the sum over shared translations e of p(e | phrase) p(other | e)."""
        from scipy.sparse import csr_array

        targets: dict[str, int] = defaultdict(count().__next__)
        cells = [
            (row, targets[" ".join(target)], -cost)
            for row, own in enumerate(self.translations.values())
            for cost, target in own
        ]
        rows, columns, values = zip(*cells, strict=True)
        forward = csr_array((values, (rows, columns)), (len(self.translations), len(targets)))
        others: dict[str, int] = defaultdict(count().__next__)
        places, inverses = (array("i"), array("i")), array("d")
        for entry in entries():
            if entry.target in targets:
                places[0].append(targets[entry.target])
                places[1].append(others[entry.source])
                inverses.append(entry.inverse)
        backward = csr_array((inverses, places), (len(targets), len(others)))
        names, phrases = list(others), list(self.translations)
        for start in range(0, len(phrases), ROWS_AT_ONCE):
            found = forward[start : start + ROWS_AT_ONCE] @ backward
            found.sort_indices()
            for phrase, first, last in zip(
                phrases[start : start + ROWS_AT_ONCE], found.indptr, found.indptr[1:], strict=False
            ):
                best = first + np.argsort(-found.data[first:last], kind="stable")[: most and most + 1]
                ranked = zip(
                    map(names.__getitem__, found.indices[best].tolist()),
                    found.data[best].tolist(),
                    strict=True,
                )
                self.paraphrases[phrase] = [each for each in ranked if each[0] != phrase][:most]

    def decode(self, source: Words) -> Hypothesis:
        """The monotone segmentation with the highest summed log p(target | source).

        Unknown words are copied.
        """
        best: list[tuple[float, Hypothesis]] = [(0.0, ())]
        for end in range(1, len(source) + 1):
            options = []
            for start in range(max(0, end - LONGEST_PHRASE), end):
                own = self.translations.get(phrase := " ".join(source[start:end]))
                if own or start == end - 1:
                    gain, target = (
                        (math.log(max(-own[0].cost, 1e-30)), own[0].target)
                        if own
                        else (UNKNOWN_WORD, source[start:end])
                    )
                    options.append(
                        (best[start][0] + gain, (*best[start][1], Biphrase(start, end, phrase, target)))
                    )
            best.append(max(options, key=lambda each: each[0]))
        return best[-1][1]
