"""Storing planned work as assignments: each gets its place in the rater's queue, and its order of columns."""

import random
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Max, QuerySet
from django.utils import timezone

from annotation.projects.models import Member, Project
from annotation.projects.texts.stored_joins import ProjectJoins
from annotation.rating.campaigns.balancing import ColumnOrders
from annotation.rating.campaigns.eligibility import NOTHING, Eligibility
from annotation.rating.campaigns.given_work import given_work
from annotation.rating.models import (
    Assignment,
    AssignmentStatus,
    Campaign,
    Column,
    Exercise,
    Handout,
    Purpose,
)

BATCH = 2000


class PlannedColumn(NamedTuple):
    translation: int
    gaps: tuple[int, ...] = ()
    # It has its ratings, and is there for the others to be judged beside.
    is_anchor: bool = False
    is_repeat: bool = False


@dataclass(frozen=True, eq=False)
class PlannedAssignment:
    """An assignment to be. Raters who are to do the same share one."""

    document: int
    passage: range
    columns: tuple[PlannedColumn, ...]
    exercise: Exercise | None = None
    # For an exercise, the campaign whose work it must look like. None is the one that is being handed out.
    campaign: int | None = None
    # The assignment whose campaign and hand-out it takes over.
    replaces: Assignment | None = None

    @cached_property
    def new_translations(self) -> list[int]:
        return [column.translation for column in self.columns if not column.is_repeat]

    @property
    def judgements(self) -> int:
        """Practice and checks are none."""
        texts = sum(len(self.passage) - len(column.gaps) for column in self.columns)
        return 0 if self.exercise else texts

    @cached_property
    def description(self) -> str:
        """For telling whether a plan has changed. Numbers hash alike in every process."""
        return f"{self.document} {self.passage} {hash(self.columns)};"


# By rater.
PlannedWork = Mapping[int, Sequence[PlannedAssignment]]


def exercises_due(
    project: Project, eligibility: Eligibility, getting_work: Collection[int] = (), protocol: str = ""
) -> PlannedWork:
    """Whoever has work of an exercise's protocol, or is getting some, gets it unless they have seen it."""
    exercises = Exercise.objects.filter(document__project=project, document__is_retired=False, is_draft=False)
    if not exercises.exists():
        return {}
    # A pool gives its own, one at a time.
    handed_out = Assignment.objects.of(project).filter(exercise=None, claimed_at=None)
    open_work = handed_out.open().order_by("campaign")
    campaign_of: dict[tuple[int, str], int | None] = {
        (rater, of_protocol): campaign
        for rater, of_protocol, campaign in open_work.values_list("member", "protocol", "campaign").distinct()
    }
    # The hand-out's own campaign may have no id yet.
    campaign_of |= {(rater, protocol): None for rater in getting_work}
    due = defaultdict(list)
    for exercise in exercises.order_by("pk").prefetch_related("translations"):
        shown = frozenset(translation.pk for translation in exercise.translations.all())
        seen = eligibility.seen(exercise.document_id, exercise.passage, exercise.protocol)
        for rater in eligibility.available:
            allowed = eligibility.allowed(rater, NOTHING, shown)
            if (rater, exercise.protocol) in campaign_of and rater not in seen and allowed:
                columns = tuple(map(PlannedColumn, sorted(allowed)))
                campaign = campaign_of[rater, exercise.protocol]
                due[rater].append(
                    PlannedAssignment(exercise.document_id, exercise.passage, columns, exercise, campaign)
                )
    return due


def _earlier_orders(assignments: QuerySet[Assignment], generator: random.Random) -> ColumnOrders:
    columns = Column.objects.filter(assignment__in=assignments.filter(exercise=None))
    columns = columns.exclude(assignment__status=AssignmentStatus.WITHDRAWN).order_by("number")
    by_assignment = defaultdict(list)
    for assignment, rater, document, translation in columns.values_list(
        "assignment", "assignment__member", "assignment__document", "translation"
    ):
        by_assignment[assignment, rater, document].append(translation)
    orders = ColumnOrders(generator)
    for (_, rater, document), order in by_assignment.items():
        orders.record(rater, document, order)
    return orders


def _shuffled(planned: Sequence[PlannedAssignment], generator: random.Random) -> list[PlannedAssignment]:
    """Each rater has their own order of documents, and reads a document's passages in order."""
    lots = {assignment.document: generator.random() for assignment in planned}
    return sorted(planned, key=lambda new: (new.exercise is not None, lots[new.document], new.passage.start))


def _place(assignment: Assignment, queue: list[Assignment], generator: random.Random) -> int:
    """Practice comes first, an attention check anywhere among what is still to do, the rest last."""
    if assignment.exercise is None:
        return len(queue)
    if assignment.exercise.purpose == Purpose.PRACTICE:
        return 0
    begun = [
        index
        for index, earlier in enumerate(queue, 1)
        if earlier.status != AssignmentStatus.ASSIGNED or earlier.is_practice
    ]
    return generator.randint(max(begun, default=0), len(queue))


def _assignment(rater: int, planned: PlannedAssignment, handout: Handout | None) -> Assignment:
    assignment = Assignment(
        member_id=rater,
        document_id=planned.document,
        exercise=planned.exercise,
        handout=handout,
        first_segment=planned.passage[0],
        last_segment=planned.passage[-1],
    )
    if planned.replaces:
        for name in ("campaign_id", "handout_id", "protocol", "shows_suggestions"):
            setattr(assignment, name, getattr(planned.replaces, name))
    elif planned.exercise:
        assignment.campaign_id = planned.campaign or (handout.campaign_id if handout else None)
        assignment.protocol = planned.exercise.protocol
    elif handout:
        assignment.campaign = handout.campaign
        assignment.protocol = handout.campaign.protocol
    return assignment


def _set_rows(assignment: Assignment, planned: PlannedAssignment, joins: ProjectJoins) -> None:
    """A campaign's screens have the same rows, so that their ratings compare and none tells who is on it."""
    joined: Collection[int] = ()
    if planned.replaces:
        joined = planned.replaces.joined
    elif planned.document in joins.by_document:
        compared = planned.exercise or assignment.campaign
        translations = [column.translation for column in planned.columns]
        translations += compared.translations.values_list("pk", flat=True) if compared else []
        reference = compared.reference_id if isinstance(compared, Campaign) else None
        joined = joins.among([*translations, reference], planned.document)
    assignment.joined = [position for position in planned.passage[1:] if position in joined] if joined else []


def _choose_suggested(assignments: list[Assignment], campaign: Campaign, generator: random.Random) -> None:
    """Every so many of one rater's new assignments go without, so that each rater is their own comparison."""
    percent = generator.randrange(100)
    for assignment in generator.sample(assignments, len(assignments)):
        percent += campaign.percent_unsuggested
        assignment.shows_suggestions = percent < 100
        percent %= 100


def _columns(assignment: Assignment, planned: PlannedAssignment, orders: ColumnOrders) -> list[Column]:
    by_translation = {column.translation: column for column in planned.columns}
    order = list(by_translation)
    # Exercises are in no result, so they must not count in the balance of the study.
    if planned.exercise:
        orders.generator.shuffle(order)
    else:
        order = orders.choose(assignment.member_id, planned.document, order)
    return [
        Column(
            assignment=assignment,
            number=number,
            translation_id=translation,
            gaps=list(by_translation[translation].gaps),
            is_repeat=by_translation[translation].is_repeat,
        )
        for number, translation in enumerate(order, 1)
    ]


def store_assignments(
    project: Project,
    work: PlannedWork,
    handout: Handout | None = None,
    generator: random.Random | None = None,
) -> list[Assignment]:
    """The caller holds the project's lock."""
    if not work:
        return []
    # Unpredictable by default: a known seed would let raters work out their columns.
    generator = generator or random.SystemRandom()
    orders = _earlier_orders(Assignment.objects.of(project), generator)
    queues = defaultdict(list)
    for earlier in Assignment.objects.filter(member__in=work).select_related("exercise").order_by("position"):
        queues[earlier.member_id].append(earlier)
    joins = ProjectJoins(project)
    created = []
    columns = []
    moved = []
    for rater, planned_for_rater in work.items():
        queue = queues[rater]
        for planned in _shuffled(planned_for_rater, generator):
            assignment = _assignment(rater, planned, handout)
            _set_rows(assignment, planned, joins)
            queue.insert(_place(assignment, queue, generator), assignment)
            created.append(assignment)
            columns += _columns(assignment, planned, orders)
        if handout and handout.campaign.suggesting:
            real = [assignment for assignment in queue if assignment.pk is None and not assignment.exercise]
            _choose_suggested(real, handout.campaign, generator)
        for position, assignment in enumerate(queue, 1):
            if assignment.pk and assignment.position != position:
                moved.append(assignment)
            assignment.position = position
    Assignment.objects.bulk_update(moved, ["position"], BATCH)
    Assignment.objects.bulk_create(created, BATCH)
    Column.objects.bulk_create(columns, BATCH)
    return created


def store_claim(
    member: Member, campaign: Campaign, planned: PlannedAssignment, generator: random.Random
) -> Assignment:
    """One assignment from a pool, at the end of the rater's queue. The caller holds the project's lock."""
    assignment = _assignment(member.pk, planned, handout=None)
    assignment.campaign = campaign
    assignment.protocol = campaign.protocol
    _set_rows(assignment, planned, ProjectJoins(campaign.project_id))
    assignment.claimed_at = timezone.now()
    assignment.position = member.assignments.aggregate(last=Max("position", default=0))["last"] + 1
    if campaign.suggesting and not planned.exercise:
        _choose_suggested([assignment], campaign, generator)
    # The whole study's orders would take too long to read. Balance for each rater balances them too.
    nearby = Assignment.objects.filter(member=member) | Assignment.objects.filter(document=planned.document)
    orders = _earlier_orders(nearby, generator)
    assignment.save()
    Column.objects.bulk_create(_columns(assignment, planned, orders))
    return assignment


def give_exercises_due(project: Project) -> list[Assignment]:
    """The caller holds the project's lock."""
    given = given_work(project, document__exercise__isnull=False)
    return store_assignments(project, exercises_due(project, Eligibility(project, given)))
