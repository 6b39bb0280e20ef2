"""What a pool holds and may cost, and opening it to raters."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from django.db import transaction

from annotation.common.errors import Conflict
from annotation.common.phrasing import counted, listed
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.projects.models import Project
from annotation.projects.signals import Data, data_changed
from annotation.rating.campaigns import comparability
from annotation.rating.campaigns.budgets import Ledger, amount_in_words
from annotation.rating.campaigns.coverage import PassageCoverage
from annotation.rating.campaigns.design import Design, design_of
from annotation.rating.campaigns.pay import mean_pay
from annotation.rating.campaigns.pool.payees import newcomers_to
from annotation.rating.campaigns.saved_designs import save_campaign
from annotation.rating.campaigns.tried_designs import TriedDesign
from annotation.rating.campaigns.walk_order import in_walk_order
from annotation.rating.models import Aim, BudgetUnit, Campaign
from scoring.design.links import comparable_groups

ANY_RATER = 0


@dataclass
class Extent:
    """Some of a pool's passages, with the work that they lack."""

    passages: list[PassageCoverage] = field(default_factory=list)
    screens: int = 0
    judgements: int = 0
    minutes: float = 0
    # At the mean of the raters' rates. None if no one has a rate.
    pay: Decimal | None = None

    @property
    def documents(self) -> int:
        return len({passage.document for passage in self.passages})

    def add(self, other: "Extent") -> None:
        self.passages += other.passages
        self.screens += other.screens
        self.judgements += other.judgements
        self.minutes += other.minutes
        if other.pay is not None:
            self.pay = (self.pay or 0) + other.pay

    def cost(self, unit: str) -> Decimal:
        if unit == BudgetUnit.JUDGEMENTS:
            return Decimal(self.judgements)
        return Decimal(self.minutes / 60) if unit == BudgetUnit.HOURS else self.pay or Decimal(0)


class PoolPreview(TriedDesign):
    def __init__(self, campaign: Campaign, design: Design) -> None:
        super().__init__(campaign, design)
        self.raters = [self.members[rater] for rater in self.coverage.raters]
        self.newcomers = newcomers_to(campaign)
        self.payees = [*self.raters, *self.newcomers]
        lacking = [self._extent(passage) for passage in in_walk_order(self.coverage) if passage.short]
        self.whole = Extent()
        for extent in lacking:
            self.whole.add(extent)
        self.affordable = self._within_budget(lacking)

    def _extent(self, passage: PassageCoverage) -> Extent:
        most_lacked = max(places.short for places in passage.places.values())
        screens = sum(
            math.ceil(
                sum(places.short > done for places in passage.places.values()) / self.design.screen_size
            )
            for done in range(most_lacked)
        )
        judgements = sum(places.short * passage.texts(key) for key, places in passage.places.items())
        minutes = self.pace.minutes_for(
            self.documents.words_in(passage.document, passage.passage) * passage.short
        )
        pay = mean_pay(
            self.payees, minutes=minutes, documents=screens, segments=screens * len(passage.passage)
        )
        return Extent([passage], screens, judgements, minutes, pay)

    @cached_property
    def _committed(self) -> Decimal:
        budget = self.design.budget
        return Ledger(self.campaign, self.pace).committed(budget.unit) if budget else Decimal(0)

    @property
    def is_reach_known(self) -> bool:
        """How far a budget in money goes depends on the rates."""
        budget = self.design.budget
        is_in_money = budget is not None and budget.unit == BudgetUnit.MONEY
        return not is_in_money or any(payee.rate is not None for payee in self.payees)

    def _within_budget(self, lacking: list[Extent]) -> Extent:
        budget = self.design.budget
        if budget is None:
            return self.whole
        left = budget.amount - self._committed
        affordable = Extent()
        for extent in lacking:
            left -= extent.cost(budget.unit)
            if left < 0:
                break
            affordable.add(extent)
        return affordable

    @property
    def budget_in_words(self) -> str:
        budget = self.design.budget
        return amount_in_words(budget.amount, budget.unit, self.project) if budget else ""

    def headline(self, verb: str = "Opened") -> str:
        screens = counted(self.whole.screens, "screen")
        holds = f"{verb} a pool of {screens}, with {counted(self.whole.judgements, 'judgement')}."
        return f"{holds} The budget is {self.budget_in_words}." if self.design.budget else holds

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(f"{self.headline()} {self.design}".encode()).hexdigest()

    def _comparable_groups(self) -> list[list[int]]:
        """Who will draw what is not known, so any rater is taken to be like any other."""
        begun = [part for part in self.coverage.passages if part.is_begun]
        known = self.survey.eligibility.known
        can_be_rated = {
            key
            for key in self.design.translations
            if self.newcomers or not self.raters or any(key not in known[rater.pk] for rater in self.raters)
        }
        work = (
            {ANY_RATER: can_be_rated.intersection(part.places)}
            for part in (*begun, *self.affordable.passages)
        )
        return comparable_groups(sorted(self.design.translations), work)

    def _on_raters(self) -> Iterator[str]:
        wanted = self.design.raters_wanted or 1
        if not self.payees:
            yield "No one can draw from it yet. Invite translators, or make an open link."
        elif not self.newcomers and len(self.raters) < wanted:
            yield f"Each text wants {wanted} raters, and so far only {len(self.raters)} can draw."
        budget = self.design.budget
        without_rate = [payee.name for payee in self.payees if payee.rate is None]
        if budget and budget.unit == BudgetUnit.MONEY and without_rate:
            yield f"The budget is in money, so {listed(without_rate)} cannot draw without a rate."

    def _on_reach(self) -> Iterator[str]:
        budget = self.design.budget
        if not self.is_reach_known:
            yield "No one has a rate yet, so it is not known how far the budget goes."
        if budget is None or self.affordable.passages or not self.whole.passages:
            yield from comparability.in_words(self.coverage, self._comparable_groups())
        elif self._committed >= budget.amount:
            committed = amount_in_words(self._committed, budget.unit, self.project)
            yield f"The budget is used up, with {committed} spent or set aside. Raise it to go on."
        else:
            yield (
                "The budget does not cover the next passage in all translations. "
                "Raise it, or cut the documents into shorter passages."
            )

    @cached_property
    def shortfalls(self) -> list[str]:
        return [*self._on_raters(), *self._on_reach()]

    @cached_property
    def remarks(self) -> list[str]:
        remarks = [*self.on_translations(), *self.on_documents()]
        terms = self.design.pool
        if terms and terms.most_per_rater:
            needed = counted(math.ceil(self.affordable.screens / terms.most_per_rater), "rater")
            remarks.append(f"At {counted(terms.most_per_rater, 'screen')} each, it takes {needed}.")
        if terms and terms.aim == Aim.BEST and self.design.budget:
            remarks.append(
                "These figures are for an even spread. Leaders will get more passages, and the rest fewer."
            )
        alone = sum(part.short == 1 and len(part.places) > 1 for part in self.affordable.passages)
        if alone and self.design.screen_size > 1:
            passages = counted(alone, "passage")
            remarks.append(f"In {passages}, just one translation lacks a rating. It is shown alone.")
        return remarks


@transaction.atomic
def open_pool(
    campaign: Campaign, design: Design, *, confirmed: str | None = None, actor: str = COMMAND
) -> PoolPreview:
    """Saves the design first. `confirmed` is the fingerprint of the preview that was agreed to."""
    project = campaign.project
    lock_unless_closed(project)
    save_campaign(campaign, design, actor)
    campaign.refresh_from_db()
    preview = PoolPreview(campaign, design_of(campaign))
    if not campaign.is_open_pool:
        if confirmed not in (None, preview.fingerprint):
            raise Conflict(
                "Things have changed since that preview, so the pool was not opened. Look at it again."
            )
        campaign.is_opened = True
        campaign.is_finished = False
        campaign.save(update_fields=["is_opened", "is_finished"])
        log_event(project, actor, f"{campaign.name}: {preview.headline()}")
        # Its translations may have ratings already, which its aim goes by.
        data_changed.send(Project, project=project, what=[Data.RATINGS])
    return preview
