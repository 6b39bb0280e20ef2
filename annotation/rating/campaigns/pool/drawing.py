"""A rater's next passage from a pool."""

import random
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q

from annotation.common.errors import Refused
from annotation.projects.lifecycle import lock_project
from annotation.projects.models import Member
from annotation.rating.campaigns.budgets import TIME_RESERVE, Commitment, Effort, Ledger
from annotation.rating.campaigns.design import budget_of
from annotation.rating.campaigns.eligibility import Eligibility
from annotation.rating.campaigns.given_work import given_work
from annotation.rating.campaigns.new_assignments import (
    PlannedAssignment,
    PlannedColumn,
    exercises_due,
    store_claim,
)
from annotation.rating.campaigns.passages import source_words
from annotation.rating.campaigns.pool.claims import idle_claims, settle_claims, take_up_again
from annotation.rating.campaigns.pool.outlook import Outlook, outlook_of
from annotation.rating.campaigns.pool.stock import Stock, current_stock, keep_stock, kept_stock
from annotation.rating.models import Aim, Assignment, AssignmentStatus, Campaign, OpenLink, Purpose
from scoring.design.priorities import UNKNOWN, priorities
from scoring.design.screens import ANYONE, Barred, Screen

# Without a limit per rater, an attention check comes as if so many passages were still ahead.
PASSAGES_ASSUMED_AHEAD = 4

CLOSED = "This pool is closed."
NOT_YOURS = "This pool is for other raters."
LIMIT_REACHED = "You have done all the passages that one rater may."
NOTHING_LEFT = "No passage is left for you just now."
BUDGET_USED = "The study has all the ratings that its budget allows just now."


class _Choice(NamedTuple):
    planned: PlannedAssignment
    # None for practice or a check.
    screen: Screen | None


def next_screen(
    aim: str, stock: Stock, outlook: Outlook | None, generator: random.Random, barred: Barred = ANYONE
) -> Screen | None:
    """The one that the aim wants most, whatever it costs."""
    known = outlook.prospects if outlook else {}
    prospects = [known.get(translation, UNKNOWN) for translation in stock.translations]
    return stock.screens(generator).propose(priorities(aim, prospects, stock.given), barred)


class _Draw:
    """What one rater would get from a pool now. It stores nothing."""

    def __init__(self, member: Member, campaign: Campaign, stock: Stock, generator: random.Random) -> None:
        self.member = member
        self.campaign = campaign
        self.stock = stock
        self.generator = generator
        self.numbers = {translation: number for number, translation in enumerate(stock.translations)}
        self.eligibility = Eligibility(member.project, given_work(member.project, member=member), only=member)
        self.ledger = Ledger(campaign, stock.pace)

    @cached_property
    def passages_done(self) -> int:
        own = self.member.assignments.filter(campaign=self.campaign, exercise=None)
        return own.filter(submitted_at__isnull=False).count()

    @cached_property
    def passages_allowed(self) -> int | None:
        most = most_passages(
            self.campaign, self.member.participant.link if self.member.is_participant else None
        )
        return None if most is None else max(0, most - self.passages_done)

    def _barred(self) -> Barred:
        seen = defaultdict[int, set[int]](set)
        for index, passage in enumerate(self.stock.passages):
            if passage.document in self.eligibility.given:
                shown = self.eligibility.seen(passage.document, passage.positions, self.campaign.protocol)
                seen[index].update(self._numbered(shown.get(self.member.pk, frozenset())))
        return Barred(self._numbered(self.eligibility.known[self.member.pk]), seen)

    def _numbered(self, translations: frozenset[int]) -> set[int]:
        return {self.numbers[key] for key in translations if key in self.numbers}

    def _passage(self) -> _Choice:
        if self.passages_allowed == 0:
            raise Refused(LIMIT_REACHED)
        outlook = None if self.campaign.aim == Aim.EVEN else outlook_of(self.campaign)
        screen = next_screen(self.campaign.aim, self.stock, outlook, self.generator, self._barred())
        if screen is None:
            raise Refused(NOTHING_LEFT)
        passage = self.stock.passages[screen.passage]
        shown = sorted(self.stock.translations[number] for number in screen.translations)
        columns = tuple(PlannedColumn(key, passage.gaps.get(key, ())) for key in shown)
        planned = PlannedAssignment(passage.document, passage.positions, columns)
        self._check_budget(planned, passage.words)
        return _Choice(planned, screen)

    def _check_budget(self, planned: PlannedAssignment, words: int) -> None:
        minutes = TIME_RESERVE * self.stock.pace.minutes_for(words * len(planned.columns))
        more = Commitment(planned.judgements, {self.member: Effort(minutes, 1, len(planned.passage))})
        if not self.ledger.has_room(budget_of(self.campaign), more):
            raise Refused(BUDGET_USED)

    def _exercise(self, planned: PlannedAssignment) -> _Choice:
        words = source_words(self.member.project, [planned.document])[planned.document]
        self._check_budget(planned, sum(words[planned.passage.start - 1 : planned.passage.stop - 1]))
        return _Choice(planned, None)

    def choose(self) -> _Choice:
        """Practice comes first, and checks at random among the passages. Raises Refused with the reason."""
        rater = self.member.pk
        if rater not in self.eligibility.available or not is_for(self.campaign, self.member):
            raise Refused(NOT_YOURS)
        due = exercises_due(self.member.project, self.eligibility, [rater], self.campaign.protocol)
        own = [(planned, planned.exercise) for planned in due.get(rater, ()) if planned.campaign is None]
        practice = [planned for planned, exercise in own if exercise and exercise.purpose == Purpose.PRACTICE]
        checks = [planned for planned, exercise in own if exercise and exercise.purpose == Purpose.CHECK]
        try:
            passage = self._passage()
        except Refused:
            # What they have rated is still to be checked. But no one practises for work that is not there.
            if checks and self.passages_done:
                return self._exercise(checks[0])
            raise
        if practice:
            return self._exercise(practice[0])
        ahead = PASSAGES_ASSUMED_AHEAD if self.passages_allowed is None else self.passages_allowed
        if self.generator.randrange(len(checks) + ahead) < len(checks):
            return self._exercise(self.generator.choice(checks))
        return passage

    def has_free_place(self, assignment: Assignment) -> bool:
        """Whether no one has drawn a lapsed claim's texts since."""
        shown = self._numbered(frozenset(assignment.columns.values_list("translation", flat=True)))
        for index, passage in enumerate(self.stock.passages):
            if (passage.document, passage.positions) == (assignment.document_id, assignment.passage):
                return all(self.stock.short[number][index] for number in shown)
        return False

    def resumable(self) -> Assignment | None:
        """The rater's lapsed claim, if it can go on without anything being paid for twice."""
        lapsed = self.member.assignments.open().filter(campaign=self.campaign, is_lapsed=True)
        budget = budget_of(self.campaign)
        for assignment in lapsed:
            # Practice and checks are no one else's to draw.
            is_free = assignment.exercise_id or (
                self.passages_allowed != 0 and self.has_free_place(assignment)
            )
            if is_free and self.ledger.has_room(budget, self.ledger.to_resume(assignment)):
                return assignment
        return None


def most_passages(campaign: Campaign, link: OpenLink | None) -> int | None:
    """For one rater, without practice and checks."""
    limits = [campaign.most_per_rater, link.passages if link else None]
    return min(filter(None, limits), default=None)


def is_for(campaign: Campaign, member: Member) -> bool:
    if member.is_participant:
        return member.participant.link.campaign_id == campaign.pk
    return campaign.has_all_raters or campaign.raters.filter(pk=member.pk).exists()


def pools_for(member: Member) -> list[Campaign]:
    """Those that are open to the member, or that they have drawn from."""
    pools = member.project.campaigns.filter(is_pool=True, is_opened=True)
    own = Q(pk__in=member.assignments.values("campaign"))
    return [pool for pool in pools.filter(Q(is_finished=False) | own) if is_for(pool, member)]


def _held_work(member: Member, campaign: Campaign) -> Assignment | None:
    return member.assignments.held().filter(campaign=campaign).order_by("position").first()


def _check_is_open(campaign: Campaign) -> None:
    if campaign.project.halted:
        raise Refused(campaign.project.halted)
    if not campaign.is_open_pool:
        raise Refused(CLOSED)


@transaction.atomic
def draw(member: Member, campaign: Campaign, generator: random.Random | None = None) -> Assignment:
    """A rater holds one claim at a time, so drawing twice gives the same passage."""
    # Unpredictable by default: a known seed would let raters work out their columns.
    generator = generator or random.Random()
    project = member.project
    lock_project(project)
    campaign = project.campaigns.get(pk=campaign.pk)
    if held := _held_work(member, campaign):
        return held
    _check_is_open(campaign)
    settle_claims(campaign)
    if held := _held_work(member, campaign):
        return held
    stock = current_stock(campaign)
    drawing = _Draw(member, campaign, stock, generator)
    if lapsed := drawing.resumable():
        take_up_again(lapsed, campaign)
        return lapsed
    planned, screen = drawing.choose()
    assignment = store_claim(member, campaign, planned, generator)
    if screen:
        stock.note(screen)
    stock.as_of = (stock.as_of[0], assignment.pk)
    keep_stock(campaign, stock)
    return assignment


def settled_stock(campaign: Campaign) -> Stock:
    """For pages, which take the project's lock only if something has changed."""
    stock = kept_stock(campaign)
    if stock and not idle_claims(campaign).exists():
        return stock
    with transaction.atomic():
        lock_project(campaign.project)
        settle_claims(campaign)
        return current_stock(campaign)


class PoolStanding(NamedTuple):
    campaign: Campaign
    # Real passages, without practice and checks.
    submitted: int
    is_holding: bool
    # Why the rater cannot draw, or empty.
    obstacle: str

    @property
    def can_draw(self) -> bool:
        return not self.obstacle and not self.is_holding

    @property
    def has_run_out(self) -> bool:
        """Unlike a pause, this is no reason to wait."""
        return self.obstacle in (CLOSED, LIMIT_REACHED, NOTHING_LEFT, BUDGET_USED)


def pool_standing(member: Member, campaign: Campaign) -> PoolStanding:
    own = member.assignments.filter(campaign=campaign, exercise=None)
    submitted = own.filter(status=AssignmentStatus.SUBMITTED).count()
    if _held_work(member, campaign):
        return PoolStanding(campaign, submitted, is_holding=True, obstacle="")
    try:
        _check_is_open(campaign)
        drawing = _Draw(member, campaign, settled_stock(campaign), random.Random())
        if not drawing.resumable():
            drawing.choose()
    except Refused as refusal:
        return PoolStanding(campaign, submitted, is_holding=False, obstacle=str(refusal))
    return PoolStanding(campaign, submitted, is_holding=False, obstacle="")
