"""What raters have earned at their rates, and so what the work costs."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from statistics import mean

from annotation.projects.models import Member, PayUnit
from annotation.rating.campaigns.progress import MemberWork

CENT = Decimal("0.01")


def pay_at_rate(member: Member, *, minutes: float, documents: int, segments: int) -> Decimal | None:
    """None if the member has no rate."""
    if member.rate is None:
        return None
    amounts = {
        PayUnit.HOUR: member.rate * Decimal(f"{minutes:.6f}") / 60,
        PayUnit.DOCUMENT: member.rate * documents,
        PayUnit.SEGMENT: member.rate * segments,
    }
    return amounts[PayUnit(member.pay_unit)].quantize(CENT, ROUND_HALF_UP)


def mean_pay(raters: Iterable[Member], *, minutes: float, documents: int, segments: int) -> Decimal | None:
    """For work that any of them may do. None if no one has a rate."""
    amounts = [
        pay_at_rate(rater, minutes=minutes, documents=documents, segments=segments) for rater in raters
    ]
    known = [amount for amount in amounts if amount is not None]
    return mean(known) if known else None


def pay_for(work: MemberWork) -> Decimal | None:
    return pay_at_rate(work.member, minutes=work.minutes, documents=work.paid, segments=work.paid_segments)


def total_cost(people: Iterable[MemberWork]) -> Decimal | None:
    """None if no one has a rate."""
    amounts = [amount for amount in map(pay_for, people) if amount is not None]
    return sum(amounts, Decimal(0)) if amounts else None
