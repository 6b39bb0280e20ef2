"""Whether raters' scores and marks in exercises were as expected."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db.models import QuerySet

from annotation.rating.models import Assignment, AssignmentStatus, Column, Expectation
from annotation.rating.protocols.spans import is_found, read_spans


def _has_expected_spans(expectation: Expectation, spans: str | None) -> bool:
    if expectation.spans is None:
        return True
    expected = read_spans(expectation.spans)
    marked = read_spans(spans or "[]")
    return all(is_found(span, marked) for span in expected) if expected else not marked


def is_met(expectation: Expectation, scores: Mapping[str, float], spans: str | None) -> bool:
    return _has_expected_spans(expectation, spans) and all(
        category in scores and low <= scores[category] <= high
        for category, (low, high) in expectation.ranges.items()
    )


def score_that_always_passes(expectations: Sequence[Expectation]) -> float | None:
    """The highest score that meets all expectations if it is given to every text, read or not."""
    if any(expectation.spans not in (None, "[]") for expectation in expectations):
        return None
    ranges = [limits for expectation in expectations for limits in expectation.ranges.values()]
    if not ranges:
        return None
    lowest = max(low for low, _ in ranges)
    highest: float = min(high for _, high in ranges)
    return highest if lowest <= highest else None


def expectations_met(work: QuerySet[Assignment]) -> dict[tuple[int, str], list[bool]]:
    """By member and purpose, whether each expectation was met in the submitted exercises among the work."""
    expectations = Expectation.objects.filter(exercise__in=work.values("exercise")).select_related("exercise")
    expected = {
        (row.exercise_id, row.position, row.translation_id): row
        for row in expectations
        if row.ranges or row.spans
    }
    submitted = work.filter(
        exercise__isnull=False, document__is_retired=False, status=AssignmentStatus.SUBMITTED
    )
    ratings = Column.objects.filter(assignment__in=submitted).countable().ratings()
    rows = ratings.values_list(
        "column__assignment__member",
        "column__assignment__exercise",
        "position",
        "column__translation",
        "scores",
        "spans",
    )
    met = defaultdict(list)
    for member, exercise, position, translation, scores, spans in rows:
        if expectation := expected.get((exercise, position, translation)):
            met[member, expectation.exercise.purpose].append(is_met(expectation, scores, spans))
    return met
