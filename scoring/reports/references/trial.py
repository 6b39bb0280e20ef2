"""One set of human scores against the library: which cells a reference may be tried on, and their scores."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats, Integers
from scoring.metrics.base import PairwiseMetric
from scoring.metrics.chrf import Chrf
from scoring.reports.references.human import Human
from scoring.reports.references.library import Library, Reference, name_of
from scoring.stats.meta_evaluation import JudgedTexts
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate

Mask = NDArray[np.bool_]

# Bounds the memory that all mixes of references take.
CELLS_AT_ONCE = 3000


def rows_of(references: Sequence[Reference]) -> Integers:
    return np.array([[row for each in references for row in each.rows]])


class Trial:
    def __init__(self, library: Library, human: Human) -> None:
        self.library, self.human, self.study = library, human, library.study
        self.document, self.segment, self.system = (
            human.cells[name].to_numpy(np.int64) for name in ("document", "segment", "translation")
        )
        texts, number = self.study.texts, library.lexicon.number
        self.hypotheses = np.array(
            [
                number(texts[key].get(at, ""))
                for key, at in zip(self.system.tolist(), self.segment.tolist(), strict=True)
            ],
            np.int64,
        )
        self.is_related = {
            key: np.isin(self.system, list(related)) for key, related in library.related.items()
        }
        neutral = ~np.any([np.zeros(len(self.system), bool), *self.is_related.values()], axis=0)
        # With systems that are no one's reference, every reference can be tried on the very same cells.
        self.has_neutral = len(np.unique(self.system[neutral])) >= (1 if human.is_outside else 2)
        self.allowed = neutral if self.has_neutral else np.ones(len(neutral), bool)
        # For each cell and row of the library, the text that it may be scored against, or -1.
        self.against = np.where(self.allowed[:, None], library.rows.T[self.segment], -1)
        for row, origin in enumerate(library.row_origins):
            self.against[self.is_related[origin], row] = -1
        self.references = [each for each in library.delivered if self.usable([each]).any()]
        self._judged: dict[bytes, JudgedTexts] = {}
        self._pairs: dict[str, tuple[Floats, NDArray[Any], NDArray[Any]]] = {}

    def rescored(self, human: Human) -> "Trial":
        """With other human scores. If they are for the same cells, the metrics' scores are shared."""
        other = Trial(self.library, human)
        if np.array_equal(other.against, self.against) and np.array_equal(other.hypotheses, self.hypotheses):
            other._pairs = self._pairs
        return other

    def usable(self, references: Sequence[Reference]) -> Mask:
        each_has = ((self.against[:, list(each.rows)] >= 0).any(axis=1) for each in references)
        return np.asarray(np.all([self.allowed, *each_has], axis=0))

    def cells_for(self, sides: Sequence[tuple[str, Sequence[Reference]]]) -> Mask:
        """Those that each of some metrics can score with its references."""
        return self.usable([each for _, references in sides for each in references])

    @cached_property
    def core(self) -> list[Reference]:
        """The references that have the same segments as the fullest one."""
        covered = [
            (self.library.rows[each.rows[0], self.segment] >= 0) & self.allowed for each in self.references
        ]
        fullest = max(covered, key=np.sum, default=self.allowed)
        return [
            each for each, own in zip(self.references, covered, strict=True) if np.array_equal(own, fullest)
        ]

    def judged(self, mask: Mask) -> JudgedTexts:
        if mask.tobytes() not in self._judged:
            ranked = self.human.ranked
            if ranked is not None:
                kept, numbers = mask[ranked[0]] & mask[ranked[1]], mask.cumsum() - 1
                ranked = numbers[ranked[0][kept]], numbers[ranked[1][kept]]
            clusters = Clusters.by(self.study.units[self.segment[mask]])
            human = self.human.cells["score"].to_numpy(float)[mask]
            self._judged[mask.tobytes()] = JudgedTexts(
                self.segment[mask], self.system[mask], human, clusters, ranked
            )
        return self._judged[mask.tobytes()]

    def _against_each(self, name: str) -> tuple[Floats, NDArray[Any], NDArray[Any]]:
        """Scores by cell and row, higher for better. For TER, also the statistics and their places."""
        if name not in self._pairs:
            store, (cells, rows) = self.library.stores[name], np.nonzero(self.against >= 0)
            statistics = store.get(self.hypotheses[cells], self.against[cells, rows][:, None])
            scores, places = np.full(self.against.shape, np.nan), np.full(self.against.shape, -1, np.int32)
            parts = [
                store.metric.from_statistics(statistics[at : at + 50_000], is_sentence=True)
                for at in range(0, len(cells), 50_000)
            ]
            scores[cells, rows] = np.concatenate(parts) * (1 if store.metric.higher_is_better else -1)
            places[cells, rows] = np.arange(len(cells))
            self._pairs[name] = scores, statistics if name == "ter" else statistics[:0].copy(), places
        return self._pairs[name]

    def prepare_native(self, name: str, requests: Sequence[tuple[Integers, Mask]]) -> None:
        """Has many mixes computed in one go, so that they share chunks and tokenising."""
        store = self.library.stores[name]
        if isinstance(store.metric, PairwiseMetric):
            return
        for start in range(0, len(self.hypotheses), CELLS_AT_ONCE):
            by_width: dict[int, list[tuple[Integers, Integers]]] = {}
            for rows, mask in requests:
                cells = start + np.flatnonzero(mask[start : start + CELLS_AT_ONCE])
                chosen = self.against[cells[:, None], rows if len(rows) == 1 else rows[cells]]
                width = 1 << (rows.shape[1] - 1).bit_length()
                padded = np.pad(chosen, ((0, 0), (0, width - rows.shape[1])), constant_values=-1)
                by_width.setdefault(width, []).append((cells, padded.astype(np.int32)))
            for parts in by_width.values():
                cells, references = (np.concatenate(each) for each in zip(*parts, strict=True))
                order = np.argsort(cells, kind="stable")
                store.get(self.hypotheses[cells[order]], references[order])

    @staticmethod
    def _chosen(table: NDArray[Any], rows: Integers, mask: Mask) -> NDArray[Any]:
        return table[:, rows[0]][mask] if len(rows) == 1 else np.take_along_axis(table, rows, axis=1)[mask]

    def scores(self, name: str, rows: Integers, mask: Mask, combine: str = "native") -> Floats:
        """Higher is better. `rows` names the library's rows for each cell, or once for all."""
        store, (each, statistics, places) = self.library.stores[name], self._against_each(name)
        metric, sign = store.metric, 1 if store.metric.higher_is_better else -1
        if not mask.any():
            return np.zeros(0)
        if combine == "mean":
            return np.asarray(np.nanmean(self._chosen(each, rows, mask), axis=1))
        if combine == "best" or rows.shape[1] == 1 or isinstance(metric, Chrf):
            return np.asarray(np.fmax.reduce(self._chosen(each, rows, mask), axis=1))
        if isinstance(metric, PairwiseMetric):
            pooled = metric.pool(statistics, self._chosen(places, rows, mask))
        else:
            pooled = store.get(self.hypotheses[mask], self._chosen(self.against, rows, mask))
        return sign * metric.from_statistics(pooled, is_sentence=True)

    def flag(self, references: Sequence[Reference], mask: Mask) -> str:
        origins, names = {key for each in references for key in each.origins}, self.study.names
        return " ".join(
            f"{each.name} is a post-edit of {names[each.edited_from_id]}, which is scored against it."
            for each in self.study.translations
            if each.pk in origins and each.edited_from_id and (self.system[mask] == each.edited_from_id).any()
        )

    def describe(self, references: Sequence[Reference], mask: Mask) -> dict[str, str]:
        """What a row of a table says of where it comes from."""
        return {
            "judgement": self.human.name,
            "references": name_of(references),
            "scored": "+".join(self.study.names[each] for each in np.unique(self.system[mask])),
        }

    def correlate(
        self, name: str, references: Sequence[Reference], statistics: Sequence[str], combine: str = "native"
    ) -> dict[str, Estimate]:
        mask = self.cells_for([(name, references)])
        if name in self.library.unavailable:
            return dict.fromkeys(statistics, Estimate(None, None, None, 0, self.library.unavailable[name]))
        scores, flag = self.scores(name, rows_of(references), mask, combine), self.flag(references, mask)
        found = {each: self.judged(mask).estimate(each, scores) for each in statistics}
        return {key: replace(each, note=f"{each.note} {flag}".strip()) for key, each in found.items()}

    def signature(self, name: str, references: Sequence[Reference], combine: str) -> str | None:
        if name not in self.library.stores:
            return None
        counts = np.unique(
            (self._chosen(self.against, rows_of(references), self.usable(references)) >= 0).sum(axis=1)
        )
        number = 1 if combine != "native" else int(counts[0]) if len(counts) == 1 else None
        return self.library.stores[name].metric.signature(number, is_sentence=True)
