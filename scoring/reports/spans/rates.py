"""Marked errors in 1,000 source words, by translation, category and severity."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from annotation.common.words import words_of
from annotation.rating.judgements import JudgedText
from annotation.rating.protocols.spans import Span
from scoring.arrays import Integers
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate


class ErrorKind(NamedTuple):
    """An empty part stands for all."""

    category: str = ""
    severity: str = ""

    @property
    def is_main_category(self) -> bool:
        """All errors of a category at the top of the typology."""
        return bool(self.category) and "/" not in self.category and not self.severity


ALL_ERRORS = ErrorKind()


@dataclass(frozen=True)
class SpanRates:
    """Of one translation. A text counts once for each of its raters."""

    judgements: int
    # The source's, so that a translation gains nothing by being long.
    words: int
    errors: Counter[ErrorKind]
    rates: dict[ErrorKind, Estimate]


@cache
def _kinds(category: str, severity: str) -> set[ErrorKind]:
    """An error of Fluency/Grammar is also one of Fluency."""
    categories = {"", category.partition("/")[0], category}
    return {ErrorKind(within, of_severity) for within in categories for of_severity in ("", severity)}


def kinds_of(spans: Sequence[Span]) -> Counter[ErrorKind]:
    return Counter(kind for span in spans for kind in _kinds(span.category, span.severity))


def word_counts(judged_texts: Sequence[JudgedText]) -> Integers:
    sources = {judged.source for judged in judged_texts}
    lengths = {source: sum(word[0].isalnum() for word in words_of(source)) for source in sources}
    return np.array([lengths[judged.source] for judged in judged_texts], np.int64)


def _rates(
    errors: Sequence[Counter[ErrorKind]], words: Integers, units: Integers, kinds: list[ErrorKind]
) -> SpanRates:
    clusters = Clusters.by(units)
    places = {kind: place for place, kind in enumerate(kinds)}
    counts = np.zeros((clusters.count, len(kinds)))
    totals = Counter[ErrorKind]()
    for cluster, in_text in zip(clusters.of.tolist(), errors, strict=True):
        for kind, count in in_text.items():
            counts[cluster, places[kind]] += count
            totals[kind] += count
    lengths = clusters.sums([words])
    samples = 1000 * (clusters.weights @ counts) / (clusters.weights @ lengths)
    rates = {}
    for kind, place in places.items():
        measured = clusters.measure(samples[:, place], len(errors), lengths[:, 0])
        rates[kind] = measured.estimate("Its source has no words.", lowest=0)
        if not totals[kind]:
            # Leaving documents out changes nothing then, and an interval of 0 to 0 would claim too much.
            rates[kind] = Estimate(
                measured.value, None, None, len(errors), "With no error there is no interval."
            )
    return SpanRates(len(errors), int(words.sum()), totals, rates)


def rates_by_translation(judged_texts: Sequence[JudgedText], units: Integers) -> dict[str, SpanRates]:
    """Fewest errors first. Each has every kind of error that any has."""
    errors = [kinds_of(judged.spans or ()) for judged in judged_texts]
    kinds = sorted({ALL_ERRORS}.union(*errors))
    words = word_counts(judged_texts)
    rows = defaultdict(list)
    for row, judged in enumerate(judged_texts):
        rows[judged.translation].append(row)
    rates = {
        name: _rates([errors[row] for row in own], words[own], units[own], kinds)
        for name, own in rows.items()
    }
    return dict(sorted(rates.items(), key=lambda named: named[1].rates[ALL_ERRORS].value or 0))
