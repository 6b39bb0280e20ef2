"""How far the work has come, and how long it took."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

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
    length = F("last_segment") - F("first_segment") + 1
    is_submitted = Q(status=AssignmentStatus.SUBMITTED)
    grouped = Assignment.objects.of(project).values("member")
    rows = grouped.annotate(
        assigned=Count("pk", filter=Q(status=AssignmentStatus.ASSIGNED)),
        started=Count("pk", filter=Q(status=AssignmentStatus.STARTED)),
        submitted=Count("pk", filter=is_submitted),
        submitted_segments=Sum(length, filter=is_submitted, default=0),
        total_minutes=Sum(Coalesce("minutes", measured)),
        active_minutes=Sum(measured),
    )
    sums_by_member = {row["member"]: row for row in rows}
    last_save = Save.objects.filter(member=OuterRef("pk")).order_by("-id").values("saved_at")[:1]
    people = []
    for member in project.members.annotate(last_active=Subquery(last_save)):
        if sums := sums_by_member.get(member.pk):
            work = MemberWork(
                member=member,
                last_active=member.last_active,
                assigned=sums["assigned"],
                started=sums["started"],
                submitted=sums["submitted"],
                submitted_segments=sums["submitted_segments"],
                minutes=sums["total_minutes"],
                active_minutes=sums["active_minutes"],
            )
            people.append(work)
    return people


def shares_entered(project: Project, assignments: Collection[Assignment]) -> dict[int, float]:
    """For each unfinished assignment, the share of its scores that are there."""
    unfinished = {
        assignment.pk: assignment
        for assignment in assignments
        if assignment.status in (AssignmentStatus.STARTED, AssignmentStatus.WITHDRAWN)
    }
    entered: Counter[int] = Counter()
    asked: Counter[int] = Counter()
    columns = Column.objects.filter(assignment__in=unfinished)
    for assignment_id, gaps, scores in columns.values_list("assignment", "gaps", "scores"):
        entered[assignment_id] += len(scores)
        # One for each segment that has a text, and one for the whole passage.
        ratings_asked = len(unfinished[assignment_id].passage) - len(gaps) + 1
        asked[assignment_id] += ratings_asked * len(project.rubric.keys)
    ratings = SegmentRating.objects.filter(column__assignment__in=unfinished)
    for assignment_id, scores in ratings.values_list("column__assignment", "scores"):
        entered[assignment_id] += len(scores)
    return {assignment_id: entered[assignment_id] / asked[assignment_id] for assignment_id in asked}


class AssignmentMark(NamedTuple):
    assignment: Assignment
    percent_entered: int


@dataclass
class DocumentRow:
    name: str
    purpose: str
    # For each person, their assignments of the document.
    cells: list[list[AssignmentMark]] = field(default_factory=list)


def document_rows(
    project: Project, documents: Iterable[tuple[int, str, str | None]], people: list[MemberWork]
) -> list[DocumentRow]:
    """The table of documents by people. Each document is given as its id, name and exercise's purpose."""
    rows = {}
    for document_id, name, purpose in documents:
        rows[document_id] = DocumentRow(name, purpose or "", cells=[[] for _ in people])
    places = {work.member.pk: place for place, work in enumerate(people)}
    assignments = list(Assignment.objects.filter(document__in=rows, member__in=places).order_by("id"))
    shares = shares_entered(project, assignments)
    for assignment in assignments:
        cell = rows[assignment.document_id].cells[places[assignment.member_id]]
        cell.append(AssignmentMark(assignment, int(100 * shares.get(assignment.pk, 0))))
    return list(rows.values())
