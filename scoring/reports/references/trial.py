"""Trying references on one judgement: which cells each may be used for, and how the metrics score those."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.reports.questions import METRIC_LABELS
from scoring.reports.references.cell_scores import CellScores
from scoring.reports.references.human import HumanScores, without_severity
from scoring.reports.references.library import Library, Reference, name_of, rows_of
from scoring.stats.meta_evaluation import JudgedTexts, Sampled
from scoring.stats.resampling import Clusters

# Each pair of partial references has cells of its own, and all of those would not fit in memory.
MOST_SELECTIONS_KEPT = 32


@dataclass(frozen=True)
class Scoring:
    """A way of scoring texts: a metric with its references."""

    metric: str
    references: tuple[Reference, ...]
    combine: str = "native"
    # Of a metric that is not one of METRIC_LABELS.
    given_label: str = ""

    @property
    def label(self) -> str:
        return self.given_label or METRIC_LABELS[self.metric]

    @property
    def reference_names(self) -> str:
        return name_of(self.references)


@dataclass(frozen=True)
class GivenScores:
    """Of a metric that was computed elsewhere."""

    # By cell, with NaN where it has none.
    scores: Floats
    signature: str


class Trial:
    """A mask selects some of the judgement's cells."""

    def __init__(self, library: Library, human: HumanScores) -> None:
        self.library = library
        self.study = library.study
        self.human = human
        self.headline = human.side.headline
        self.document = human.cells["document"].to_numpy(np.int64)
        self.segment = human.cells["segment"].to_numpy(np.int64)
        self.translation = human.cells["translation"].to_numpy(np.int64)
        self.unit = self.study.units[self.segment]
        # A gap is -1, and is not scored. An empty output is a text like any other.
        self.hypotheses = np.full(len(self.segment), -1)
        for translation in np.unique(self.translation).tolist():
            is_own = self.translation == translation
            self.hypotheses[is_own] = library.numbered(self.study.texts[translation])[self.segment[is_own]]

        has_text = self.hypotheses >= 0
        is_neutral = has_text & ~np.isin(self.translation, list(set().union(*library.related.values())))
        # With systems that are no one's reference, every reference can be tried on the very same cells.
        fewest_neutral = 1 if human.side.is_imported else 2
        self.has_neutral = len(np.unique(self.translation[is_neutral])) >= fewest_neutral
        self.allowed = is_neutral if self.has_neutral else has_text
        # For each cell and row of the library, the text that it may be scored against, or -1.
        self.against = np.where(self.allowed[:, None], library.rows.T[self.segment], -1)
        for row, origin in enumerate(library.row_origins):
            self.against[np.isin(self.translation, list(library.related[origin])), row] = -1

        self.metrics = {
            name: CellScores(store, self.hypotheses, self.against) for name, store in library.stores.items()
        }
        self.given: dict[Scoring, GivenScores] = {}
        self._usable: dict[Reference, Booleans] = {}
        self._sampled: dict[tuple[Scoring, str, bytes], Sampled] = {}
        self._judged: dict[bytes, JudgedTexts] = {}
        self.references = [reference for reference in library.delivered if self.usable([reference]).any()]

    def rescored(self, human: HumanScores) -> "Trial":
        """With other human scores. If they are for the same cells, the metrics' scores are shared."""
        other = Trial(self.library, human)
        if np.array_equal(other.against, self.against) and np.array_equal(other.hypotheses, self.hypotheses):
            other.metrics = self.metrics
        return other

    @cached_property
    def adjusted(self) -> "Trial | None":
        """With the raters' severity taken out of the human scores. None if that changes nothing."""
        human = without_severity(self.human)
        if human is None:
            return None
        adjusted = self.rescored(human)
        adjusted.given = self.given
        return adjusted

    @property
    def lead_metric(self) -> str:
        """The one that sentences speak of."""
        return next(iter(self.metrics))

    def usable(self, references: Sequence[Reference]) -> Booleans:
        """The cells that may be scored against every one of them."""
        mask = self.allowed.copy()
        for reference in references:
            if reference not in self._usable:
                has_text = self.against[:, list(reference.rows)] >= 0
                self._usable[reference] = np.asarray(has_text.any(axis=1))
            mask &= self._usable[reference]
        return mask

    def shared_cells(self, *scorings: Scoring) -> Booleans:
        mask = self.usable([reference for scoring in scorings for reference in scoring.references])
        for scoring in scorings:
            if scoring in self.given:
                mask &= np.isfinite(self.given[scoring].scores)
        return mask

    @cached_property
    def fullest_first(self) -> list[Reference]:
        """The references by how many cells they can be used for, and then by name."""
        return sorted(self.references, key=lambda reference: -self.usable([reference]).sum())

    def documents_in(self, mask: Booleans) -> int:
        return len(np.unique(self.unit[mask]))

    def translations_in(self, mask: Booleans) -> tuple[str, ...]:
        return tuple(
            self.study.names[translation] for translation in np.unique(self.translation[mask]).tolist()
        )

    def _judged_texts(self, mask: Booleans) -> JudgedTexts:
        ranked = self.human.ranked
        if ranked is not None:
            better, worse = ranked
            is_kept = mask[better] & mask[worse]
            numbers = mask.cumsum() - 1
            ranked = numbers[better[is_kept]], numbers[worse[is_kept]]
        scores = self.human.cells["score"].to_numpy(float)[mask]
        clusters = Clusters.by(self.unit[mask])
        return JudgedTexts(self.segment[mask], self.translation[mask], scores, clusters, ranked)

    def judged(self, mask: Booleans) -> JudgedTexts:
        selection = mask.tobytes()
        if selection not in self._judged:
            if len(self._judged) == MOST_SELECTIONS_KEPT:
                self._judged.clear()
            self._judged[selection] = self._judged_texts(mask)
        return self._judged[selection]

    def scores(self, scoring: Scoring, mask: Booleans) -> Floats:
        """Higher is better."""
        if scoring in self.given:
            return self.given[scoring].scores[mask]
        return self.metrics[scoring.metric].combined(rows_of(scoring.references), mask, scoring.combine)

    def sampled(self, scoring: Scoring, statistic: str, mask: Booleans) -> Sampled:
        """Its agreement with people on these cells, which is kept since many pairs share a side."""
        request = scoring, statistic, np.packbits(mask).tobytes()
        if request not in self._sampled:
            self._sampled[request] = self.judged(mask).sampled(statistic, self.scores(scoring, mask))
        return self._sampled[request]
