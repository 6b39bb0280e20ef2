"""How far the work has come, and how long it took."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from annotation.common.joins import passage_in_words
from annotation.projects.members.standing import Standing, standing_of
from annotation.projects.models import Document, Member, Project, Save
from annotation.rating.campaigns.coverage import fills_places
from annotation.rating.models import IS_PAID, Assignment, AssignmentStatus, Column, KeptTime, SegmentRating
from annotation.rating.protocols.protocol import PROTOCOLS


@dataclass
class MemberWork:
    """One person's work. Practice and checks are work too, and time counts whatever became of it."""

    member: Member
    standing: Standing
    last_active: datetime | None
    assigned: int = 0
    started: int = 0
    submitted: int = 0
    # Submitted, even if it has been reopened since.
    paid: int = 0
    paid_segments: int = 0
    # As stated for each document, or else as measured.
    minutes: float = 0
    active_minutes: float = 0

    @property
    def total(self) -> int:
        return self.assigned + self.started + self.submitted


def work_by_member(project: Project) -> list[MemberWork]:
    """Those who have or had work."""
    return work_in(Assignment.objects.of(project), KeptTime.objects.filter(member__project=project))


def work_in(assignments: QuerySet[Assignment], kept_time: QuerySet[KeptTime]) -> list[MemberWork]:
    measured = Coalesce(F("active_seconds") / 60, 0.0)
    length = F("last_segment") - F("first_segment") + 1
    is_submitted = Q(status=AssignmentStatus.SUBMITTED)
    grouped = assignments.values("member")
    rows = grouped.annotate(
        assigned=Count("pk", filter=Q(status=AssignmentStatus.ASSIGNED, is_lapsed=False)),
        started=Count("pk", filter=Q(status=AssignmentStatus.STARTED, is_lapsed=False)),
        submitted=Count("pk", filter=is_submitted),
        paid=Count("pk", filter=IS_PAID),
        paid_segments=Sum(length, filter=IS_PAID, default=0),
        total_minutes=Sum(Coalesce("minutes", measured)),
        active_minutes=Sum(measured),
    )
    sums_by_member = {row["member"]: row for row in rows}
    kept_seconds = dict(kept_time.values_list("member").annotate(Sum("seconds")))
    last_save = Save.objects.filter(member=OuterRef("pk")).order_by("-id").values("saved_at")[:1]
    people = []
    members = Member.objects.filter(pk__in={*sums_by_member, *kept_seconds})
    for member in members.annotate(last_active=Subquery(last_save)):
        work = MemberWork(member, standing_of(member), member.last_active)
        if sums := sums_by_member.get(member.pk):
            work.assigned = sums["assigned"]
            work.started = sums["started"]
            work.submitted = sums["submitted"]
            work.paid = sums["paid"]
            work.paid_segments = sums["paid_segments"]
            work.minutes = sums["total_minutes"]
            work.active_minutes = sums["active_minutes"]
        kept_minutes = kept_seconds.get(member.pk, 0) / 60
        work.minutes += kept_minutes
        work.active_minutes += kept_minutes
        people.append(work)
    return people


def shares_entered(project: Project, assignments: Collection[Assignment]) -> dict[int, float]:
    """For each unfinished assignment, the share of its answers that are there."""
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
        assignment = unfinished[assignment_id]
        protocol = PROTOCOLS[assignment.protocol]
        categories = len(protocol.rubric(project).categories)
        texts = len(assignment.passage) - len({*gaps, *assignment.joined})
        asked[assignment_id] += texts * (categories + protocol.has_spans)
        if protocol.has_document_scores:
            asked[assignment_id] += categories
    ratings = SegmentRating.objects.filter(column__assignment__in=unfinished)
    for assignment_id, scores, spans in ratings.values_list("column__assignment", "scores", "spans"):
        entered[assignment_id] += len(scores) + (spans is not None)
    return {assignment_id: entered[assignment_id] / asked[assignment_id] for assignment_id in asked}


class AssignmentMark(NamedTuple):
    assignment: Assignment
    percent_entered: int
    # False if it will never count, or cannot come.
    fills_places: bool
    # Which it is, where a document has gone out in several passages.
    label: str


@dataclass
class DocumentRow:
    name: str
    # Such as “Practice” or “Retired”.
    remark: str
    # For each person, their assignments of the document.
    cells: list[list[AssignmentMark]] = field(default_factory=list)


def _remark(document: Document) -> str:
    if document.is_retired:
        return "Retired"
    exercise = getattr(document, "exercise", None)
    return (
        exercise.get_purpose_display() if exercise and not (exercise.is_draft or exercise.keeps_rest) else ""
    )


def document_rows(
    project: Project, documents: Iterable[Document], people: list[MemberWork]
) -> list[DocumentRow]:
    """The table of documents by people."""
    rows = {
        document.pk: DocumentRow(document.name, _remark(document), cells=[[] for _ in people])
        for document in documents
    }
    places = {work.member.pk: place for place, work in enumerate(people)}
    on_board = Assignment.objects.filter(document__in=rows, member__in=places)
    assignments = list(on_board.order_by("first_segment", "id"))
    shares = shares_entered(project, assignments)
    countable = Column.objects.filter(assignment__in=on_board).countable()
    can_count = set(countable.values_list("assignment", flat=True))
    passages = Counter(document for document, _ in {(work.document_id, work.passage) for work in assignments})
    for assignment in assignments:
        label = ""
        if passages[assignment.document_id] > 1:
            label = passage_in_words(assignment.passage) + (", exercise" if assignment.exercise_id else "")
        place = places[assignment.member_id]
        fills = assignment.pk in can_count and fills_places(assignment, people[place].standing)
        mark = AssignmentMark(assignment, int(100 * shares.get(assignment.pk, 0)), fills, label)
        rows[assignment.document_id].cells[place].append(mark)
    return list(rows.values())
