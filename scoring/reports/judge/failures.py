"""Where a judge parts from people: for which translations, on which kinds of text, and on which texts."""

from dataclasses import dataclass

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.reports.judge.workload import Cell
from scoring.reports.references.correlations import compare_gains
from scoring.reports.references.trial import Trial
from scoring.stats.comparison import Comparison
from scoring.stats.correlation import percentiles
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate

MOST_DISAGREEMENTS = 10
MOST_DOMAINS = 20


@dataclass(frozen=True)
class Disagreement:
    cell: Cell
    # From 0 for the worst text to 100 for the best.
    judge_percentile: float
    human_percentile: float


@dataclass(frozen=True)
class Failures:
    # By translation, the percentiles by which the judge puts it above texts that people score alike.
    leanings: dict[str, Comparison]
    # The agreement with people, by a label for some of the texts.
    by_group: dict[str, Estimate]
    disagreements: list[Disagreement]


def _leanings(trial: Trial, mask: Booleans, judge: Floats, human: Floats) -> dict[str, Comparison]:
    # Without the slope, a judge that is merely noisy would seem to favour the worst translation.
    slope = np.cov(judge, human, bias=True)[0, 1] / (human.var() or 1)
    residuals = (judge - 50) - slope * (human - 50)
    translations = trial.translation[mask]
    units = trial.unit[mask]
    means = {}
    for translation in np.unique(translations).tolist():
        is_own = translations == translation
        means[trial.study.names[translation]] = Clusters.by(units[is_own]).measure_mean(residuals[is_own])
    return dict(zip(means, compare_gains(list(means.values())), strict=True))


def _groups(trial: Trial, mask: Booleans) -> dict[str, Booleans]:
    study = trial.study
    lengths = np.array([len(study.sources.get(segment, "")) for segment in trial.segment.tolist()])
    middle = int(np.median(lengths[mask]))
    groups = {
        f"Sources of up to {middle} characters": lengths <= middle,
        "Longer sources": lengths > middle,
    }
    domains = np.array([study.domains[document] for document in trial.document.tolist()])
    for domain in [domain for domain in np.unique(domains[mask]).tolist() if domain][:MOST_DOMAINS]:
        groups[f"Domain: {domain}"] = domains == domain
    return {label: members & mask for label, members in groups.items() if (members & mask).any()}


def failures_of(trial: Trial, scores: Floats) -> Failures:
    """`scores` are the judge's, by cell, with NaN where it has none."""
    mask = np.isfinite(scores)
    judge = percentiles(scores[mask])
    human = percentiles(trial.judged(mask).human)
    cells = list(map(Cell, trial.translation[mask].tolist(), trial.segment[mask].tolist()))
    gaps = np.abs(judge - human)
    widest = np.argsort(-gaps, kind="stable")[:MOST_DISAGREEMENTS]
    return Failures(
        leanings=_leanings(trial, mask, judge, human),
        by_group={
            label: trial.judged(members).estimate(trial.headline, scores[members])
            for label, members in _groups(trial, mask).items()
        },
        disagreements=[Disagreement(cells[row], judge[row], human[row]) for row in widest if gaps[row]],
    )
