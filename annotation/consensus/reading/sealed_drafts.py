"""The one way to read drafts other than one's own, so that the seal is kept in one place."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from django.db.models import QuerySet
from rapidfuzz.distance import Indel

from annotation.common.words import words_of
from annotation.consensus.models import Draft, DraftSegment, RoundText, Stage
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


def machine_outputs_of(text: RoundText) -> list[DraftOrOutput]:
    if text.stage == Stage.DRAFTING:
        return []
    entries = text.round.history.filter(action="machine-shown").select_related("translation")
    outputs = [entry.translation for entry in entries if entry.translation]
    wordings: dict[int, dict[int, str]] = defaultdict(dict)
    segments = TranslatedSegment.objects.filter(translation__in=outputs, segment__document=text.document_id)
    for translation_id, position, wording in segments.values_list("translation", "segment__position", "text"):
        wordings[translation_id][position] = wording
    if outputs:
        wordings.update((seen.translation_id, dict(seen.wordings)) for seen in text.seen_outputs.all())
    return [
        DraftOrOutput(f"Machine output {number}", wordings[output.pk], None, output)
        for number, output in enumerate(outputs, 1)
    ]


def differences(text: RoundText, drafts: list[DraftOrOutput]) -> list[float]:
    """For each segment, the mean share of words that two drafts do not have in common."""
    shares = []
    for position in text.positions:
        words = [words_of(draft.wordings[position]) for draft in drafts]
        distances = [Indel.normalized_distance(first, second) for first, second in combinations(words, 2)]
        shares.append(round(fmean(distances), 3))
    return shares
