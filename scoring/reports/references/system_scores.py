"""The scores of whole systems and documents. They are corpus scores, on the same segments for all."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from scoring.arrays import Booleans, Integers
from scoring.metrics.base import Statistics
from scoring.reports.references.coverage import mostly_shared
from scoring.reports.references.library import Reference
from scoring.reports.references.trial import Trial
from scoring.stats.comparison import compare
from scoring.stats.resampling import Clusters
from scoring.stats.standings import Standings
from scoring.stats.uncertainty import Estimate


@dataclass(frozen=True)
class MetricRanking:
    metric: str
    # By system, as the metric is usually written: lower is better for TER.
    scores: dict[str, Estimate]
    # In its differences, higher is always better.
    standings: Standings


@dataclass(frozen=True)
class SystemScores:
    reference: Reference
    segments: int
    documents: int
    rankings: list[MetricRanking]
    # The systems that share too few segments with the others to be scored beside them.
    left_out: list[str]


@dataclass(frozen=True)
class ScoreTable:
    """The metrics' scores against one reference at one level. The lists have an entry per score."""

    reference: str
    # corpus, document or segment
    level: str
    translations: list[int]
    # The first segment of each, and how many it has.
    segments: list[int]
    sizes: list[int]
    by_metric: dict[str, list[float]]


class SystemTexts:
    """The judged translations in every segment of the judged documents, whether it was judged or not."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        study = trial.study
        self.translations = np.array(
            sorted(np.unique(trial.translation[trial.allowed]).tolist(), key=study.names.__getitem__)
        )
        self.document = study.segments["document"].to_numpy(np.int64)
        texts = np.array([trial.library.numbered(study.texts[system]) for system in self.translations])
        # By translation and segment, the text's number or -1.
        self.texts = np.where(np.isin(self.document, trial.document), texts, -1)
        self.is_judged = np.zeros(self.texts.shape, bool)
        for place, translation in enumerate(self.translations):
            self.is_judged[place, trial.segment[trial.translation == translation]] = True
        self._score_unjudged()

    def _score_unjudged(self) -> None:
        """Against all references in one go, which is far quicker than one at a time."""
        library = self.trial.library
        hypotheses = []
        references = []
        for reference in self.trial.references:
            systems, segments = np.nonzero(self._scorable(reference) & ~self.is_judged)
            hypotheses.append(self.texts[systems, segments])
            references.append(library.rows[reference.rows[0], segments])
        all_hypotheses = np.concatenate(hypotheses)
        order = np.argsort(all_hypotheses, kind="stable")
        for store in library.stores.values():
            store.get(all_hypotheses[order], np.concatenate(references)[order, None])

    def _scorable(self, reference: Reference) -> Booleans:
        """By translation and segment."""
        library = self.trial.library
        [origin] = reference.origins
        is_unrelated = ~np.isin(self.translations, list(library.related[origin]))
        return np.asarray((self.texts >= 0) & (library.rows[reference.rows[0]] >= 0) & is_unrelated[:, None])

    @staticmethod
    def _shared(scorable: Booleans) -> Booleans:
        """Narrowed to most of the translations, and the segments that all of those have."""
        is_kept = mostly_shared(scorable)
        return np.asarray(is_kept[:, None] & scorable[is_kept].all(axis=0))

    def _statistics(
        self, metric: str, reference: Reference, systems: Integers, segments: Integers
    ) -> Statistics:
        library = self.trial.library
        references = library.rows[reference.rows[0], segments]
        return library.stores[metric].get(self.texts[systems, segments], references[:, None]).astype(np.int64)

    def _ranking(self, metric_name: str, reference: Reference, shared: Booleans) -> MetricRanking:
        study = self.trial.study
        metric = self.trial.metrics[metric_name].metric
        segments = np.flatnonzero(shared.any(axis=0))
        systems = np.flatnonzero(shared.any(axis=1))
        clusters = Clusters.by(study.units[segments])
        statistics = self._statistics(metric_name, reference, *np.nonzero(shared))
        # The corpus score, then the same without each document.
        samples = {}
        for system, own in zip(systems, np.split(statistics, len(systems)), strict=True):
            totals = clusters.weights @ clusters.sums(own.T.astype(float))
            samples[study.names[self.translations[system]]] = metric.from_statistics(
                totals, is_sentence=False
            )

        scores = {
            name: clusters.measure(own, len(segments)).estimate(lowest=0) for name, own in samples.items()
        }
        sign = 1 if metric.higher_is_better else -1
        names = sorted(samples, key=lambda name: -sign * round(samples[name][0], 9))
        pairs = list(combinations(names, 2))
        leads = [
            clusters.measure(sign * (samples[first] - samples[second]), len(segments))
            for first, second in pairs
        ]
        return MetricRanking(
            metric_name, scores, Standings(names, dict(zip(pairs, compare(leads), strict=True)))
        )

    def system_scores(self, reference: Reference) -> SystemScores:
        scorable = self._scorable(reference)
        shared = self._shared(scorable & self.trial.study.is_in_corpus)
        left_out = self.translations[scorable.any(axis=1) & ~shared.any(axis=1)]
        return SystemScores(
            reference=reference,
            segments=int(shared.any(axis=0).sum()),
            documents=len(np.unique(self.trial.study.units[shared.any(axis=0)])),
            rankings=[self._ranking(metric, reference, shared) for metric in self.trial.metrics],
            left_out=[self.trial.study.names[system] for system in left_out],
        )

    def _table(self, reference: Reference, level: str, chosen: Booleans, parts: Integers) -> ScoreTable:
        """`parts` is equal for the segments that are scored as one."""
        systems, segments = np.nonzero(chosen)
        _, firsts, groups, sizes = np.unique(
            systems * (parts.max() + 1) + parts[segments],
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        by_metric = {}
        for name, store in self.trial.library.stores.items():
            statistics = self._statistics(name, reference, systems, segments)
            if level == "segment":
                by_metric[name] = store.metric.from_statistics(statistics, is_sentence=True).tolist()
            else:
                by_metric[name] = store.metric.sum_scores(statistics, groups, len(sizes)).tolist()
        translations = self.translations[systems[firsts]].tolist()
        return ScoreTable(
            reference.name, level, translations, segments[firsts].tolist(), sizes.tolist(), by_metric
        )

    def _shared_by_document(self, scorable: Booleans) -> Booleans:
        shared = np.zeros_like(scorable)
        for document in np.unique(self.trial.document):
            segments = slice(*np.searchsorted(self.document, [document, document + 1]))
            shared[:, segments] = self._shared(scorable[:, segments])
        return shared

    def score_tables(self) -> Iterator[ScoreTable]:
        """Against each delivered reference. Single segments are listed only if they were judged."""
        for reference in self.trial.references:
            scorable = self._scorable(reference)
            in_corpus = scorable & self.trial.study.is_in_corpus
            yield self._table(reference, "corpus", self._shared(in_corpus), np.zeros_like(self.document))
            yield self._table(reference, "document", self._shared_by_document(in_corpus), self.document)
            yield self._table(reference, "segment", scorable & self.is_judged, np.arange(len(self.document)))
