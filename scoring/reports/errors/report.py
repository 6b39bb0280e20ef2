"""The error report: what is wrong with each translation, by a reference and by what raters fixed."""

from dataclasses import dataclass

from annotation.jobs.running import JobRun
from annotation.projects.rubric import Rubric
from scoring.reports.errors import cases
from scoring.reports.errors.cases import Case
from scoring.reports.errors.counting import CountedErrors, count_errors
from scoring.reports.errors.profiles import ErrorProfiles, error_profiles
from scoring.reports.errors.rubric_links import RubricLinks, rubric_links
from scoring.reports.study import Study

POST_EDIT = "post-edit"


@dataclass(frozen=True)
class ErrorsAgainst:
    """The errors by one standard: some references, or raters' post-edits."""

    # Empty for post-edits.
    references: list[str]
    # Translations that are left out, since they are the same as a reference.
    copies: list[str]
    # For post-edits: whether raters left every text just as it was.
    is_untouched: bool
    counted: CountedErrors
    # None if no text could be analysed.
    profiles: ErrorProfiles | None
    links: RubricLinks | None

    @property
    def name(self) -> str:
        return "+".join(self.references) or POST_EDIT


@dataclass(frozen=True)
class SegmentPlace:
    id: int
    document: str
    position: int
    last_position: int


@dataclass(frozen=True)
class ErrorResults:
    # Each is None if there is nothing to compare in that way.
    against_references: ErrorsAgainst | None
    against_post_edits: ErrorsAgainst | None
    rubric: Rubric
    # Empty unless just one rater has scored segments.
    only_rater: str
    segments_in_project: int
    # What the cases' numbers of translations and segments stand for.
    names: dict[int, str]
    places: dict[int, SegmentPlace]
    colours: dict[str, int]


def _errors_against(study: Study, references: list[int], own_cases: list[Case]) -> ErrorsAgainst | None:
    if not own_cases:
        return None
    names = [study.names[reference] for reference in references]
    copies = [study.names[copy] for copy in cases.copies_of(study, references)]
    is_untouched = not references and all(case.references == (case.text,) for case in own_cases)
    counted = count_errors(study, own_cases)
    if not counted.cases:
        return ErrorsAgainst(names, copies, is_untouched, counted, None, None)
    return ErrorsAgainst(
        names, copies, is_untouched, counted, error_profiles(study, counted), rubric_links(study, counted)
    )


def analyse_errors(run: JobRun, study: Study) -> ErrorResults:
    run.report(0.1, "Against a reference")
    references = cases.choose_references(study)
    against_references = _errors_against(study, references, cases.against_references(study, references))
    run.report(0.5, "What raters fixed")
    against_post_edits = _errors_against(study, [], cases.against_post_edits(study))
    raters = set(study.ratings.of["rater"])
    return ErrorResults(
        against_references=against_references,
        against_post_edits=against_post_edits,
        rubric=study.project.rubric,
        only_rater=raters.pop() if len(raters) == 1 else "",
        segments_in_project=int(study.is_in_corpus.sum()),
        names=study.names,
        places={
            segment: SegmentPlace(study.keys[segment], *study.place(segment), study.positions(segment)[-1])
            for segment in study.sources
        },
        colours=study.colours,
    )
