"""What TerrorCat knows of a text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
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
    return [f"{each} {tag}" for each in CLASSES for tag in TAGS] if has_tags else list(CLASSES)


def without_tags(values: Floats) -> Floats:
    rates = values[:, : -len(EXTRAS)].reshape(len(values), len(CLASSES), -1).sum(axis=2)
    return np.hstack([rates, values[:, -len(EXTRAS) :]])


def _consensus(texts: Sequence[str], segments: Integers) -> Floats:
    """The mean chrF of each text against the others of its segment."""
    first, second = pairs_within(segments)
    own, other = np.append(first, second).tolist(), np.append(second, first).tolist()
    if not own:
        return np.zeros(len(texts))
    scores = metric("chrf").sentence_scores([texts[each] for each in own], [[texts[each] for each in other]])
    return (
        np.bincount(own, np.nan_to_num(scores), len(texts))
        / np.maximum(1, np.bincount(own, minlength=len(texts)))
        / 100
    )


@dataclass
class Features:
    """A row per text: its error rates, then EXTRAS."""

    values: Floats
    has_tags: bool
    # Equal for the texts of one segment.
    segments: Integers

    @property
    def names(self) -> list[str]:
        return [*error_names(has_tags=self.has_tags), *EXTRAS]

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
        ratios = np.empty(len(hypotheses))
        for row, texts in enumerate(watch(zip(hypotheses, references, sources, strict=True))):
            analysis = analyser(*texts)
            rates[row] = analysis.rates().ravel() if analyser.has_tags else analysis.rates()[:, 0]
            ratios[row] = np.log((len(analysis.hypothesis) + 1) / (len(analysis.hjerson_reference) + 1))
        columns = [
            [own[at] if at < len(own) else "" for own in references]
            for at in range(max(map(len, references)))
        ]
        words = {
            text: " ".join(analyser.sentences[text].words).lower()
            for each in (hypotheses, *columns)
            for text in each
            if text
        }
        tokenised = [[words.get(text, "") for text in each] for each in (hypotheses, *columns)]
        extras = [
            metric("chrf").sentence_scores(hypotheses, columns) / 100,
            BleuPlusOne().sentence_scores(tokenised[0], tokenised[1:]),
            _consensus(hypotheses, segments),
            np.maximum(-ratios, 0),
            np.maximum(ratios, 0),
        ]
        return cls(np.column_stack([rates, *extras]), analyser.has_tags, segments)
