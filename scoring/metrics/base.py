"""What all metrics share. Each keeps integer statistics per segment, so that any larger score is a sum."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Booleans, Floats, Integers
from scoring.metrics.language_tags import tokenising_of

Statistics = NDArray[np.int64] | NDArray[np.int32] | Floats
# A list per reference, each as long as the hypotheses. None or a blank is a missing reference.
References = Sequence[Sequence[str | None]]
Document = TypeVar("Document", bound=Hashable)

# The version of sacreBLEU whose results these equal.
SACREBLEU_VERSION = "2.6.0"


def _check_shapes(hypotheses: Sequence[str], references: References) -> None:
    if (
        isinstance(hypotheses, str)
        or not len(references)
        or any(isinstance(reference, str) for reference in references)
    ):
        raise ValueError("Give a list of hypotheses, and a list of references that are each a list of texts.")
    if any(len(reference) != len(hypotheses) for reference in references):
        sizes = ", ".join(str(len(reference)) for reference in references)
        raise ValueError(f"There are {len(hypotheses)} hypotheses, but the references have {sizes} segments.")


@dataclass(frozen=True)
class Batch:
    """Hypotheses and their references, as indexes into distinct texts."""

    texts: Sequence[str]
    hypotheses: Integers
    # A row per hypothesis, with -1 for a missing reference.
    references: Integers

    @classmethod
    def of(cls, hypotheses: Sequence[str], references: References) -> Self:
        _check_shapes(hypotheses, references)
        numbers: dict[str | None, int] = defaultdict(count().__next__)

        def numbered(texts: Sequence[str | None]) -> Integers:
            return np.fromiter(map(numbers.__getitem__, texts), np.int64, len(texts))

        hypothesis_numbers = numbered(hypotheses)
        # A row per reference.
        reference_numbers = np.array([numbered(reference) for reference in references])
        lacks_hypothesis = None in numbers and numbers[None] in hypothesis_numbers
        if lacks_hypothesis or not all(isinstance(text, str | None) for text in numbers):
            raise ValueError("Every hypothesis must be a string, and every reference a string or None.")
        texts = [text or "" for text in numbers]
        is_blank = np.array([not text.strip() for text in texts], bool)
        return cls(texts, hypothesis_numbers, np.where(is_blank[reference_numbers], -1, reference_numbers).T)


def distinct_pairs(first: Integers, second: Integers) -> tuple[Integers, Integers, Integers]:
    """Each pair once, and for each given pair its place among those."""
    base = int(second.max(initial=0)) + 1
    keys, places = np.unique(first * base + second, return_inverse=True)
    return keys // base, keys % base, places


class Metric(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    higher_is_better: ClassVar[bool] = True
    # Whether it needs to know the language to find the words of a script without spaces.
    needs_words: ClassVar[bool] = False

    def __init__(self, target_language: str = "") -> None:
        self.language = target_language
        self.tokenising = tokenising_of(target_language)

    @abstractmethod
    def measure(self, batch: Batch) -> Statistics:
        """A row for each hypothesis, all of which have a reference."""

    @abstractmethod
    def from_statistics(self, statistics: Statistics, *, is_sentence: bool) -> Floats:
        """A score for each row."""

    @abstractmethod
    def settings(self, *, is_sentence: bool) -> str:
        """The middle of the signature."""

    def signature(self, references: int | None = 1, *, is_sentence: bool = False) -> str:
        """As sacreBLEU writes it. None stands for a number of references that varies."""
        settings = self.settings(is_sentence=is_sentence)
        return f"nrefs:{references or 'var'}|{settings}|version:{SACREBLEU_VERSION}"

    def statistics(self, hypotheses: Sequence[str], references: References) -> tuple[Statistics, Booleans]:
        """The rows of the segments that have a reference, and which segments those are."""
        batch = Batch.of(hypotheses, references)
        is_scored = (batch.references >= 0).any(axis=1)
        scored = Batch(batch.texts, batch.hypotheses[is_scored], batch.references[is_scored])
        return self.measure(scored), np.asarray(is_scored)

    def sentence_scores(self, hypotheses: Sequence[str], references: References) -> Floats:
        """NaN for a segment with no reference."""
        statistics, is_scored = self.statistics(hypotheses, references)
        scores = np.full(len(is_scored), np.nan)
        scores[is_scored] = self.from_statistics(statistics, is_sentence=True)
        return scores

    def sum_scores(self, statistics: Statistics, groups: Integers, group_count: int) -> Floats:
        """The corpus score of each group of rows. NaN for a group that has none."""
        sums = np.stack([np.bincount(groups, column, group_count) for column in statistics.T], axis=1)
        has_rows = np.bincount(groups, minlength=group_count) > 0
        return np.where(has_rows, self.from_statistics(sums, is_sentence=False), np.nan)

    def document_scores(
        self, hypotheses: Sequence[str], references: References, documents: Sequence[Document]
    ) -> dict[Document, float]:
        """`documents` names the document of each segment."""
        if len(documents) != len(hypotheses):
            raise ValueError(f"There are {len(hypotheses)} hypotheses, but documents for {len(documents)}.")
        numbers: dict[Document, int] = defaultdict(count().__next__)
        groups = np.fromiter(map(numbers.__getitem__, documents), np.int64, len(documents))
        statistics, is_scored = self.statistics(hypotheses, references)
        scores = self.sum_scores(statistics, groups[is_scored], len(numbers))
        return dict(zip(numbers, scores.tolist(), strict=True))

    def corpus_score(self, hypotheses: Sequence[str], references: References) -> float:
        """Segments with no reference are left out."""
        return self.document_scores(hypotheses, references, [0] * len(hypotheses)).get(0, float("nan"))


class PairwiseMetric(Metric):
    """A metric whose statistics for several references follow from those for each one alone."""

    @abstractmethod
    def measure_pairs(self, texts: Sequence[str], hypotheses: Integers, references: Integers) -> Statistics:
        """A row for each pair of a hypothesis and a reference, which are indexes into `texts`."""

    @abstractmethod
    def pool(self, statistics: Statistics, places: Integers) -> Statistics:
        """`places` has a row per hypothesis: where its pairs stand in `statistics`, or -1."""

    def measure(self, batch: Batch) -> Statistics:
        rows, columns = np.nonzero(batch.references >= 0)
        hypotheses, references, pair_places = distinct_pairs(
            batch.hypotheses[rows], batch.references[rows, columns]
        )
        statistics = self.measure_pairs(batch.texts, hypotheses, references)
        if batch.references.shape[1] == 1:
            return statistics[pair_places]
        places = np.full(batch.references.shape, -1)
        places[rows, columns] = pair_places
        return self.pool(statistics, places)
