"""The reference report: how well the metrics agree with each judgement, under each reference."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from annotation.jobs.running import JobRun
from scoring.reports.questions import METRIC_LABELS
from scoring.reports.references.alone import SingleReferences, single_references
from scoring.reports.references.correlations import Correlation, correlate
from scoring.reports.references.counts import ReferenceCounts, reference_counts
from scoring.reports.references.human import HumanSide, judgements_of, own_ratings
from scoring.reports.references.library import Library
from scoring.reports.references.mixes import Mixes, try_mixes
from scoring.reports.references.peoples_ranking import PeoplesRanking, peoples_ranking
from scoring.reports.references.post_edits import PostEditGain, post_edit_gains
from scoring.reports.references.sensitivity import Sensitivity, sensitivity
from scoring.reports.references.system_scores import ScoreTable, SystemScores, SystemTexts
from scoring.reports.references.trial import Scoring, Trial
from scoring.reports.study import Study


@dataclass(frozen=True)
class TrialResults:
    singles: SingleReferences
    mixes: Mixes
    post_edits: list[PostEditGain]
    counts: ReferenceCounts
    # Whether the lead that the section would claim is gone without the raters' severity.
    are_mixes_skewed: bool
    are_counts_skewed: bool
    people: PeoplesRanking
    systems: SystemScores
    sensitivity: Sensitivity
    score_tables: list[ScoreTable]
    # For the project's own ratings: the other categories, and the standardised scores.
    other_categories: list[Correlation]


@dataclass(frozen=True)
class ReferenceResults:
    # None for a judgement that has no reference to score against.
    by_judgement: dict[HumanSide, TrialResults | None]
    signatures: dict[str, str]


def _other_categories(trial: Trial) -> list[Correlation]:
    study = trial.study
    overall = trial.human.side.name
    humans = [own_ratings(study, category) for category in study.categories if category != overall]
    humans.append(own_ratings(study, overall, standardised=True))
    correlations = []
    for human in humans:
        rescored = trial.rescored(human)
        for reference in rescored.references:
            for metric in METRIC_LABELS:
                correlations += correlate(rescored, Scoring(metric, (reference,)), ["kendall_b"])
    return correlations


def _are_mixes_skewed(trial: Trial, mixes: Mixes) -> bool:
    if not mixes.best or not mixes.best[0].gain.is_decided or trial.adjusted is None:
        return False
    repeated = try_mixes(trial.adjusted).best
    return not repeated or repeated[0].gain.verdict != mixes.best[0].gain.verdict


def _are_counts_skewed(trial: Trial, counts: ReferenceCounts) -> bool:
    if not counts.curves or not counts.curves[0].gain.is_decided or trial.adjusted is None:
        return False
    return reference_counts(trial.adjusted).curves[0].gain.verdict != counts.curves[0].gain.verdict


def _results_of(trial: Trial, report_progress: Callable[[float, str], None]) -> TrialResults:
    report_progress(0, "Each reference alone")
    singles = single_references(trial)
    report_progress(0.4, "Delivered against post-edited")
    post_edits = post_edit_gains(trial)
    report_progress(0.5, "Mixes of references")
    mixes = try_mixes(trial)
    report_progress(0.7, "Number of references")
    counts = reference_counts(trial)
    report_progress(0.85, "Ranking of the systems")
    system_texts = SystemTexts(trial)
    return TrialResults(
        singles=singles,
        mixes=mixes,
        post_edits=post_edits,
        counts=counts,
        are_mixes_skewed=_are_mixes_skewed(trial, mixes),
        are_counts_skewed=_are_counts_skewed(trial, counts),
        people=peoples_ranking(trial),
        systems=system_texts.system_scores(singles.order.references[0]),
        sensitivity=sensitivity(trial),
        score_tables=list(system_texts.score_tables()),
        other_categories=[] if trial.human.side.is_imported else _other_categories(trial),
    )


def analyse_references(run: JobRun, study: Study) -> ReferenceResults:
    humans = judgements_of(study)
    if not humans:
        return ReferenceResults({}, {})

    def report_progress(done: int, share: float, step: str) -> None:
        run.report((done + share) / len(humans), step)

    library = Library(run, study)
    by_judgement: dict[HumanSide, TrialResults | None] = {}
    for done, human in enumerate(humans):
        trial = Trial(library, human)
        if not trial.references:
            by_judgement[human.side] = None
            continue
        results = _results_of(trial, partial(report_progress, done))
        side = replace(
            human.side,
            is_skewed_by_raters=results.singles.adjusted is not None,
            has_unlinked_groups=results.people.has_unlinked_groups,
        )
        by_judgement[side] = results
    return ReferenceResults(by_judgement, library.signatures)
