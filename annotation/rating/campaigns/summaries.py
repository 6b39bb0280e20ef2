"""A campaign's design and coverage, as Progress and its own page tell them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from annotation.common.phrasing import counted, listed
from annotation.projects.members.standing import Standing
from annotation.projects.models import Project
from annotation.rating.campaigns.budgets import amount_in_words
from annotation.rating.campaigns.coverage import Coverage, PassageCoverage, Places, Survey
from annotation.rating.campaigns.design import Design, design_of
from annotation.rating.models import OPEN_STATUSES, Aim, AssignmentStatus, Campaign, ProtocolName

PASSAGES_ON_PROGRESS = 5


class CoverageRow(NamedTuple):
    name: str
    # In the order of the campaign's translations. None where one cannot be shown.
    places: list[Places | None]
    short: int


def _supply_in_words(design: Design, project: Project) -> list[str]:
    sentences = []
    if design.screen_size < len(design.translations):
        sentences.append(
            f"{len(design.translations):,} translations, up to {design.screen_size} on a screen."
        )
    if design.pool:
        sentences.append(f"A pool, with the aim: {Aim(design.pool.aim).label.lower()}.")
    if design.pool and design.pool.most_per_rater:
        sentences.append(f"At most {counted(design.pool.most_per_rater, 'screen')} for one rater.")
    if design.budget and not design.pool:
        sentences.append(
            f"The budget is {amount_in_words(design.budget.amount, design.budget.unit, project)}."
        )
    return sentences


def design_in_words(design: Design, project: Project) -> str:
    if design.raters_wanted:
        raters = f"{counted(design.raters_wanted, 'rater')} per passage"
    else:
        raters = "Every rater gets every passage"
    if design.raters is not None:
        raters += f", of {counted(len(design.raters), 'chosen translator')}"
    documents = "All documents" if design.documents is None else counted(len(design.documents), "document")
    parts = [documents]
    if design.length:
        parts.append(f"segments {design.start} to {design.start + design.length - 1}")
    elif design.start > 1:
        parts.append(f"from segment {design.start}")
    if design.passage_words:
        parts.append(f"in passages of about {design.passage_words:,} words")
    if design.own_passages:
        parts.append(f"{len(design.own_passages):,} with chosen passages")
    what = f"{ProtocolName(design.task.protocol).label}. {raters}. {', '.join(parts)}."
    return " ".join([what, *_supply_in_words(design, project)])


@dataclass
class CampaignSummary:
    campaign: Campaign
    coverage: Coverage

    @cached_property
    def translations(self) -> dict[int, str]:
        return dict(self.campaign.translations.values_list("pk", "name"))

    @property
    def design(self) -> str:
        return design_in_words(self.coverage.design, self.campaign.project)

    @cached_property
    def _texts_by_state(self) -> Counter[Places]:
        texts = Counter[Places]()
        for passage in self.coverage.passages:
            for translation, places in passage.places.items():
                texts[places] += passage.texts(translation)
        return texts

    @cached_property
    def totals(self) -> Places:
        """Over single texts. Ratings beyond what one wants make up for no other, so they are not in these."""
        wanted = done = under_way = 0
        for places, texts in self._texts_by_state.items():
            wanted += texts * places.wanted
            done += texts * min(places.counted, places.wanted)
            under_way += texts * min(places.open, max(0, places.wanted - places.counted))
        return Places(wanted, done, under_way)

    @property
    def surplus(self) -> int:
        """The ratings beyond those wanted, such as those of anchors."""
        return sum(
            texts * max(0, places.filled - places.wanted) for places, texts in self._texts_by_state.items()
        )

    @cached_property
    def short_passages(self) -> list[PassageCoverage]:
        return self.coverage.short_passages

    @property
    def passages_to_show(self) -> list[PassageCoverage]:
        """Those that fall short come first. A pool is mostly undrawn, so there it is those that are begun."""
        if self.campaign.is_pool:
            return sorted(self.coverage.passages, key=lambda passage: not passage.is_begun)
        return sorted(self.coverage.passages, key=lambda passage: not passage.short)

    def row(self, passage: PassageCoverage) -> CoverageRow:
        name = self.coverage.survey.documents.name_of(passage.document, passage.passage)
        return CoverageRow(name, [passage.places.get(key) for key in self.translations], passage.short)

    @property
    def first_short_rows(self) -> list[CoverageRow]:
        return [self.row(passage) for passage in self.short_passages[:PASSAGES_ON_PROGRESS]]

    @cached_property
    def cause(self) -> str:
        """The people whose work would have filled the short passages, but fills no place."""
        standings = self.coverage.eligibility.standings
        lost = Counter[int]()
        for document in {passage.document for passage in self.short_passages}:
            for work in self.coverage.survey.given.get(document, ()):
                standing = standings[work.rater]
                cannot_come = work.status in OPEN_STATUSES and standing != Standing.AVAILABLE
                is_left_out = work.status == AssignmentStatus.SUBMITTED and standing == Standing.LEFT_OUT
                if (cannot_come or is_left_out) and self.coverage.is_its_work(work):
                    lost[work.rater] += 1
        if not lost:
            return ""
        members = self.coverage.eligibility.members
        people = [
            f"{number:,} of {members[rater].name} ({standings[rater].label.lower()})"
            for rater, number in lost.most_common()
        ]
        return f"These assignments fill no place: {listed(people, most=4)}."


def summarise(campaign: Campaign, survey: Survey) -> CampaignSummary:
    return CampaignSummary(campaign, Coverage(survey, design_of(campaign), campaign))


def running_campaigns(project: Project) -> list[CampaignSummary]:
    """Those that are handed out. The ones that fall short come first."""
    campaigns = list(project.campaigns.filter(is_finished=False, is_pool=False))
    if not campaigns:
        return []
    survey = Survey(project)
    summaries = [summarise(campaign, survey) for campaign in campaigns]
    return sorted(summaries, key=lambda summary: not summary.short_passages)
