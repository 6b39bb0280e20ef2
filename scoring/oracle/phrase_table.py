"""The part of a phrase table that some sentences need, and a plain translation with it."""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import count, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from scoring.oracle import LEAST_OVERLAP, MOST_PARAPHRASES, MOST_TRANSLATIONS
from scoring.oracle.hypotheses import Biphrase, Hypothesis, Words
from scoring.oracle.moses_tables import PhraseEntry

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LONGEST_PHRASE = 20
# The log probability of copying a word.
UNKNOWN_WORD = -100.0
ROWS_AT_ONCE = 500
# Tables round their probabilities, so three sixths can fall just short of a half.
PROBABILITY_ROUNDING = 1e-5

# Gives a table's entries from the start, as often as it is called.
Entries = Callable[[], Iterable[PhraseEntry]]


class PhraseTranslation(NamedTuple):
    """These sort from the likeliest, and then by their words."""

    # Minus p(target | source).
    cost: float
    target: Words


def phrases_of(words: Words, longest: int = LONGEST_PHRASE) -> Iterator[str]:
    return (
        " ".join(words[start:end])
        for start in range(len(words))
        for end in range(start + 1, min(len(words), start + longest) + 1)
    )


class PhraseTable:
    """Reads the entries once, and for paraphrases twice more.

    A limit of 0 keeps all. With `most_paraphrases=None`, no paraphrases are looked for.
    With `least_overlap=0`, any phrase that shares one translation is a paraphrase.
    """

    def __init__(
        self,
        entries: Entries,
        sources: Sequence[Words],
        most_translations: int = MOST_TRANSLATIONS,
        most_paraphrases: int | None = MOST_PARAPHRASES,
        least_overlap: float = LEAST_OVERLAP,
    ) -> None:
        self.most_translations = most_translations or None
        # Of the whole table, and not only of what is kept.
        self.size = 0
        phrases = {phrase for source in sources for phrase in phrases_of(source)}
        self.translations = self._read(entries, phrases)
        # Each phrase's paraphrases with their pivot scores, from the best.
        self.paraphrases: dict[str, list[tuple[str, float]]] = {}
        if most_paraphrases is not None and self.translations:
            self._find_paraphrases(entries, most_paraphrases or None)
            paraphrases = {paraphrase for ranked in self.paraphrases.values() for paraphrase, _ in ranked}
            self.translations |= self._read(entries, paraphrases - self.translations.keys())
            self._filter_paraphrases(least_overlap)

    def _read(self, entries: Entries, wanted: Container[str]) -> dict[str, list[PhraseTranslation]]:
        most = self.most_translations
        by_source: dict[str, list[PhraseTranslation]] = defaultdict(list)
        size = 0
        for entry in entries():
            size += 1
            if entry.source in wanted:
                translations = by_source[entry.source]
                translations.append(PhraseTranslation(-entry.direct, tuple(entry.target.split())))
                # Cut now and then, since a comma can have many thousands.
                if most and len(translations) > 4 * most:
                    translations[:] = sorted(translations)[:most]
        self.size = size
        return {source: sorted(set(translations))[:most] for source, translations in by_source.items()}

    def _pivot_matrices(self, entries: Entries) -> tuple["csr_array", "csr_array", list[str]]:
        """p(target | phrase) by phrase and target, p(other | target) by target and other, and the others."""
        from scipy.sparse import csr_array

        targets: dict[str, int] = defaultdict(count().__next__)
        cells = [
            (row, targets[" ".join(target)], -cost)
            for row, translations in enumerate(self.translations.values())
            for cost, target in translations
        ]
        rows, columns, directs = zip(*cells, strict=True)
        forward = csr_array((directs, (rows, columns)), (len(self.translations), len(targets)))
        others: dict[str, int] = defaultdict(count().__next__)
        target_numbers = array("i")
        other_numbers = array("i")
        inverses = array("d")
        for entry in entries():
            if entry.target in targets:
                target_numbers.append(targets[entry.target])
                other_numbers.append(others[entry.source])
                inverses.append(entry.inverse)
        backward = csr_array((inverses, (target_numbers, other_numbers)), (len(targets), len(others)))
        return forward, backward, list(others)

    def _find_paraphrases(self, entries: Entries, most: int | None) -> None:
        """Another phrase scores the sum over shared translations e of p(e | phrase) p(other | e)."""
        forward, backward, others = self._pivot_matrices(entries)
        phrases = list(self.translations)
        # One more, since a phrase is among its own paraphrases.
        most_with_itself = most + 1 if most else None
        for start in range(0, len(phrases), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            scores = forward[rows] @ backward
            scores.sort_indices()
            for phrase, (first, end) in zip(phrases[rows], pairwise(scores.indptr), strict=True):
                best = first + np.argsort(-scores.data[first:end], kind="stable")[:most_with_itself]
                ranked = zip(scores.indices[best].tolist(), scores.data[best].tolist(), strict=True)
                paraphrases = [(others[other], score) for other, score in ranked if others[other] != phrase]
                self.paraphrases[phrase] = paraphrases[:most]

    def _filter_paraphrases(self, least_overlap: float) -> None:
        """The overlap of two phrases is the sum over translations e of the lower of their p(e | phrase)."""
        for phrase, ranked in self.paraphrases.items():
            # The likeliest comes last, and so counts where a table lists a pair twice.
            own = {target: -cost for cost, target in reversed(self.translations[phrase])}
            kept = []
            for paraphrase, score in ranked:
                shared = {
                    target: min(own[target], -cost)
                    for cost, target in reversed(self.translations[paraphrase])
                    if target in own
                }
                if sum(shared.values()) >= least_overlap - PROBABILITY_ROUNDING:
                    kept.append((paraphrase, score))
            self.paraphrases[phrase] = kept

    def decode(self, source: Words) -> Hypothesis:
        """The monotone segmentation with the highest summed log p(target | source).

        Unknown words are copied.
        """
        # The best score and translation of the first so many words.
        best: list[tuple[float, Hypothesis]] = [(0.0, ())]
        for end in range(1, len(source) + 1):
            options = []
            for start in range(max(0, end - LONGEST_PHRASE), end):
                phrase = " ".join(source[start:end])
                if translations := self.translations.get(phrase):
                    cost, target = translations[0]
                    gain = math.log(max(-cost, 1e-30))
                elif start == end - 1:
                    target = source[start:end]
                    gain = UNKNOWN_WORD
                else:
                    continue
                score, beginning = best[start]
                options.append((score + gain, (*beginning, Biphrase(start, end, phrase, target))))
            best.append(max(options, key=itemgetter(0)))
        _, hypothesis = best[-1]
        return hypothesis


# Wraps what is iterated over, to show how far the work has come.
Watch = Callable[[Any], Iterable[Any]]
