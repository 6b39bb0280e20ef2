"""Each reference alone, and the metrics against each other."""

from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np

from scoring.reports.questions import METRIC_LABELS, STATISTICS
from scoring.reports.references.correlations import Correlation, ScoringPair, compare_scorings, correlate
from scoring.reports.references.library import Reference, rows_of
from scoring.reports.references.trial import Scoring, Trial
from scoring.stats.comparison import Verdict
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.standings import Standings
from scoring.stats.uncertainty import Estimate


@dataclass(frozen=True)
class ReferenceOrder:
    # Best first. Those that have no correlation are not in the standings. They come last, with those
    # that cover too few documents.
    references: list[Reference]
    standings: Standings
    # Every two references, under every metric.
    pairs: list[ScoringPair]


@dataclass(frozen=True)
class SingleReferences:
    # The one that orders the references.
    metric: str
    raw: ReferenceOrder
    # Without the raters' severity. None unless that changes a verdict.
    adjusted: ReferenceOrder | None
    # Only then can the references' own correlations be set side by side.
    on_same_texts: bool
    # By reference, metric and statistic.
    correlations: dict[tuple[Reference, str, str], Correlation]
    # Under the first reference.
    metric_pairs: list[ScoringPair]

    @property
    def order(self) -> ReferenceOrder:
        """The one that conclusions go by."""
        return self.adjusted or self.raw

    def estimate(self, reference: Reference, metric: str, statistic: str) -> Estimate:
        return self.correlations[reference, metric, statistic].estimate


def in_order(standings: Standings) -> Standings:
    """By each one's mean lead in its pairs, since its own correlation may be from easier texts.

    One that loses a pair is never first while another loses none. Ties stay in the order given.
    """

    def place(name: str) -> tuple[bool, float]:
        comparisons = [standings.between(name, rival) for rival in standings.names if rival != name]
        tested = [comparison for comparison in comparisons if comparison.p is not None]
        leads = [pair.difference for pair in tested or comparisons if pair.difference is not None]
        return not tested, -round(fmean(leads or [0]), 9)

    names = sorted(standings.names, key=place)
    unbeaten = [name for name in names if not standings.rivals(name, Verdict.WORSE)]
    if unbeaten and not place(unbeaten[0])[0]:
        names.remove(unbeaten[0])
        names.insert(0, unbeaten[0])
    return standings.among(names)


def _reference_order(trial: Trial) -> ReferenceOrder:
    rivals = [
        (Scoring(metric, (first,)), Scoring(metric, (second,)))
        for first, second in combinations(trial.references, 2)
        for metric in trial.metrics
    ]
    pairs = compare_scorings(trial, rivals, trial.headline)
    comparisons = {
        (pair.first.reference_names, pair.second.reference_names): pair.comparison
        for pair in pairs
        if pair.first.metric == trial.lead_metric
    }
    defined = {}
    for reference in trial.fullest_first:
        scoring = Scoring(trial.lead_metric, (reference,))
        if trial.sampled(scoring, trial.headline, trial.usable([reference])).estimate.value is not None:
            defined[reference.name] = reference
    standings = in_order(Standings(list(defined), comparisons))
    references = [defined[name] for name in standings.names]
    references += [reference for reference in trial.fullest_first if reference.name not in defined]

    documents = {reference: trial.documents_in(trial.usable([reference])) for reference in references}
    enough = min(FEWEST_DOCUMENTS, max(documents.values()))
    references.sort(key=lambda reference: documents[reference] < enough)
    names = [reference.name for reference in references if reference.name in defined]
    return ReferenceOrder(references, standings.among(names), pairs)


def adjusted_order(trial: Trial) -> ReferenceOrder | None:
    """The references without the raters' severity, if that changes a verdict under the lead metric."""
    if len(trial.references) < 2 or trial.adjusted is None:
        return None
    adjusted = _reference_order(trial.adjusted)
    is_changed = any(
        before.comparison.verdict != after.comparison.verdict
        for before, after in zip(_reference_order(trial).pairs, adjusted.pairs, strict=True)
        if before.first.metric == trial.lead_metric
    )
    return adjusted if is_changed else None


def single_references(trial: Trial) -> SingleReferences:
    """The trial must have a reference."""
    for scores in trial.metrics.values():
        scores.prepare_singles(rows_of(trial.references))
    correlations = {
        (reference, metric, correlation.statistic): correlation
        for reference in trial.references
        for metric in METRIC_LABELS
        for correlation in correlate(trial, Scoring(metric, (reference,)), list(STATISTICS))
    }
    raw = _reference_order(trial)
    leader = raw.references[0]
    metrics = [Scoring(metric, (leader,)) for metric in trial.metrics]
    leader_cells = trial.usable([leader])
    return SingleReferences(
        metric=trial.lead_metric,
        raw=raw,
        adjusted=adjusted_order(trial),
        on_same_texts=all(np.array_equal(trial.usable([other]), leader_cells) for other in raw.references),
        correlations=correlations,
        metric_pairs=compare_scorings(trial, list(combinations(metrics, 2)), trial.headline),
    )
