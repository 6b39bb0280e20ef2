"""TerrorCat, neural metrics, imported scores and a learned combination, beside the four that are counted."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from annotation.jobs.running import JobRun
from scoring.errors import terrorcat
from scoring.metrics.scorers import Failed, Scorer, scorers
from scoring.reports.more_metrics.combination import LearnedCombination, learn_combination, why_not_learnable
from scoring.reports.more_metrics.outside_scores import imported_scores, stored_scores, triples_of
from scoring.reports.more_metrics.terrorcat import TerrorCatData, TrainingSets
from scoring.reports.preferences import preferences_of
from scoring.reports.questions import METRIC_LABELS, STATISTICS
from scoring.reports.references.alone import adjusted_order
from scoring.reports.references.correlations import (
    Correlation,
    ScoringPair,
    changes_without_severity,
    compare_scorings,
    correlate,
)
from scoring.reports.references.human import HumanSide, judgements_of
from scoring.reports.references.library import Library, Reference
from scoring.reports.references.peoples_ranking import peoples_ranking
from scoring.reports.references.trial import GivenScores, Scoring, Trial
from scoring.reports.study import Study

BASELINE = "chrf"
WITHIN_SEGMENTS = "wmt12_tau"
# TerrorCat analyses every text and is trained anew under each reference. So it gets the first few
# references, and further ones only while it stays under this many analyses.
TERRORCAT_REFERENCES = 4
MOST_ANALYSES = 20_000


@dataclass(frozen=True)
class LearnedWeights:
    """TerrorCat as trained on all the data."""

    reference: Reference
    # One for each variant.
    models: list[terrorcat.TerrorCatModel]
    # What was held out for the correlations, and where the words' lemmas are from.
    held_out: str
    tagging: str


@dataclass(frozen=True)
class FurtherMetrics:
    # Of the further metrics, by every statistic.
    correlations: list[Correlation]
    # Of the four counted metrics under the same references, by the statistics that are shown.
    counted: list[Correlation]
    shown_statistics: list[str]
    # Each further metric first, and the baseline second.
    baseline_pairs: list[ScoringPair]
    reference_pairs: list[ScoringPair]
    weights: LearnedWeights | None
    # What could not be computed, and why.
    lacks: list[str]
    combination: LearnedCombination | None = None


def _give(trial: Trial, scoring: Scoring, scores: GivenScores) -> None:
    if (trial.usable(scoring.references) & np.isfinite(scores.scores)).any():
        trial.given[scoring] = scores


def _add_terrorcat(trial: Trial, training: TrainingSets, lacks: list[str]) -> LearnedWeights | None:
    """The weights are those under the fullest reference that it can be trained with."""
    weights = None
    reasons = {}
    most = max(TERRORCAT_REFERENCES, MOST_ANALYSES // len(trial.segment))
    for reference in trial.fullest_first[:most]:
        try:
            data = TerrorCatData(trial, reference)
            sets = training.sets_for(trial, data)
            scores = {variant: data.held_out_scores(sets, variant) for variant in terrorcat.VARIANTS}
        except terrorcat.CannotTrain as reason:
            reasons[reference.name] = str(reason)
            continue
        for variant, label in terrorcat.VARIANTS.items():
            scoring = Scoring(variant, (reference,), given_label=label)
            _give(trial, scoring, GivenScores(scores[variant], data.signature))
        if weights is None:
            models = [terrorcat.train(sets, variant) for variant in terrorcat.VARIANTS]
            weights = LearnedWeights(reference, models, data.held_out, data.tagging)
    if weights is None and reasons:
        lacks.append(f"TerrorCat is not here. {next(iter(reasons.values()))}")
    else:
        lacks += [f"TerrorCat is not here under {name}. {reason}" for name, reason in reasons.items()]
    if len(trial.references) > most:
        lacks.append(
            f"TerrorCat is tried under {most} of the {len(trial.references)} "
            "references: "
            "the fullest, and then by name."
        )
    return weights


def _add_scorer(run: JobRun, scorer: Scorer, trials: list[Trial]) -> str:
    """Returns why it could not score, or nothing."""
    project = run.job.project
    if scorer.lack():
        return scorer.lack()
    if scorer.name not in preferences_of(project).metrics:
        return "It can be switched on under Methods."
    run.report(run.job.progress, f"Scoring with {scorer.label}")
    wanted = {
        (trial, reference): triples_of(trial, reference) for trial in trials for reference in trial.references
    }
    try:
        known = stored_scores(project, scorer, [triple for triples in wanted.values() for triple in triples])
    except Failed as failure:
        return str(failure)
    for (trial, reference), triples in wanted.items():
        scores = np.full(len(trial.segment), np.nan)
        scores[trial.usable([reference])] = [known[triple] for triple in triples]
        scoring = Scoring(scorer.name, (reference,), given_label=scorer.label)
        _give(trial, scoring, GivenScores(scores, scorer.signature()))
    return ""


def _add_imported(trial: Trial) -> None:
    taken = {*METRIC_LABELS, *terrorcat.VARIANTS, *(scoring.metric for scoring in trial.given)}
    for imported in imported_scores(trial):
        name = f"{imported.metric} (imported)" if imported.metric.lower() in taken else imported.metric
        _give(
            trial,
            Scoring(name, imported.references, given_label=name),
            GivenScores(imported.scores, imported.signature),
        )


def _compared(trial: Trial, weights: LearnedWeights | None, lacks: list[str]) -> FurtherMetrics:
    scorings = sorted(trial.given, key=lambda scoring: scoring.reference_names)
    shown_statistics = list(dict.fromkeys([trial.headline, WITHIN_SEGMENTS]))
    correlations = []
    for scoring in scorings:
        correlations += correlate(trial, scoring, list(STATISTICS))
    counted = []
    for references in dict.fromkeys(scoring.references for scoring in scorings if scoring.references):
        for metric in METRIC_LABELS:
            counted += correlate(trial, Scoring(metric, references), shown_statistics)

    # A metric that needs no reference meets the baseline under the fullest one.
    fullest = tuple(trial.fullest_first[:1])
    with_baseline = [
        (scoring, Scoring(BASELINE, scoring.references or fullest))
        for scoring in scorings
        if scoring.references or fullest
    ]
    singles = [scoring for scoring in scorings if len(scoring.references) == 1]
    by_reference = [
        (first, second) for first, second in combinations(singles, 2) if first.metric == second.metric
    ]
    # One sentence speaks of both kinds of pair, so they are adjusted together.
    pairs = compare_scorings(trial, [*with_baseline, *by_reference], trial.headline)
    return FurtherMetrics(
        correlations=correlations,
        counted=counted,
        shown_statistics=shown_statistics,
        baseline_pairs=pairs[: len(with_baseline)],
        reference_pairs=pairs[len(with_baseline) :],
        weights=weights,
        lacks=lacks,
    )


def _with_combination(trial: Trial, results: FurtherMetrics, working: list[Scorer]) -> FurtherMetrics:
    lack = why_not_learnable(trial)
    if not lack:
        try:
            return replace(results, combination=learn_combination(trial, working))
        except Failed as failure:
            lack = f"The learned combination is not here. {failure}"
    return replace(results, lacks=[*results.lacks, lack])


def _side_with_caveats(trial: Trial, results: FurtherMetrics) -> HumanSide:
    pairs = [*results.baseline_pairs, *results.reference_pairs]
    if not pairs and not results.combination:
        return trial.human.side
    families = [pairs, results.combination.pairs] if results.combination else [pairs]
    is_skewed = any(changes_without_severity(trial, family) for family in families)
    return replace(
        trial.human.side,
        is_skewed_by_raters=is_skewed or adjusted_order(trial) is not None,
        has_unlinked_groups=peoples_ranking(trial).has_unlinked_groups,
    )


def analyse_metrics(run: JobRun, study: Study) -> dict[HumanSide, FurtherMetrics]:
    humans = judgements_of(study)
    if not humans:
        return {}
    library = Library(run, study)
    training = TrainingSets(run, study)
    trials = [Trial(library, human) for human in humans]
    lacks: dict[Trial, list[str]] = {trial: [] for trial in trials}
    run.report(0.1, "Training TerrorCat")
    weights = {trial: _add_terrorcat(trial, training, lacks[trial]) for trial in trials}
    reasons = {scorer.label: _add_scorer(run, scorer, trials) for scorer in scorers().values()}
    scorer_lacks = [f"{label} is not here. {reason}" for label, reason in reasons.items() if reason]
    working = [scorer for scorer in scorers().values() if not reasons[scorer.label]]
    run.report(0.8, "Correlating")
    results = {}
    for trial in trials:
        _add_imported(trial)
        compared = _compared(trial, weights[trial], lacks[trial] + scorer_lacks)
        compared = _with_combination(trial, compared, working)
        results[_side_with_caveats(trial, compared)] = compared
    return results
