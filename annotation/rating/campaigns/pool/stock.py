"""What a pool has left to give: its coverage, in the form that `scoring.design` chooses from.

Working coverage out takes too long for every draw, so it is kept. A draw brings it up to date. Anything else
that changes coverage is a line in the audit log, a new assignment or a lapse, and has it made anew.
"""

import random
from datetime import datetime, timedelta

from django.db.models import Max
from django.utils import timezone
from pydantic import BaseModel

from annotation.rating.campaigns.coverage import Coverage, Survey
from annotation.rating.campaigns.design import design_of
from annotation.rating.campaigns.estimates import Pace, pace_of
from annotation.rating.campaigns.walk_order import in_walk_order
from annotation.rating.models import Assignment, Campaign, PoolState
from scoring.design.meetings import Meetings
from scoring.design.screens import Screen, Screens

# The raters' pace changes with no event.
LONGEST_KEPT = timedelta(minutes=5)


class StockedPassage(BaseModel):
    document: int
    first: int
    last: int
    words: int
    # By the id of each translation that has any.
    gaps: dict[int, tuple[int, ...]] = {}

    @property
    def positions(self) -> range:
        return range(self.first, self.last + 1)

    def texts_of(self, translation: int) -> int:
        return len(self.positions) - len(self.gaps.get(translation, ()))


class Stock(BaseModel):
    # The ids of the project's newest event and assignment.
    as_of: tuple[int, int]
    made_at: datetime
    pace: Pace
    per_screen: int
    raters_wanted: int
    # Ids. All else goes by their places in this list.
    translations: list[int]
    passages: list[StockedPassage]
    # By translation: the ratings that each passage lacks, and the passages that have or await any.
    short: list[list[int]]
    given: list[int]
    # Two translations, and how often they have stood side by side.
    meetings: list[tuple[int, int, int]]

    def screens(self, generator: random.Random) -> Screens:
        meetings = Meetings()
        meetings.counts.update({(first, second): count for first, second, count in self.meetings})
        return Screens(self.short, self.per_screen, meetings, generator)

    def note(self, screen: Screen) -> None:
        screens = self.screens(random.Random())
        for translation in screen.translations:
            if self.short[translation][screen.passage] == self.raters_wanted:
                self.given[translation] += 1
        screens.note(screen)
        self.keep_meetings(screens.meetings)

    def keep_meetings(self, meetings: Meetings) -> None:
        self.meetings = [(*pair, count) for pair, count in meetings.counts.items()]


def newest_changes(campaign: Campaign) -> tuple[int, int]:
    project = campaign.project
    event = project.events.aggregate(newest=Max("pk", default=0))["newest"]
    assignment = Assignment.objects.of(project).aggregate(newest=Max("pk", default=0))["newest"]
    return event, assignment


def take_stock(campaign: Campaign) -> Stock:
    as_of = newest_changes(campaign)
    design = design_of(campaign)
    survey = Survey(campaign.project)
    coverage = Coverage(survey, design, campaign)
    walk = in_walk_order(coverage)
    translations = sorted(design.translations)
    numbers = {translation: number for number, translation in enumerate(translations)}
    short = [[0] * len(walk) for _ in translations]
    given = [0] * len(translations)
    passages = []
    for index, part in enumerate(walk):
        for translation, places in part.places.items():
            short[numbers[translation]][index] = places.short
            given[numbers[translation]] += min(1, places.filled)
        passages.append(
            StockedPassage(
                document=part.document,
                first=part.passage[0],
                last=part.passage[-1],
                words=survey.documents.words_in(part.document, part.passage),
                gaps={translation: gaps for translation, gaps in part.gaps.items() if gaps},
            )
        )
    stock = Stock(
        as_of=as_of,
        made_at=timezone.now(),
        pace=pace_of(campaign.project, survey.documents, campaign.protocol),
        per_screen=design.screen_size,
        raters_wanted=design.raters_wanted or 1,
        translations=translations,
        passages=passages,
        short=short,
        given=given,
        meetings=[],
    )
    shown = (work.translations & design.translations for work in coverage.all_filling())
    stock.keep_meetings(Meetings([numbers[key] for key in screen] for screen in shown))
    return stock


def kept_stock(campaign: Campaign) -> Stock | None:
    """None if it is out of date."""
    stored = PoolState.objects.filter(campaign=campaign).values_list("stock", flat=True).first()
    if stored is None:
        return None
    stock = Stock.model_validate(stored)
    is_current = stock.as_of == newest_changes(campaign) and timezone.now() - stock.made_at < LONGEST_KEPT
    return stock if is_current else None


def keep_stock(campaign: Campaign, stock: Stock | None) -> None:
    """Needs the project's lock."""
    stored = stock.model_dump(mode="json", exclude_defaults=True) if stock else None
    if not PoolState.objects.filter(campaign=campaign).update(stock=stored):
        PoolState.objects.create(campaign=campaign, stock=stored)


def current_stock(campaign: Campaign) -> Stock:
    """Needs the project's lock."""
    stock = kept_stock(campaign)
    if stock is None:
        stock = take_stock(campaign)
        keep_stock(campaign, stock)
    return stock
