"""How much is enough: the judgements, hours and pay that would detect a difference."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from annotation.common.api_bodies import Body, Name
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.projects.members.standing import available_translators
from annotation.projects.models import Project
from annotation.rating.campaigns.design import MOST_COLUMNS
from annotation.rating.campaigns.estimates import Pace, pace_of
from annotation.rating.campaigns.passages import Documents
from annotation.rating.campaigns.pay import mean_pay
from annotation.rating.judgements import campaign_judgements
from annotation.rating.models import ProtocolName
from scoring.design.sample_size import Pilot, documents_needed
from scoring.models import Report
from scoring.stats.levels import FEWEST_DOCUMENTS, LEVEL


class SizeQuestion(Body):
    difference: Annotated[float, Field(ge=1e-6, le=1e9, description="In points of the judgement's scale.")]
    judgement: Annotated[Name | None, Field(description="As in `ranking`. By default the first.")] = None
    translations: Annotated[int | None, Field(ge=2, le=1000, description="By default the pilot's.")] = None
    power: Annotated[int, Field(ge=50, le=99, description="The chance to detect it, in percent.")] = 80
    hourly_rate: Annotated[float | None, Field(ge=0, le=1e9, description="By default the raters'.")] = None


@dataclass(frozen=True)
class StudySize:
    purpose: str
    translations: int
    documents: int
    judgements: int
    minutes: float
    # None without any rate.
    pay: Decimal | None


@dataclass(frozen=True)
class SizeAnswer:
    judgement: str
    pilot: Pilot
    pace: Pace
    sizes: list[StudySize]


def pilots_in(ranking: Report) -> dict[str, Pilot]:
    """By judgement."""
    return {name: Pilot(**fields) for name, fields in ranking.settings.get("pilots", ())}


def _chosen_judgement(pilots: dict[str, Pilot], name: str | None) -> str:
    if not pilots:
        raise Refused(
            f"It takes a pilot: two translations judged on {FEWEST_DOCUMENTS} documents or more. "
            "Run one, or import the judgements of an earlier study."
        )
    if name is not None and name not in pilots:
        raise Refused(f"{quoted(name)} is none of {listed(pilots, 20)}.")
    return name or next(iter(pilots))


def how_much_is_enough(
    project: Project, ranking: Report, question: SizeQuestion, *, shows_pay: bool
) -> SizeAnswer:
    """Without `shows_pay`, the raters' own rates are not used."""
    pilots = pilots_in(ranking)
    judgement = _chosen_judgement(pilots, question.judgement)
    pilot = pilots[judgement]
    documents = Documents(project)
    protocols = {own.name: own.campaign.protocol for own in campaign_judgements(project)}
    pace = pace_of(project, documents, protocols.get(judgement, ProtocolName.GRID))
    words_per_segment = sum(map(sum, documents.words.values())) / sum(documents.lengths.values())
    raters = available_translators(project) if shows_pay else []

    def size(purpose: str, translations: int) -> StudySize:
        # At worst it is the only true difference, and then it bears the whole correction.
        level = LEVEL / math.comb(translations, 2)
        needed = max(
            FEWEST_DOCUMENTS, documents_needed(pilot, question.difference, level, question.power / 100)
        )
        segments = math.ceil(needed * pilot.judgements_per_document)
        minutes = pace.minutes_for(round(segments * translations * words_per_segment))
        screens = math.ceil(translations / MOST_COLUMNS)
        if question.hourly_rate is None:
            pay = mean_pay(raters, minutes=minutes, documents=needed * screens, segments=segments * screens)
        else:
            pay = Decimal(question.hourly_rate * minutes / 60)
        return StudySize(purpose, translations, needed, segments * translations, minutes, pay)

    sizes = [size("Between two translations", 2)]
    count = question.translations or pilot.translations
    if count > 2:
        sizes.append(size(f"Between any two of {count:,}", count))
    return SizeAnswer(judgement, pilot, pace, sizes)
