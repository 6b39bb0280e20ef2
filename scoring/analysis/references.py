"""How well metrics agree with people under each reference. docs/methods.md has the rules of fairness."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotation.projects.models import Kind, Translation
from annotation.projects.text import comparable
from annotation.projects.wording import listed
from scoring.analysis.study import HumanScores, Study
from scoring.metrics.sentence import SentenceMetric, Unavailable
from scoring.stats.correlation import STATISTICS, compare_kendall, correlate
from scoring.stats.resampling import Clusters, Estimate, Floats

METRICS = ("bleu", "chrf")

Row = dict[str, Any]
Mask = NDArray[np.bool_]


def _is_copy(one: dict[int, str], other: dict[int, str]) -> bool:
    shared = one.keys() & other.keys()
    return bool(shared) and all(comparable(one[key]) == comparable(other[key]) for key in shared)


@dataclass
class _Reference:
    translation: Translation
    # The judged cells that may be scored against it.
    usable: Mask
    # By metric, a score for each judged cell; NaN where it is not usable.
    scores: dict[str, Floats]


class ReferenceAnalysis:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.names = {translation.pk: translation.name for translation in study.translations}
        self.metrics: dict[str, SentenceMetric] = {}
        self.unavailable: dict[str, str] = {}
        for name in METRICS:
            try:
                self.metrics[name] = SentenceMetric(name, study.project.target_language)
            except Unavailable as reason:
                self.unavailable[name] = str(reason)
        self.correlations: list[Row] = []
        self.pairs: list[Row] = []

    def run(self, report: Callable[[float, str], None]) -> None:
        plans = [(human, self._references(human)) for human in self.study.human_scores]
        done, total = 0, sum(int(each.usable.sum()) for _, references in plans for each in references)
        for human, references in plans:
            texts = self.study.texts
            cells = list(zip(human.cells["translation"], human.cells["segment"], strict=True))
            for reference in references:
                step = f"Scoring against {reference.translation.name}"
                reference.scores = {name: np.full(len(cells), np.nan) for name in self.metrics}
                for index in np.flatnonzero(reference.usable):
                    translation, segment = cells[index]
                    pair = texts[translation].get(segment, ""), texts[reference.translation.pk][segment]
                    for name, metric in self.metrics.items():
                        reference.scores[name][index] = metric.score(*pair)
                    done += 1
                    report(done / total, step)
                self.correlations += self._correlations(human, reference, references)
            if not _same_cells(references):
                self.pairs += self._pairs(human, references)

    def _references(self, human: HumanScores) -> list[_Reference]:
        texts, judged = self.study.texts, human.cells["translation"]
        references, related = [], set[int]()
        for translation in self.study.translations:
            covered = human.cells["segment"].isin(texts[translation.pk].keys()).to_numpy()
            if translation.kind != Kind.MACHINE and covered.any():
                itself = {each for each in judged.unique() if _is_copy(texts[each], texts[translation.pk])}
                itself.add(translation.pk)
                related |= itself
                references.append(_Reference(translation, covered & ~judged.isin(itself).to_numpy(), {}))
        # Outside judgements of systems let every reference be tried on the very same cells.
        neutral = ~judged.isin(related).to_numpy()
        if human.is_outside and neutral.any():
            for reference in references:
                reference.usable = reference.usable & neutral
        return [reference for reference in references if reference.usable.any()]

    def _describe(self, cells: pd.DataFrame) -> tuple[Clusters, str]:
        clusters = Clusters.choose(cells["document"].to_numpy(), cells["segment"].to_numpy())
        return clusters, "+".join(self.names[each] for each in sorted(cells["translation"].unique()))

    def _flag(self, cells: pd.DataFrame, *references: _Reference) -> str:
        return " ".join(
            f"{each.name} is a post-edit of {self.names[each.edited_from_id]}, which is scored against it."
            for each in (reference.translation for reference in references)
            if each.edited_from_id and (cells["translation"] == each.edited_from_id).any()
        )

    def _correlations(
        self, human: HumanScores, reference: _Reference, references: list[_Reference]
    ) -> Iterator[Row]:
        cells = human.cells[reference.usable]
        clusters, scored = self._describe(cells)
        caveats = [self._flag(cells, reference)]
        if others := [each.translation.name for each in references if not _same_cells([each, reference])]:
            caveats.append(f"Not on the same cells as {listed(others)}; compare them in pairs.")
        for metric in METRICS:
            if metric in self.metrics:
                estimates = correlate(
                    reference.scores[metric][reference.usable], cells["score"].to_numpy(), clusters
                )
            else:
                estimates = dict.fromkeys(STATISTICS, Estimate(None, None, None, 0, self.unavailable[metric]))
            for statistic, estimate in estimates.items():
                yield {
                    "judgement": human.name,
                    "metric": metric,
                    "references": reference.translation.name,
                    "combine": "single",
                    "statistic": statistic,
                    **asdict(estimate),
                    "note": " ".join(filter(None, [estimate.note, *caveats])),
                    "undefined": estimate.note,
                    "flag": caveats[0],
                    "same_cells": not others,
                    "scored": scored,
                    "resampled": clusters.unit,
                    "signature": self.metrics[metric].signature if metric in self.metrics else None,
                }

    def _pairs(self, human: HumanScores, references: list[_Reference]) -> Iterator[Row]:
        for first, second in combinations(references, 2):
            shared = first.usable & second.usable
            if not shared.any():
                continue
            cells = human.cells[shared]
            clusters, scored = self._describe(cells)
            for metric in self.metrics:
                one, other, difference = compare_kendall(
                    first.scores[metric][shared],
                    second.scores[metric][shared],
                    cells["score"].to_numpy(),
                    clusters,
                )
                yield {
                    "judgement": human.name,
                    "metric": metric,
                    "first": first.translation.name,
                    "second": second.translation.name,
                    "statistic": "kendall_b",
                    "first_value": one.value,
                    "second_value": other.value,
                    "difference": difference.value,
                    "low": difference.low,
                    "high": difference.high,
                    "n": difference.n,
                    "scored": scored,
                    "resampled": clusters.unit,
                    "note": " ".join(filter(None, [difference.note, self._flag(cells, first, second)])),
                }


def _same_cells(references: list[_Reference]) -> bool:
    return all(np.array_equal(each.usable, references[0].usable) for each in references)
