"""The answer to one question about a metric."""

from dataclasses import dataclass, replace

from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.jobs.running import JobRun
from scoring.reports.questions import Question
from scoring.reports.references.correlations import (
    Correlation,
    ScoringPair,
    changes_without_severity,
    compare_scorings,
    correlate,
)
from scoring.reports.references.human import HumanScores, HumanSide, imported_judgements, own_ratings
from scoring.reports.references.library import Library, Reference
from scoring.reports.references.trial import Scoring, Trial
from scoring.reports.study import Study

MOST_OFFERED = 30


@dataclass(frozen=True)
class Answer:
    human: HumanSide
    correlation: Correlation
    # None if the question names nothing to compare with.
    pair: ScoringPair | None
    signatures: dict[str, str]


def _human_scores(study: Study, question: Question) -> HumanScores:
    imported = {human.side.name: human for human in imported_judgements(study)}
    if question.judgement in imported:
        if question.standardised or question.expertise:
            raise Refused("Only the project’s own ratings can be standardised, or narrowed to one expertise.")
        return imported[question.judgement]
    if question.judgement not in study.categories:
        choice = listed([*study.categories, *imported], MOST_OFFERED)
        raise Refused(f"There is no judgement {quoted(question.judgement)}. Choose from {choice}.")
    human = own_ratings(
        study, question.judgement, standardised=question.standardised, expertise=question.expertise
    )
    if not len(human.cells):
        raise Refused("No such ratings have been submitted yet.")
    return human


def _references(library: Library, names: list[str]) -> tuple[Reference, ...]:
    edited = [version.edited for version in library.post_edited]
    known = {
        name_key(reference.name): reference for reference in (*library.groups, *edited, *library.delivered)
    }
    for name in names:
        if name_key(name) not in known:
            choice = listed(
                [reference.name for reference in (*library.delivered, *library.groups)], MOST_OFFERED
            )
            raise Refused(
                f"{quoted(name)} is no reference for the judged texts. There are: {choice or 'none'}."
            )
    return tuple(dict.fromkeys(known[name_key(name)] for name in names))


def _scoring(library: Library, metric: str, references: list[str], combine: str) -> Scoring:
    if metric in library.unavailable:
        raise Refused(library.unavailable[metric])
    return Scoring(metric, _references(library, references), combine)


def answer(run: JobRun, study: Study, question: Question) -> Answer:
    human = _human_scores(study, question)
    library = Library(run, study)
    trial = Trial(library, human)
    first = _scoring(library, question.metric, question.references, question.combine)
    second = _scoring(
        library,
        question.other_metric or question.metric,
        question.other_references or question.references,
        question.combine,
    )
    if not trial.shared_cells(first, second).any():
        raise Refused(
            "No judged text is left to try these references on. All of them must have its segment, "
            "and none is scored against itself."
        )
    [correlation] = correlate(trial, first, [question.statistic])
    pair = None
    side = human.side
    if second != first:
        [pair] = compare_scorings(trial, [(first, second)], question.statistic)
        side = replace(side, is_skewed_by_raters=changes_without_severity(trial, [pair]))
    return Answer(side, correlation, pair, library.signatures)
