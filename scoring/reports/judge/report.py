"""The judge held to account: against one rater, with and without references, and where it fails."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from annotation.jobs.running import JobRun
from annotation.projects.models import Kind
from scoring.arrays import Floats
from scoring.judge.answers import Assessment, Outcome
from scoring.judge.setups import JudgeSetup
from scoring.models import Judge
from scoring.reports.judge.failures import Failures, failures_of
from scoring.reports.judge.workload import Cell, assessments, stored_replies
from scoring.reports.references.correlations import (
    ScoringPair,
    changes_without_severity,
    compare_gains,
    compare_scorings,
)
from scoring.reports.references.human import HumanSide, judgements_of
from scoring.reports.references.library import Library
from scoring.reports.references.single_scores import single_scores
from scoring.reports.references.trial import GivenScores, Scoring, Trial
from scoring.reports.study import Study
from scoring.stats.comparison import Comparison
from scoring.stats.meta_evaluation import JudgedTexts
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate, Measured


@dataclass(frozen=True, eq=False)
class JudgeAnswers:
    judge: Judge
    setup: JudgeSetup
    by_cell: dict[Cell, Assessment]

    @property
    def outcomes(self) -> Counter[Outcome]:
        return Counter(assessment.outcome for assessment in self.by_cell.values())

    @property
    def signature(self) -> str:
        return self.setup.signature(has_reference=self.judge.reference is not None)


@dataclass(frozen=True)
class AgainstOneRater:
    """Each side's τ with the mean of a text's other raters, on the same texts."""

    judge: Estimate
    rater: Estimate
    comparison: Comparison


@dataclass(frozen=True)
class JudgeResult:
    answers: JudgeAnswers
    # With the people's mean, on all texts that both have scored.
    agreement: Estimate
    # None without enough texts that several people have scored.
    against_one_rater: AgainstOneRater | None


@dataclass(frozen=True)
class AgainstPeople:
    results: list[JudgeResult]
    # The latest judge's variant with most scores, which the sentences speak of.
    lead: JudgeResult
    # The variants of each judge in pairs. An ORT comes first, and no reference last.
    reference_pairs: list[ScoringPair]
    failures: Failures


@dataclass(frozen=True)
class JudgeReport:
    study: Study
    answers: list[JudgeAnswers]
    by_judgement: dict[HumanSide, AgainstPeople]
    ort_names: list[str]


def _scores(trial: Trial, answers: JudgeAnswers) -> Floats:
    cells = map(Cell, trial.translation.tolist(), trial.segment.tolist())
    return np.array(
        [answers.by_cell[cell].score if cell in answers.by_cell else None for cell in cells], float
    )


def _beside_one_rater(trial: Trial, scores: Floats) -> tuple[Estimate, Estimate, Measured] | None:
    """The judge's τ, a rater's, and their difference. Each rating is held out in turn."""
    single = single_scores(trial.human, np.isfinite(scores))
    if single is None or not single.has_enough_repeats:
        return None
    repeated = single.is_repeated
    cells = single.texts[repeated]
    clusters = Clusters.by(single.documents[repeated])
    others = JudgedTexts(
        trial.segment[cells], trial.translation[cells], single.means_of_the_others(), clusters
    )
    judge = others.sampled("kendall_b", scores[cells])
    rater = others.sampled("kendall_b", single.without_severity[repeated].round(10))
    return judge.estimate, rater.estimate, others.difference(judge, rater)


def _results(trial: Trial, scored: dict[JudgeAnswers, Floats]) -> list[JudgeResult]:
    sides = {answers: _beside_one_rater(trial, scores) for answers, scores in scored.items()}
    comparisons = iter(compare_gains([difference for _, _, difference in filter(None, sides.values())]))
    results = []
    for answers, scores in scored.items():
        mask = np.isfinite(scores)
        agreement = trial.judged(mask).estimate(trial.headline, scores[mask])
        against_one_rater = None
        if both := sides[answers]:
            judge, rater, _ = both
            against_one_rater = AgainstOneRater(judge, rater, next(comparisons))
        results.append(JudgeResult(answers, agreement, against_one_rater))
    return results


def _reference_order(answers: JudgeAnswers) -> tuple[bool, bool]:
    reference = answers.judge.reference
    return reference is None, reference is None or reference.kind != Kind.ORT


def _reference_pairs(trial: Trial, scored: dict[JudgeAnswers, Floats]) -> list[ScoringPair]:
    scorings = []
    for answers in sorted(scored, key=_reference_order):
        judge = answers.judge
        references = tuple(
            reference for reference in trial.library.delivered if judge.reference_id in reference.origins
        )
        # A reference may have been declared machine output since.
        if references or judge.reference is None:
            scorings.append(Scoring(judge.label, references, given_label=judge.label))
            trial.given[scorings[-1]] = GivenScores(scored[answers], answers.signature)
    pairs = [(first, second) for first, second in combinations(scorings, 2) if first.metric == second.metric]
    return compare_scorings(trial, pairs, trial.headline)


def _against_people(trial: Trial, all_answers: list[JudgeAnswers]) -> AgainstPeople | None:
    scored = {answers: _scores(trial, answers) for answers in all_answers}
    scored = {answers: scores for answers, scores in scored.items() if np.isfinite(scores).any()}
    if not scored:
        return None
    results = _results(trial, scored)
    lead = max(results, key=lambda result: (result.answers.judge.number, result.agreement.n))
    failures = failures_of(trial.adjusted or trial, scored[lead.answers])
    return AgainstPeople(results, lead, _reference_pairs(trial, scored), failures)


def review_judges(run: JobRun, study: Study) -> JudgeReport:
    library = Library(run, study)
    replies = stored_replies(study.project)
    all_answers = []
    for judge in study.project.judges.select_related("reference"):
        by_cell = dict(assessments(library, judge, replies))
        if by_cell:
            all_answers.append(JudgeAnswers(judge, JudgeSetup(**judge.setup), by_cell))
    by_judgement = {}
    for human in judgements_of(study):
        trial = Trial(library, human)
        results = _against_people(trial, all_answers)
        if results:
            is_skewed = changes_without_severity(trial, results.reference_pairs)
            by_judgement[replace(human.side, is_skewed_by_raters=is_skewed)] = results
    ort_names = [translation.name for translation in study.translations if translation.kind == Kind.ORT]
    return JudgeReport(study, all_answers, by_judgement, ort_names)
