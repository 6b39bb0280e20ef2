"""What a campaign has spent and has promised, and whether its budget has room for more."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from django.db.models import Count, F, QuerySet, Sum

from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.projects.models import Member, Project
from annotation.rating.campaigns.design import Budget
from annotation.rating.campaigns.estimates import Estimate, Pace, pace_of
from annotation.rating.campaigns.passages import Documents, source_words
from annotation.rating.campaigns.pay import pay_at_rate
from annotation.rating.campaigns.progress import work_in
from annotation.rating.models import (
    IS_PAID,
    Assignment,
    BudgetUnit,
    Campaign,
    Column,
    KeptTime,
)

# Time is paid as it is worked, so this many times the expected time is set aside until work comes in.
TIME_RESERVE = 2
DECIMALS: dict[str, int] = {BudgetUnit.JUDGEMENTS: 0, BudgetUnit.HOURS: 2, BudgetUnit.MONEY: 2}


@dataclass(frozen=True)
class Effort:
    """Some of one person's work, in each of the ways that it may be paid."""

    minutes: float = 0
    documents: int = 0
    segments: int = 0

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(
            self.minutes + other.minutes, self.documents + other.documents, self.segments + other.segments
        )


@dataclass(frozen=True)
class Commitment:
    """What some work takes from a budget, whichever its unit."""

    # Each is of one text, by one rater. Practice and checks are none.
    judgements: int
    efforts: Mapping[Member, Effort]


def commitment_of(estimate: Estimate) -> Commitment:
    efforts = {
        share.member: Effort(TIME_RESERVE * share.minutes, share.assignments, share.segments)
        for share in estimate.shares
    }
    return Commitment(estimate.ratings, efforts)


def amount_in_words(amount: Decimal, unit: str, project: Project) -> str:
    if unit == BudgetUnit.JUDGEMENTS:
        return counted(int(amount), "judgement")
    noun = "hours" if unit == BudgetUnit.HOURS else project.currency
    return f"{amount:,.{DECIMALS[unit]}f} {noun}".strip()


def _judgements_in(assignments: QuerySet[Assignment]) -> int:
    columns = Column.objects.filter(assignment__in=assignments.filter(exercise=None))
    length = F("assignment__last_segment") - F("assignment__first_segment") + 1
    texts: int = columns.aggregate(texts=Sum(length, default=0))["texts"]
    return texts - sum(map(len, columns.exclude(gaps=[]).values_list("gaps", flat=True)))


def _still_to_come(assignments: QuerySet[Assignment], project: Project, pace: Pace) -> dict[Member, Effort]:
    """What open work has yet to cost, beyond the time that it has taken."""
    words = source_words(project, assignments.values_list("document", flat=True))
    efforts: dict[Member, Effort] = defaultdict(Effort)
    for work in assignments.select_related("member").annotate(width=Count("columns")):
        in_passage = sum(words[work.document_id][work.first_segment - 1 : work.last_segment])
        minutes = max(0, TIME_RESERVE * pace.minutes_for(in_passage * work.width) - work.minutes_worked)
        is_unpaid = work.submitted_at is None
        efforts[work.member] += Effort(minutes, 1, len(work.passage)) if is_unpaid else Effort(minutes)
    return efforts


def _cost_of(efforts: Mapping[Member, Effort], unit: str) -> Decimal:
    if unit == BudgetUnit.HOURS:
        return Decimal(sum(effort.minutes for effort in efforts.values()) / 60)
    amounts = (pay_at_rate(member, **vars(effort)) for member, effort in efforts.items())
    return sum(filter(None, amounts), Decimal(0))


def _together(*parts: Mapping[Member, Effort]) -> dict[Member, Effort]:
    efforts: dict[Member, Effort] = defaultdict(Effort)
    for part in parts:
        for member, effort in part.items():
            efforts[member] += effort
    return efforts


class Ledger:
    """Work that does not count, such as that of a rater who is left out, has still been paid for."""

    def __init__(self, campaign: Campaign, pace: Pace) -> None:
        self.project = campaign.project
        self.pace = pace
        self.assignments = campaign.assignments.all() if campaign.pk else Assignment.objects.none()

    @cached_property
    def _done(self) -> dict[Member, Effort]:
        people = work_in(self.assignments, KeptTime.objects.none())
        return {work.member: Effort(work.minutes, work.paid, work.paid_segments) for work in people}

    @cached_property
    def _held(self) -> dict[Member, Effort]:
        return _still_to_come(self.assignments.held(), self.project, self.pace)

    @cached_property
    def _committed_judgements(self) -> int:
        return _judgements_in(self.assignments.filter(IS_PAID) | self.assignments.held())

    def spent(self, unit: str) -> Decimal:
        if unit == BudgetUnit.JUDGEMENTS:
            return Decimal(_judgements_in(self.assignments.filter(IS_PAID)))
        return _cost_of(self._done, unit)

    def committed(self, unit: str, more: Commitment | None = None) -> Decimal:
        """What is spent, and what is set aside for open work."""
        if unit == BudgetUnit.JUDGEMENTS:
            return Decimal(self._committed_judgements + (more.judgements if more else 0))
        return _cost_of(_together(self._done, self._held, more.efforts if more else {}), unit)

    def has_room(self, budget: Budget | None, more: Commitment) -> bool:
        if budget is None:
            return True
        if budget.unit == BudgetUnit.MONEY:
            for member in more.efforts:
                if member.rate is None:
                    raise Refused(
                        f"The budget is in money, and {member.name} has no rate. "
                        "A coordinator can set it under People, to 0 for a volunteer."
                    )
        return self.committed(budget.unit, more) <= budget.amount

    def to_resume(self, assignment: Assignment) -> Commitment:
        """What it takes to wait again for work that has been given up."""
        alone = Assignment.objects.filter(pk=assignment.pk)
        return Commitment(
            judgements=_judgements_in(alone.exclude(IS_PAID)),
            efforts=_still_to_come(alone, self.project, self.pace),
        )


@contextmanager
def keeping_budgets(project: Project) -> Iterator[None]:
    """Refuses a change that takes a campaign beyond its budget. Needs a transaction, which is then undone."""
    campaigns = list(project.campaigns.exclude(budget=None))
    paces = {campaign: pace_of(project, Documents(project), campaign.protocol) for campaign in campaigns}

    def committed(campaign: Campaign) -> Decimal:
        return Ledger(campaign, paces[campaign]).committed(campaign.budget_unit)

    limits = {campaign: max(campaign.budget or Decimal(0), committed(campaign)) for campaign in campaigns}
    yield
    for campaign, limit in limits.items():
        if committed(campaign) > limit:
            raise Refused(f"The budget of {campaign.name} has no room for that work. Raise it first.")
