"""Whether raters' scores in exercises were as expected."""

from collections import defaultdict
from collections.abc import Mapping

from annotation.projects.models import Project
from annotation.rating.models import Assignment, AssignmentStatus, Column, Expectation


def is_met(expectation: Expectation, scores: Mapping[str, float]) -> bool:
    return all(
        category in scores and low <= scores[category] <= high
        for category, (low, high) in expectation.ranges.items()
    )


def expectations_met(project: Project) -> dict[tuple[int, str], list[bool]]:
    """By member and purpose, whether each expectation in their submitted exercises was met."""
    expectations = Expectation.objects.filter(exercise__document__project=project).select_related("exercise")
    expected = {
        (row.exercise_id, row.position, row.translation_id): row for row in expectations if row.ranges
    }
    submitted = Assignment.objects.of(project).filter(
        exercise__isnull=False, document__is_retired=False, status=AssignmentStatus.SUBMITTED
    )
    ratings = Column.objects.filter(assignment__in=submitted).countable().ratings()
    rows = ratings.values_list(
        "column__assignment__member",
        "column__assignment__exercise",
        "position",
        "column__translation",
        "scores",
    )
    met = defaultdict(list)
    for member, exercise, position, translation, scores in rows:
        if expectation := expected.get((exercise, position, translation)):
            met[member, expectation.exercise.purpose].append(is_met(expectation, scores))
    return met
