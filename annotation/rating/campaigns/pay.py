"""What raters have earned at their rates, and so what the work costs."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

from annotation.projects.models import PayUnit
from annotation.rating.campaigns.progress import MemberWork

CENT = Decimal("0.01")


def pay_for(work: MemberWork) -> Decimal | None:
    """None if the member has no rate."""
    rate = work.member.rate
    if rate is None:
        return None
    amounts = {
        PayUnit.HOUR: rate * Decimal(f"{work.minutes:.6f}") / 60,
        PayUnit.DOCUMENT: rate * work.submitted,
        PayUnit.SEGMENT: rate * work.submitted_segments,
    }
    amount = amounts[PayUnit(work.member.pay_unit)]
    return amount.quantize(CENT, ROUND_HALF_UP)


def total_cost(people: Iterable[MemberWork]) -> Decimal | None:
    """None if no one has a rate."""
    amounts = [amount for amount in map(pay_for, people) if amount is not None]
    return sum(amounts, Decimal(0)) if amounts else None
