"""All of a project's assignments as light records. Coverage and eligibility are worked out from these."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Q

from annotation.projects.models import Project
from annotation.rating.models import Assignment, Column


class UnevenColumn(NamedTuple):
    """The rare column that does not simply rate its whole passage."""

    gaps: list[int]
    outdated: list[int]
    is_repeat: bool


class GivenWork(NamedTuple):
    """An assignment. Raters, campaigns and translations are given by id."""

    pk: int
    rater: int
    passage: range
    status: str
    # None for an exercise.
    campaign: int | None
    translations: frozenset[int]
    # By translation.
    uneven: Mapping[int, UnevenColumn]

    def shown_in(self, passage: range) -> frozenset[int]:
        """The translations of which the rater was given a text in that passage."""
        overlap = range(max(passage.start, self.passage.start), min(passage.stop, self.passage.stop))
        if not overlap:
            return frozenset()
        if not self.uneven:
            return self.translations
        unseen = {
            translation for translation, column in self.uneven.items() if set(overlap) <= set(column.gaps)
        }
        return self.translations - unseen


def given_work(project: Project, **filters: object) -> dict[int, list[GivenWork]]:
    """By document, in three queries. The filters are lookups on an assignment."""
    assignments = Assignment.objects.of(project).filter(**filters)
    rows = list(
        assignments.order_by("pk").values_list(
            "pk", "document", "member", "first_segment", "last_segment", "status", "campaign"
        )
    )
    columns = Column.objects.filter(assignment__in=assignments).order_by()
    translations = defaultdict(list)
    for assignment, translation in columns.values_list("assignment", "translation"):
        translations[assignment].append(translation)
    uneven: dict[int, dict[int, UnevenColumn]] = defaultdict(dict)
    uneven_columns = columns.exclude(Q(gaps=[], outdated=[], is_repeat=False))
    for assignment, translation, *values in uneven_columns.values_list(
        "assignment", "translation", *UnevenColumn._fields
    ):
        uneven[assignment][translation] = UnevenColumn(*values)
    by_document = defaultdict(list)
    for pk, document, rater, first, last, status, campaign in rows:
        shown = frozenset(translations[pk])
        by_document[document].append(
            GivenWork(pk, rater, range(first, last + 1), status, campaign, shown, uneven.get(pk, {}))
        )
    return by_document
