"""The plans that a budget allows, what each can be expected to reach, and what other budgets would buy."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.jobs.running import JobRun
from scoring.reports.figures_in_words import finite
from scoring.reports.plan_requests import PlanRequest
from scoring.reports.plans.offers import offers_in
from scoring.reports.references.correlations import compare_gains
from scoring.reports.references.human import HumanScores, HumanSide, judgements_of, without_severity
from scoring.reports.references.library import Library
from scoring.reports.references.single_scores import noise_ceiling
from scoring.reports.references.trial import Trial
from scoring.reports.study import Study
from scoring.stats.plan_search import SMALLEST_SHARE, Plan, PlanSearch, SearchResult
from scoring.stats.standings import Standings
from scoring.stats.uncertainty import Estimate

MOST_PLANS = 40
BUDGETS_ON_THE_CURVE = 8


@dataclass(frozen=True)
class MeasuredPlan:
    references: list[str]
    # Of the segments, for which the last reference is bought.
    share: float
    cost: float
    # Never above what choosing reaches on documents that it has not seen.
    held_out: Estimate
    where_chosen: float

    @property
    def name(self) -> str:
        *whole, last = self.references
        return " + ".join([*whole, last if self.share == 1 else f"{self.share:.0%} of {last}"])


@dataclass(frozen=True)
class Plans:
    request: PlanRequest
    human: HumanSide
    is_without_severity: bool
    # Best first, as in the standings.
    plans: list[MeasuredPlan]
    standings: Standings
    # How many more were tried and are not among them, apart from top-ups that gain nothing.
    unlisted: int
    is_exhaustive: bool
    # The best whole plan at each of some budgets.
    curve: dict[float, MeasuredPlan]
    ceiling: Estimate
    documents: int
    scored: tuple[str, ...]
    left_out: list[str]
    signature: str


def _human_scores(study: Study, name: str | None) -> HumanScores:
    humans = judgements_of(study)
    if not humans:
        raise Refused("Plans are measured against people, and nothing has been rated or imported yet.")
    if name is None:
        return max(humans, key=lambda human: len(human.cells))
    for human in humans:
        if name_key(human.side.name) == name_key(name):
            return human
    raise Refused(
        f"There is no judgement {quoted(name)}. Choose from {listed(human.side.name for human in humans)}."
    )


def _measured(search: PlanSearch, plan: Plan, result: SearchResult) -> MeasuredPlan:
    measured = search.judged.clusters.measure(search.samples(plan).jackknife, len(search.judged.human))
    value = finite(np.minimum(search.value(plan), result.held_out))
    places = plan.whole if plan.partial is None else (*plan.whole, plan.partial)
    return MeasuredPlan(
        references=[search.offers[place].name for place in places],
        share=1 if plan.partial is None else plan.share,
        cost=search.cost(plan),
        held_out=replace(measured, value=value).estimate("No half of the documents gives a figure.", -1, 1),
        where_chosen=search.value(plan),
    )


def _useful(plans: list[Plan]) -> list[Plan]:
    """A reference for part of the segments must do better than going without it."""
    return [
        plan
        for place, plan in enumerate(plans)
        if plan.partial is None or Plan(plan.whole) not in plans[:place]
    ]


def _worth_showing(search: PlanSearch, useful: list[Plan]) -> list[Plan]:
    """The best ones, and those that no cheaper one beats."""
    bargains = []
    lowest_cost = math.inf
    for plan in useful:
        if search.cost(plan) < lowest_cost:
            lowest_cost = search.cost(plan)
            bargains.append(plan)
    shown = list(dict.fromkeys([*bargains, *useful]))[:MOST_PLANS]
    return sorted(shown, key=useful.index)


def _standings(search: PlanSearch, names: dict[Plan, str]) -> Standings:
    """Of all pairs, since the data has chosen which plan is first."""
    pairs = list(combinations(names, 2))
    judged = search.judged
    differences = [
        judged.clusters.measure(
            search.samples(first).jackknife - search.samples(second).jackknife, len(judged.human)
        )
        for first, second in pairs
    ]
    named_pairs = [(names[first], names[second]) for first, second in pairs]
    return Standings(list(names.values()), dict(zip(named_pairs, compare_gains(differences), strict=True)))


def _curve(search: PlanSearch) -> dict[float, MeasuredPlan]:
    """From the cheapest reference to all of them."""
    places = range(len(search.offers))
    cheapest = min(search.cost(Plan((place,))) for place in places)
    dearest = search.cost(Plan(tuple(places)))
    budgets = np.linspace(cheapest, dearest, BUDGETS_ON_THE_CURVE).round(9).tolist()
    if len(places) <= BUDGETS_ON_THE_CURVE // 2:
        sets = (chosen for size in places for chosen in combinations(places, size + 1))
        budgets = [search.cost(Plan(chosen)) for chosen in sets]
    curve = {}
    for budget in sorted(set(budgets)):
        result = search.search(budget, with_partial=False)
        if result.plans:
            curve[budget] = _measured(search, result.plans[0], result)
    return curve


def _why_no_plan(search: PlanSearch, budget: float) -> str:
    cheapest = min(search.cost(Plan((place,))) for place in range(len(search.offers)))
    if budget < cheapest * SMALLEST_SHARE:
        return (
            f"A budget of {budget:g} buys no reference for even {SMALLEST_SHARE:.0%} of the segments. "
            f"The cheapest costs {cheapest:g} a segment."
        )
    return "No plan can be measured: the judged texts are too few, or their scores are all the same."


def plan_references(run: JobRun, study: Study, request: PlanRequest) -> Plans:
    human = _human_scores(study, request.judgement)
    library = Library(run, study)
    if request.metric in library.unavailable:
        raise Refused(library.unavailable[request.metric])
    adjusted = without_severity(human)
    trial = Trial(library, adjusted or human)
    prices = {name: price for name, price in request.prices.items() if price is not None}
    offered = offers_in(trial, request.metric, prices)
    run.report(0.4, "Trying plans")
    search = PlanSearch(trial.judged(offered.mask), trial.headline, offered.offers)
    result = search.search(request.budget)
    if not result.plans:
        raise Refused(_why_no_plan(search, request.budget))
    useful = _useful(result.plans)
    shown = {plan: _measured(search, plan, result) for plan in _worth_showing(search, useful)}
    run.report(0.6, "Trying other budgets")
    return Plans(
        request=request,
        human=human.side,
        is_without_severity=adjusted is not None,
        plans=list(shown.values()),
        standings=_standings(search, {plan: measured.name for plan, measured in shown.items()}),
        unlisted=len(useful) - len(shown),
        is_exhaustive=result.is_exhaustive,
        curve=_curve(search),
        ceiling=noise_ceiling(human, offered.mask),
        documents=trial.documents_in(offered.mask),
        scored=trial.translations_in(offered.mask),
        left_out=offered.left_out,
        signature=library.signatures[request.metric],
    )
