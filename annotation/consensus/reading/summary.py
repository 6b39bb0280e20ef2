"""What a new round asks of its panel, for the coordinator to read before it opens."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count

from annotation.consensus.models import Draft, Round


class SeatSummary(NamedTuple):
    name: str
    part: str
    segments_to_draft: int


class RoundSummary(NamedTuple):
    name: str
    documents: list[str]
    segments: int
    panel: list[SeatSummary]
    # The names of the translations that it starts from.
    translations: list[str]


def summary_of(round: Round) -> RoundSummary:
    texts = list(round.texts.select_related("document"))
    owed = Draft.objects.filter(text__round=round, handed_in_at=None).annotate(done=Count("segments"))
    to_draft = Counter[int | None]()
    for author_id, length, done in owed.values_list("author", "text__length", "done"):
        to_draft[author_id] += length - done
    takings = round.history.filter(action="draft-taken")
    return RoundSummary(
        name=round.name,
        documents=[text.document.name for text in texts],
        segments=sum(text.length for text in texts),
        panel=[
            SeatSummary(seat.member.name, seat.part, to_draft[seat.member_id])
            for seat in round.seats.select_related("member")
        ],
        translations=[name for name in takings.values_list("translation__name", flat=True) if name],
    )
