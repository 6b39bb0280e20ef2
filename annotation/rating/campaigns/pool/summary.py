"""How a pool stands, as its page and the API tell it."""

import random
from collections import Counter
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from annotation.rating.campaigns.budgets import DECIMALS, TIME_RESERVE, Ledger, amount_in_words
from annotation.rating.campaigns.design import budget_of
from annotation.rating.campaigns.pay import mean_pay, pay_at_rate
from annotation.rating.campaigns.pool.claims import idle_claims
from annotation.rating.campaigns.pool.drawing import next_screen, settled_stock
from annotation.rating.campaigns.pool.outlook import outlook_of
from annotation.rating.campaigns.pool.payees import payees_of
from annotation.rating.campaigns.pool.stock import Stock, kept_stock, take_stock
from annotation.rating.models import Assignment, AssignmentStatus, BudgetUnit, Campaign
from scoring.design.screens import Screen


class Price(NamedTuple):
    judgements: int
    minutes: float
    # None if no one has a rate.
    pay: Decimal | None


class BudgetUse(NamedTuple):
    amount: Decimal
    spent: Decimal
    # For open work.
    set_aside: Decimal

    @property
    def left(self) -> Decimal:
        return max(Decimal(0), self.amount - self.spent - self.set_aside)


class PoolSummary:
    def __init__(self, campaign: Campaign, stock: Stock | None = None) -> None:
        self.campaign = campaign
        self.stock = stock or settled_stock(campaign)
        self.ledger = Ledger(campaign, self.stock.pace)
        self.outlook = outlook_of(campaign)
        self.work = campaign.assignments.filter(exercise=None)

    @property
    def state(self) -> str:
        if not self.campaign.is_opened:
            return "Not opened"
        return "Closed" if self.campaign.is_finished else "Open"

    @cached_property
    def budget(self) -> BudgetUse | None:
        budget = budget_of(self.campaign)
        if budget is None:
            return None
        spent = self.ledger.spent(budget.unit)
        return BudgetUse(budget.amount, spent, self.ledger.committed(budget.unit) - spent)

    @property
    def budget_in_words(self) -> str:
        if self.budget is None:
            return "It has no budget, so raters can draw until nothing is left."
        unit = self.campaign.budget_unit
        amount = amount_in_words(self.budget.amount, unit, self.campaign.project)
        spent, set_aside, left = (
            f"{part:,.{DECIMALS[unit]}f}"
            for part in (self.budget.spent, self.budget.set_aside, self.budget.left)
        )
        return f"Of the budget of {amount}: {spent} spent, {set_aside} set aside for open work, {left} left."

    @cached_property
    def submitted(self) -> int:
        return self.work.filter(status=AssignmentStatus.SUBMITTED).count()

    @cached_property
    def held(self) -> int:
        return self.work.held().count()

    @cached_property
    def lapsed(self) -> list[Assignment]:
        """Those in which something was entered."""
        begun = self.work.filter(status=AssignmentStatus.STARTED, is_lapsed=True)
        return list(begun.select_related("member", "document"))

    @cached_property
    def _left_by_translation(self) -> Counter[int]:
        left = Counter[int]()
        for translation, short in zip(self.stock.translations, self.stock.short, strict=True):
            for passage, lacked in zip(self.stock.passages, short, strict=True):
                if lacked:
                    left[translation] += lacked * passage.texts_of(translation)
        return left

    @property
    def judgements_left(self) -> int:
        return self._left_by_translation.total()

    @property
    def is_too_small_to_decide(self) -> bool:
        """What other translations have left is no help with the open question."""
        needed = self.outlook.more_of_each if self.outlook else {}
        return any(count > self._left_by_translation[key] for key, count in needed.items())

    def _least_set_aside_for(self, screen: Screen) -> Decimal:
        """In the budget's unit. Money is at the lowest rate of any rater."""
        passage = self.stock.passages[screen.passage]
        if self.campaign.budget_unit == BudgetUnit.JUDGEMENTS:
            shown = (self.stock.translations[number] for number in screen.translations)
            return Decimal(sum(map(passage.texts_of, shown)))
        minutes = TIME_RESERVE * self.stock.pace.minutes_for(passage.words * len(screen.translations))
        if self.campaign.budget_unit == BudgetUnit.HOURS:
            return Decimal(minutes / 60)
        fees = (
            pay_at_rate(payee, minutes=minutes, documents=1, segments=len(passage.positions))
            for payee in payees_of(self.campaign)
        )
        return min((fee for fee in fees if fee is not None), default=Decimal(0))

    @cached_property
    def standstill(self) -> str:
        """Why an open pool gives no more, or empty."""
        if not self.campaign.is_open_pool:
            return ""
        # Seeded, so that the page says the same until something changes.
        screen = next_screen(self.campaign.aim, self.stock, self.outlook, random.Random(0))
        if screen is None:
            return "All passages are rated, or are with a rater."
        if self.budget and self.budget.left < self._least_set_aside_for(screen):
            return "The budget has no room for the next screen. To go on, raise it in the design."
        return ""

    @cached_property
    def spent(self) -> Price:
        money = self.ledger.spent(BudgetUnit.MONEY)
        hours = self.ledger.spent(BudgetUnit.HOURS)
        return Price(int(self.ledger.spent(BudgetUnit.JUDGEMENTS)), 60 * float(hours), money or None)

    @cached_property
    def more(self) -> Price | None:
        """What it would take to decide the open question, at what a judgement has cost so far."""
        if self.outlook is None or self.outlook.more_judgements is None:
            return None
        judgements = self.outlook.more_judgements
        if self.spent.judgements and self.spent.minutes:
            times = judgements / self.spent.judgements
            pay = self.spent.pay * Decimal(times) if self.spent.pay else None
            return Price(judgements, self.spent.minutes * times, pay)
        segments = sum(len(passage.positions) for passage in self.stock.passages)
        words = sum(passage.words for passage in self.stock.passages)
        minutes = self.stock.pace.minutes_for(judgements * words // segments)
        rows = judgements // self.stock.per_screen
        screens = rows * len(self.stock.passages) // segments
        raters = payees_of(self.campaign)
        return Price(judgements, minutes, mean_pay(raters, minutes=minutes, documents=screens, segments=rows))


def seems_to_have_run_out(campaign: Campaign) -> bool:
    """Stores nothing, for a page that anyone may fetch. Only a draw tells for certain."""
    if idle_claims(campaign).exists():
        return False
    return bool(PoolSummary(campaign, kept_stock(campaign) or take_stock(campaign)).standstill)
