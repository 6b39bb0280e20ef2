"""What a pool's judgements show so far. A worker finds it after each submission: scoring/reports/pools.py."""

from datetime import datetime

from pydantic import BaseModel

from annotation.rating.models import Campaign, PoolState
from scoring.design.priorities import Prospect


class Placing(BaseModel):
    translation: str
    # A penalty is shown as a penalty.
    estimate: float
    judgements: int
    rank_from: int
    rank_to: int


class Outlook(BaseModel):
    as_of: datetime
    # By the translation's id.
    prospects: dict[int, Prospect]
    # Best first.
    placings: list[Placing]
    is_penalty: bool
    # What is decided, in sentences.
    conclusions: list[str]
    is_aim_met: bool
    # The comparison that the aim waits for, and about how many more judgements would decide it.
    open_question: tuple[str, str] | None = None
    more_judgements: int | None = None
    # Of those, what each of the two needs, by its id.
    more_of_each: dict[int, int] = {}
    other_open_questions: int = 0


def outlook_of(campaign: Campaign) -> Outlook | None:
    stored = PoolState.objects.filter(campaign=campaign).values_list("outlook", flat=True).first()
    return None if stored is None else Outlook.model_validate(stored)


def keep_outlook(campaign: Campaign, outlook: Outlook | None) -> None:
    """Needs the project's lock."""
    stored = outlook.model_dump(mode="json") if outlook else None
    PoolState.objects.update_or_create(campaign=campaign, defaults={"outlook": stored})
