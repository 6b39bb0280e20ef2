"""How long planned work is likely to take, and what it would cost."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from statistics import median

from django.db.models import Count

from annotation.projects.models import Member, Project
from annotation.rating.campaigns.new_assignments import PlannedAssignment, PlannedWork
from annotation.rating.campaigns.passages import Documents
from annotation.rating.campaigns.pay import pay_at_rate
from annotation.rating.models import Assignment, AssignmentStatus

# The median of the 220 assignments of the public ORT study, which had seven categories and post-editing.
USUAL_SECONDS_PER_WORD = 3.7
FEWEST_TIMED = 5
MOST_TIMED = 300


@dataclass(frozen=True)
class Pace:
    # For each source word and each translation that is shown.
    seconds_per_word: float
    # How many of the project's own assignments it is the median of. With none it is the public study's.
    timed: int

    def minutes_for(self, words: int) -> float:
        """`words` counts the source once for each translation."""
        return words * self.seconds_per_word / 60


def pace_of(project: Project, documents: Documents, protocol: str) -> Pace:
    submitted = Assignment.objects.of(project).filter(
        status=AssignmentStatus.SUBMITTED, exercise=None, protocol=protocol
    )
    latest = submitted.exclude(minutes=None, active_seconds=None).order_by("-pk")[:MOST_TIMED]
    paces = []
    for assignment in Assignment.objects.filter(pk__in=latest).annotate(width=Count("columns")):
        words = documents.words_in(assignment.document_id, assignment.passage) * assignment.width
        if words and assignment.minutes_worked:
            paces.append(60 * assignment.minutes_worked / words)
    if len(paces) < FEWEST_TIMED:
        return Pace(USUAL_SECONDS_PER_WORD, timed=0)
    return Pace(median(paces), timed=len(paces))


@dataclass(frozen=True)
class Share:
    """What one person is to get."""

    member: Member
    assignments: int
    # Of the assignments, those that are practice or checks.
    exercises: int
    segments: int
    minutes: float
    # None if they have no rate.
    pay: Decimal | None


@dataclass(frozen=True)
class Estimate:
    shares: list[Share]
    # Each is of one text, by one rater. Exercises are not among them.
    ratings: int
    anchors: int
    repeats: int

    @property
    def assignments(self) -> int:
        return sum(share.assignments for share in self.shares)

    @property
    def exercises(self) -> int:
        return sum(share.exercises for share in self.shares)

    @property
    def segments(self) -> int:
        return sum(share.segments for share in self.shares)

    @property
    def minutes(self) -> float:
        return sum(share.minutes for share in self.shares)

    @property
    def pay(self) -> Decimal | None:
        amounts = [share.pay for share in self.shares if share.pay is not None]
        return sum(amounts, Decimal(0)) if amounts else None


def _share(
    member: Member, planned: Sequence[PlannedAssignment], minutes_for: Mapping[PlannedAssignment, float]
) -> Share:
    segments = sum(len(assignment.passage) for assignment in planned)
    minutes = sum(minutes_for[assignment] for assignment in planned)
    return Share(
        member=member,
        assignments=len(planned),
        exercises=sum(1 for assignment in planned if assignment.exercise),
        segments=segments,
        minutes=minutes,
        pay=pay_at_rate(member, minutes=minutes, documents=len(planned), segments=segments),
    )


def estimate(work: PlannedWork, members: Sequence[Member], documents: Documents, pace: Pace) -> Estimate:
    rater_counts = Counter(chain.from_iterable(work.values()))
    minutes_for = {}
    ratings = anchors = repeats = 0
    for assignment, raters in rater_counts.items():
        words = documents.words_in(assignment.document, assignment.passage) * len(assignment.columns)
        minutes_for[assignment] = pace.minutes_for(words)
        if not assignment.exercise:
            for column in assignment.columns:
                of_column = raters * (len(assignment.passage) - len(column.gaps))
                ratings += of_column
                anchors += of_column if column.is_anchor else 0
                repeats += of_column if column.is_repeat else 0
    shares = [_share(member, work[member.pk], minutes_for) for member in members if work.get(member.pk)]
    return Estimate(shares, ratings, anchors, repeats)
