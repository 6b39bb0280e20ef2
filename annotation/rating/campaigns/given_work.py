"""All of a project's assignments as light records. Coverage and eligibility are worked out from these."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

from django.db.models import Aggregate, Case, OuterRef, QuerySet, Subquery, TextField, When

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
    is_lapsed: bool
    # None for an exercise.
    campaign: int | None
    protocol: str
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


class _Joined(Aggregate):
    """Numbers, joined by commas."""

    function = "GROUP_CONCAT"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG(%(expressions)s::text, ',')")


# Thousands of assignments share a few of each, and every object spared is one less to collect.
_passage = lru_cache(1024)(range)
NONE_UNEVEN: Mapping[int, UnevenColumn] = MappingProxyType({})


@lru_cache(4096)
def _translations(joined: str) -> frozenset[int]:
    return frozenset(map(int, joined.split(",")))


def _uneven_columns(assignments: QuerySet[Assignment]) -> dict[int, dict[int, UnevenColumn]]:
    """By assignment and translation."""
    columns = Column.objects.filter(assignment__in=assignments).exclude(gaps=[], outdated=[], is_repeat=False)
    uneven: dict[int, dict[int, UnevenColumn]] = defaultdict(dict)
    for assignment, translation, *values in columns.values_list(
        "assignment", "translation", *UnevenColumn._fields
    ):
        uneven[assignment][translation] = UnevenColumn(*values)
    return uneven


def given_work(project: Project, **filters: object) -> dict[int, list[GivenWork]]:
    """By document, in two queries. The filters are lookups on an assignment."""
    assignments = Assignment.objects.of(project).filter(**filters)
    uneven = _uneven_columns(assignments)
    columns = Column.objects.filter(assignment=OuterRef("pk")).order_by().values("assignment")
    translations = Subquery(columns.values_list(_Joined("translation")))
    campaign_unless_exercise = Case(When(exercise=None, then="campaign"))
    rows = assignments.order_by("pk").values_list(
        "pk",
        "document",
        "member",
        "first_segment",
        "last_segment",
        "status",
        "is_lapsed",
        campaign_unless_exercise,
        "protocol",
        translations,
    )
    by_document = defaultdict(list)
    for pk, document, rater, first, last, status, is_lapsed, campaign, protocol, joined in rows.iterator():
        passage = _passage(first, last + 1)
        shown = _translations(joined)
        work = GivenWork(
            pk, rater, passage, status, is_lapsed, campaign, protocol, shown, uneven.get(pk, NONE_UNEVEN)
        )
        by_document[document].append(work)
    return by_document
