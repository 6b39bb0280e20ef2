"""Telling, before anything is paid for, which translations a design cannot compare."""

from collections import defaultdict
from collections.abc import Iterator

from annotation.common.phrasing import listed
from annotation.rating.campaigns.coverage import Coverage
from annotation.rating.campaigns.new_assignments import PlannedWork
from scoring.design.links import PassageWork, comparable_groups

MOST_GROUPS_NAMED = 3


def _work_by_passage(coverage: Coverage, planned: PlannedWork) -> Iterator[PassageWork]:
    """Of the work that is out and the work to be. Passages that overlap are taken piece by piece."""
    by_document = defaultdict(list)
    for rater, assignments in planned.items():
        for assignment in assignments:
            by_document[assignment.document].append((rater, assignment.passage, assignment.new_translations))
    for part in coverage.passages:
        given = [(work.rater, work.passage, work.translations) for work in coverage.filling(part.document)]
        by_rater = defaultdict[int, set[int]](set)
        for rater, passage, translations in (*given, *by_document[part.document]):
            if part.passage.start in passage:
                own = coverage.eligibility.written[rater]
                by_rater[rater].update(key for key in translations if key in part.places and key not in own)
        yield by_rater


def in_words(coverage: Coverage, groups: list[list[int]]) -> list[str]:
    if len(groups) < 2:
        return []
    names = dict(coverage.survey.project.translations.values_list("pk", "name"))
    largest, *others = (listed((names[key] for key in group), most=4) for group in groups)
    apart = "; ".join(others[:MOST_GROUPS_NAMED]) + ("; and more" if others[MOST_GROUPS_NAMED:] else "")
    return [
        f"This design cannot compare {largest} with {apart}. No passage has both, or their raters' severity "
        "cannot be told from quality. Show more on a screen, choose other passages, or add a rater."
    ]


def incomparable(coverage: Coverage, planned: PlannedWork) -> list[str]:
    """A warning, or none. Nothing is said of a design that has no work at all."""
    if not planned and next(coverage.all_filling(), None) is None:
        return []
    groups = comparable_groups(sorted(coverage.design.translations), _work_by_passage(coverage, planned))
    return in_words(coverage, groups)
