"""What TerrorCat knows of a text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Self

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.errors.analysis import CLASSES, Analyser
from scoring.errors.sentences import TAGS
from scoring.metrics import metric
from scoring.metrics.bleu_plus_one import BleuPlusOne
from scoring.stats.pairs import pairs_within

# `terrorcat+` always has the first group, and has each other one if its training data speaks for it.
GROUPS = (("chrf", "bleu+1"), ("consensus",), ("too_short", "too_long"))
EXTRAS = tuple(name for group in GROUPS for name in group)


def error_names(*, has_tags: bool) -> list[str]:
    return [f"{name} {tag}" for name in CLASSES for tag in TAGS] if has_tags else list(CLASSES)


def feature_names(*, has_tags: bool) -> list[str]:
    return [*error_names(has_tags=has_tags), *EXTRAS]


def without_tags(values: Floats) -> Floats:
    """Rows of features, with each class's rates summed over the tags."""
    rates = values[:, : -len(EXTRAS)].reshape(len(values), len(CLASSES), -1).sum(axis=2)
    return np.hstack([rates, values[:, -len(EXTRAS) :]])


def _consensus(texts: Sequence[str], segments: Integers) -> Floats:
    """The mean chrF of each text against the others of its segment, from 0 to 1."""
    first, second = pairs_within(segments)
    if not len(first):
        return np.zeros(len(texts))
    rows = np.append(first, second)
    hypotheses = [texts[row] for row in rows.tolist()]
    references = [texts[row] for row in np.append(second, first).tolist()]
    scores = np.nan_to_num(metric("chrf").sentence_scores(hypotheses, [references]))
    counts = np.bincount(rows, minlength=len(texts))
    return np.bincount(rows, scores, len(texts)) / np.maximum(1, counts) / 100


def _bleu_plus_one(
    analyser: Analyser, hypotheses: Sequence[str], references: Sequence[Sequence[str]]
) -> Floats:
    """On the analyser's own words, in lower case."""

    def tokenised(texts: Sequence[str]) -> list[str]:
        return [" ".join(analyser.sentences[text].words).lower() if text else "" for text in texts]

    return BleuPlusOne().sentence_scores(tokenised(hypotheses), list(map(tokenised, references)))


@dataclass
class Features:
    """A row per text: its error rates, then EXTRAS."""

    values: Floats
    has_tags: bool
    # Equal for the texts of one segment.
    segments: Integers

    @property
    def names(self) -> list[str]:
        return feature_names(has_tags=self.has_tags)

    def untagged(self) -> Self:
        return type(self)(without_tags(self.values), False, self.segments)

    @classmethod
    def of(
        cls,
        analyser: Analyser,
        hypotheses: Sequence[str],
        references: Sequence[Sequence[str]],
        sources: Sequence[str],
        segments: Integers,
        watch: Callable[[Any], Iterable[Any]] = iter,
    ) -> Self:
        """`references` has those of each hypothesis, at least one of which is not blank."""
        rates = np.empty((len(hypotheses), len(error_names(has_tags=analyser.has_tags))))
        log_length_ratios = np.empty(len(hypotheses))
        for row, texts in enumerate(watch(zip(hypotheses, references, sources, strict=True))):
            analysis = analyser(*texts)
            rates[row] = analysis.rates().ravel() if analyser.has_tags else analysis.rates()[:, 0]
            log_length_ratios[row] = np.log(
                (len(analysis.hypothesis) + 1) / (len(analysis.hjerson_reference) + 1)
            )
        # The metrics take a list per reference.
        by_reference = list(zip_longest(*references, fillvalue=""))
        extras = {
            "chrf": metric("chrf").sentence_scores(hypotheses, by_reference) / 100,
            "bleu+1": _bleu_plus_one(analyser, hypotheses, by_reference),
            "consensus": _consensus(hypotheses, segments),
            "too_short": np.maximum(-log_length_ratios, 0),
            "too_long": np.maximum(log_length_ratios, 0),
        }
        values = np.column_stack([rates, *(extras[name] for name in EXTRAS)])
        return cls(values, analyser.has_tags, segments)
