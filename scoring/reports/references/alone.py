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
from scoring.stats.standings import Standings
from scoring.stats.uncertainty import Estimate


@dataclass(frozen=True)
class SingleReferences:
    # The one that orders the references.
    metric: str
    # Best first. Those that have no correlation come last, and are not in the standings.
    references: list[Reference]
    standings: Standings
    # Only then can the references' own correlations be set side by side.
    on_same_texts: bool
    # By reference, metric and statistic.
    correlations: dict[tuple[Reference, str, str], Correlation]
    # Every two references, under every metric.
    reference_pairs: list[ScoringPair]
    # Under the first reference.
    metric_pairs: list[ScoringPair]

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
    rivals = [
        (Scoring(metric, (first,)), Scoring(metric, (second,)))
        for first, second in combinations(trial.references, 2)
        for metric in trial.metrics
    ]
    reference_pairs = compare_scorings(trial, rivals, trial.headline)

    comparisons = {
        (pair.first.reference_names, pair.second.reference_names): pair.comparison
        for pair in reference_pairs
        if pair.first.metric == trial.lead_metric
    }
    defined = {
        reference.name: reference
        for reference in trial.fullest_first
        if correlations[reference, trial.lead_metric, trial.headline].estimate.value is not None
    }
    standings = in_order(Standings(list(defined), comparisons))
    references = [defined[name] for name in standings.names]
    references += [reference for reference in trial.fullest_first if reference.name not in defined]

    leader = references[0]
    metrics = [Scoring(metric, (leader,)) for metric in trial.metrics]
    leader_cells = trial.usable([leader])
    return SingleReferences(
        metric=trial.lead_metric,
        references=references,
        standings=standings,
        on_same_texts=all(np.array_equal(trial.usable([other]), leader_cells) for other in references),
        correlations=correlations,
        reference_pairs=reference_pairs,
        metric_pairs=compare_scorings(trial, list(combinations(metrics, 2)), trial.headline),
    )
