"""What the planner can be asked, and the prices that a project's own time and rates give."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated

from django.db.models import Count, F, Sum
from pydantic import Field

from annotation.common.api_bodies import Body, Name
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.consensus.models import Desk, Edition, RoundText
from annotation.projects.models import Expertise, Kind, Member, Project
from annotation.rating.campaigns.pay import pay_at_rate
from annotation.rating.models import Assignment
from annotation.rating.protocols.protocol import PROTOCOLS
from scoring.reports.questions import METRIC_LABELS, group_name

DEFAULT_METRIC = "chrf"
MOST_PRICES = 30
HIGHEST_PRICE = 10**9
# By what their price is called.
EDITORS = {group_name(expertise): expertise for expertise in [*Expertise.values, ""]}

Money = Annotated[float, Field(ge=0, le=HIGHEST_PRICE)]


class PlanRequest(Body):
    prices: Annotated[
        dict[Name, Money | None],
        Field(
            max_length=MOST_PRICES,
            description="Per segment, by translation or as in “post-edits by students”. "
            "Null is the project's measured price. With none given, all that are measured.",
        ),
    ] = {}
    budget: Annotated[Money, Field(description="Per segment.")]
    metric: Annotated[Name, Field(description=", ".join(METRIC_LABELS))] = DEFAULT_METRIC
    judgement: Annotated[
        Name | None, Field(description="The people to agree with. By default those who judged most texts.")
    ] = None


def purchasable(project: Project) -> list[str]:
    """What can be given a price."""
    return [*project.translations.exclude(kind=Kind.MACHINE).values_list("name", flat=True), *EDITORS]


@dataclass
class _PaidWork:
    pay: float = 0
    texts: int = 0


def _post_editing_prices(project: Project) -> dict[str, float]:
    """Pay over texts, of those who have a rate. It includes their rating, which is not timed apart."""
    protocols = [name for name, protocol in PROTOCOLS.items() if protocol.has_post_edits]
    assignments = Assignment.objects.of(project).counted().filter(protocol__in=protocols)
    with_rates = assignments.exclude(member__rate=None).select_related("member")
    by_expertise: dict[str, _PaidWork] = defaultdict(_PaidWork)
    for assignment in with_rates.annotate(width=Count("columns")):
        segments = len(assignment.passage)
        pay = pay_at_rate(
            assignment.member, minutes=assignment.minutes_worked, documents=1, segments=segments
        )
        # Work by the hour that was not timed would look free.
        if pay:
            by_expertise[assignment.member.expertise].pay += float(pay)
            by_expertise[assignment.member.expertise].texts += segments * assignment.width
    return {
        group_name(expertise): work.pay / work.texts for expertise, work in by_expertise.items() if work.texts
    }


def _round_price(round_id: int) -> float | None:
    """The panel's pay for the published documents, over their segments. None if anyone lacks a rate."""
    published = RoundText.objects.filter(round=round_id).exclude(is_optimal=None)
    desks = Desk.objects.filter(text__in=published, active_seconds__gt=0).values("member")
    work = desks.annotate(
        seconds=Sum("active_seconds"), documents=Count("pk"), segments=Sum(F("text__length"))
    )
    members = Member.objects.in_bulk([row["member"] for row in work])
    total = 0.0
    for row in work:
        pay = pay_at_rate(
            members[row["member"]],
            minutes=row["seconds"] / 60,
            documents=row["documents"],
            segments=row["segments"],
        )
        if pay is None:
            return None
        total += float(pay)
    return total / published.aggregate(segments=Sum("length"))["segments"] if total else None


def measured_prices(project: Project) -> dict[str, float]:
    """Per segment, in the project's currency. A vendor's invoice is not among what a project knows."""
    prices = _post_editing_prices(project)
    editions = Edition.objects.filter(round__project=project).values_list("round", "translation__name")
    for round_id, name in editions:
        price = _round_price(round_id)
        if price is not None:
            prices[name] = price
    return {name: float(f"{price:.4g}") for name, price in prices.items()}


def with_known_prices(project: Project, request: PlanRequest) -> PlanRequest:
    """With the project's own spelling of each name, and a number for each price."""
    names = {name_key(name): name for name in purchasable(project)}
    needs_measured = not request.prices or None in request.prices.values()
    measured = measured_prices(project) if needs_measured else {}
    prices: dict[str, float | None] = {}
    for given, price in (request.prices or measured).items():
        name = names.get(name_key(given))
        if name is None:
            raise Refused(
                f"{quoted(given)} cannot be bought as a reference. There are: {listed(names.values(), 20)}."
            )
        if name in prices:
            raise Refused(f"{quoted(name)} has two prices.")
        if price is None and name not in measured:
            raise Refused(f"The project has no time and rates for {quoted(name)}, so give its price.")
        prices[name] = measured[name] if price is None else price
    if not prices.keys() - EDITORS.keys():
        raise Refused("Give the price of at least one translation.")
    return request.model_copy(update={"prices": prices})
