"""The one way to read drafts other than one's own, so that the seal is kept in one place."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from django.db.models import QuerySet
from rapidfuzz.distance import Indel

from annotation.common.words import words_of
from annotation.consensus.joins import prose_at, whole_ranges
from annotation.consensus.models import PUBLICATIONS, Draft, DraftSegment, HistoryEntry, RoundText, Stage
from annotation.projects.models import TranslatedSegment, Translation


@dataclass
class DraftOrOutput:
    """A draft or a machine output.

    Its label gives no translation's name away, since the panel may also rate.
    """

    label: str
    wordings: dict[int, str]
    draft: Draft | None = None
    translation: Translation | None = None


def unsealed(drafts: QuerySet[Draft]) -> QuerySet[Draft]:
    """The seal holds against everyone until all are in. A draft never handed in stays sealed for good."""
    return drafts.exclude(text__stage=Stage.DRAFTING).exclude(handed_in_at=None)


def drafts_of(text: RoundText) -> list[DraftOrOutput]:
    """As `unsealed`, but by the stage that the text has in memory, which may not be saved yet."""
    if text.stage == Stage.DRAFTING:
        return []
    drafts = list(text.drafts.exclude(handed_in_at=None).select_related("origin"))
    wordings: dict[int, dict[int, str]] = defaultdict(dict)
    segments = DraftSegment.objects.filter(draft__in=drafts)
    for draft_id, position, wording in segments.values_list("draft", "position", "wording"):
        wordings[draft_id][position] = wording
    return [
        DraftOrOutput(f"Draft {number}", wordings[draft.pk], draft, draft.origin)
        for number, draft in enumerate(drafts, 1)
    ]


def outputs_shown(
    showings: Iterable[HistoryEntry], wordings: Mapping[int, dict[int, str]], until: int | None
) -> list[DraftOrOutput]:
    """The outputs that have some of a document, and were shown before the history entry `until`, if any.

    `wordings` are the document's, by translation. An output has the same label in all of a round.
    """
    outputs = []
    for number, showing in enumerate(showings, 1):
        its_wordings = wordings.get(showing.translation_id or 0)
        if its_wordings and (until is None or showing.pk < until):
            outputs.append(DraftOrOutput(f"Machine output {number}", its_wordings, None, showing.translation))
    return outputs


def machine_outputs_of(text: RoundText) -> list[DraftOrOutput]:
    """What is shown after a text has been published has no part in it."""
    if text.stage == Stage.DRAFTING:
        return []
    showings = list(text.round.history.filter(action="machine-shown").select_related("translation"))
    if not showings:
        return []
    wordings: dict[int, dict[int, str]] = defaultdict(dict)
    segments = TranslatedSegment.objects.filter(
        translation__in=[showing.translation_id for showing in showings], segment__document=text.document_id
    )
    for translation_id, position, wording in segments.values_list("translation", "segment__position", "text"):
        wordings[translation_id][position] = wording
    wordings.update((seen.translation_id, dict(seen.wordings)) for seen in text.seen_outputs.all())
    published_at = None
    if text.stage == Stage.PUBLISHED:
        published_at = text.history.filter(action__in=PUBLICATIONS).latest("pk").pk
    return outputs_shown(showings, wordings, published_at)


def differences(text: RoundText, drafts: list[DraftOrOutput]) -> list[float]:
    """For each segment, the mean share of words that two drafts do not have in common.

    Segments that any draft has joined are compared as one.
    """
    shares = []
    for positions in whole_ranges(text.positions, *(draft.wordings for draft in drafts)):
        words = [words_of(prose_at(draft.wordings, positions)) for draft in drafts]
        distances = [Indel.normalized_distance(first, second) for first, second in combinations(words, 2)]
        shares += [round(fmean(distances), 3)] * len(positions)
    return shares
