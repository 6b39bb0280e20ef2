"""How far the work has come, and how long it took."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import Count, F, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce

from annotation.projects.models import Member, Project, Save
from annotation.rating.models import Assignment, AssignmentStatus, Column, SegmentRating


@dataclass
class MemberWork:
    """One person's work. Practice and checks are work too, and time counts whatever became of it."""

    member: Member
    last_active: datetime | None
    assigned: int = 0
    started: int = 0
    submitted: int = 0
    submitted_segments: int = 0
    # As stated for each document, or else as measured.
    minutes: float = 0
    active_minutes: float = 0

    @property
    def total(self) -> int:
        return self.assigned + self.started + self.submitted


def work_by_member(project: Project) -> list[MemberWork]:
    """Those who have or had work."""
    measured = Coalesce(F("active_seconds") / 60, 0.0)
    statuses = (AssignmentStatus.ASSIGNED, AssignmentStatus.STARTED, AssignmentStatus.SUBMITTED)
    sums = (
        Assignment.objects.of(project)
        .values("member")
        .annotate(
            **{status.value: Count("pk", filter=Q(status=status)) for status in statuses},
            submitted_segments=Sum(
                F("last_segment") - F("first_segment") + 1,
                filter=Q(status=AssignmentStatus.SUBMITTED),
                default=0,
            ),
            worked=Sum(Coalesce("minutes", measured)),
            active_minutes=Sum(measured),
        )
    )
    by_member: dict[Any, dict[str, Any]] = {
        row.pop("member"): {"minutes": row.pop("worked"), **row} for row in map(dict, sums)
    }
    last_save = Save.objects.filter(member=OuterRef("pk")).order_by("-id").values("saved_at")[:1]
    members = project.members.annotate(last_active=Subquery(last_save))
    return [
        MemberWork(each, each.last_active, **by_member[each.pk]) for each in members if each.pk in by_member
    ]


def shares_entered(project: Project, assignments: Collection[Assignment]) -> dict[int, float]:
    """For each unfinished assignment, the share of its scores that are there."""
    unfinished = {
        each.pk: each
        for each in assignments
        if each.status in (AssignmentStatus.STARTED, AssignmentStatus.WITHDRAWN)
    }
    entered, asked = Counter[int](), Counter[int]()
    for key, gaps, scores in Column.objects.filter(assignment__in=unfinished).values_list(
        "assignment", "gaps", "scores"
    ):
        entered[key] += len(scores)
        asked[key] += (len(unfinished[key].passage) - len(gaps) + 1) * len(project.rubric.keys)
    ratings = SegmentRating.objects.filter(column__assignment__in=unfinished)
    for key, scores in ratings.values_list("column__assignment", "scores"):
        entered[key] += len(scores)
    return {key: entered[key] / asked[key] for key in asked}


@dataclass
class DocumentRow:
    name: str
    purpose: str
    # For each person, their assignments of the document, with the percentage entered.
    cells: list[list[tuple[Assignment, int]]] = field(default_factory=list)


def board(
    project: Project, documents: Iterable[tuple[int, str, str | None]], people: list[MemberWork]
) -> list[DocumentRow]:
    rows = {key: DocumentRow(name, purpose or "", [[] for _ in people]) for key, name, purpose in documents}
    places = {standing.member.pk: place for place, standing in enumerate(people)}
    assignments = list(Assignment.objects.filter(document__in=rows, member__in=places).order_by("id"))
    shares = shares_entered(project, assignments)
    for each in assignments:
        rows[each.document_id].cells[places[each.member_id]].append((each, int(100 * shares.get(each.pk, 0))))
    return list(rows.values())
