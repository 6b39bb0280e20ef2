"""What the tables need of every round text, in a number of queries that does not grow with the texts.

Each reader gives for all of a project's texts what the modules beside it give for one, and a test holds them
to that. Texts must be asked for in the order of their ids.
"""

from collections import defaultdict

from django.db.models import F, Max, Q

from annotation.common.sorted_rows import SortedRows
from annotation.consensus.models import (
    PUBLICATIONS,
    Adoption,
    Draft,
    DraftSegment,
    HistoryEntry,
    RoundText,
    SeenOutput,
    Stage,
)
from annotation.consensus.reading.sealed_drafts import DraftOrOutput, outputs_shown, unsealed
from annotation.consensus.reading.working_text import (
    ADOPTION_COLUMNS,
    AdoptionRow,
    after_adoptions,
    wordings_of,
)
from annotation.projects.models import Project, Segment, TranslatedSegment


def _by_holder(rows: list[tuple[int, int, str]]) -> dict[int, dict[int, str]]:
    """Wordings by the id of their draft or translation, and then by position."""
    wordings: dict[int, dict[int, str]] = defaultdict(dict)
    for holder_id, position, wording in rows:
        wordings[holder_id][position] = wording
    return wordings


class SourceReader:
    def __init__(self, project: Project) -> None:
        segments = Segment.objects.filter(document__project=project).annotate(
            text_id=F("document__round_texts")
        )
        self._segments = SortedRows(
            segments.filter(text_id__isnull=False), ["text_id"], ["position", "source"], then_by=("position",)
        )

    def of(self, text: RoundText) -> dict[int, str]:
        """By position. A later import may have lengthened the document beyond the round text."""
        return {
            position: source for position, source in self._segments.take(text.pk) if position <= text.length
        }


class WorkingTextReader:
    def __init__(self, project: Project) -> None:
        adoptions = Adoption.objects.filter(
            Q(text__version=0) | Q(version__lte=F("text__version")), text__round__project=project
        )
        self._adoptions = SortedRows(adoptions, ["text_id"], list(ADOPTION_COLUMNS), then_by=("id",))

    def of(self, text: RoundText) -> dict[int, str]:
        """By position, the wording that was adopted last."""
        return wordings_of(after_adoptions(map(AdoptionRow._make, self._adoptions.take(text.pk))))


class UnsealedDraftReader:
    def __init__(self, project: Project) -> None:
        drafts = unsealed(Draft.objects.filter(text__round__project=project))
        self._drafts: dict[int, list[Draft]] = defaultdict(list)
        for draft in drafts.select_related("origin"):
            self._drafts[draft.text_id].append(draft)
        self._segments = SortedRows(
            DraftSegment.objects.filter(draft__in=drafts),
            ["draft__text_id"],
            ["draft", "position", "wording"],
        )

    def of(self, text: RoundText) -> list[DraftOrOutput]:
        wordings = _by_holder(self._segments.take(text.pk))
        return [
            DraftOrOutput(f"Draft {number}", wordings[draft.pk], draft, draft.origin)
            for number, draft in enumerate(self._drafts[text.pk], 1)
        ]


class MachineOutputReader:
    def __init__(self, project: Project) -> None:
        entries = HistoryEntry.objects.filter(round__project=project, action="machine-shown")
        self._showings: dict[int, list[HistoryEntry]] = defaultdict(list)
        for entry in entries.select_related("translation"):
            self._showings[entry.round_id].append(entry)
        publications = HistoryEntry.objects.filter(
            round__project=project, action__in=PUBLICATIONS, text__stage=Stage.PUBLISHED
        )
        last_publications = publications.values_list("text").annotate(Max("pk")).order_by()
        self._published_at = dict(last_publications) if self._showings else {}
        texts = TranslatedSegment.objects.filter(translation__in=entries.values("translation"))
        in_rounds = texts.annotate(text_id=F("segment__document__round_texts")).filter(text_id__isnull=False)
        self._texts = SortedRows(in_rounds, ["text_id"], ["translation", "segment__position", "text"])
        seen = SeenOutput.objects.filter(text__round__project=project)
        self._seen = SortedRows(seen, ["text_id"], ["translation", "wordings"])

    def of(self, text: RoundText) -> list[DraftOrOutput]:
        if text.stage == Stage.DRAFTING:
            return []
        wordings = _by_holder(self._texts.take(text.pk))
        wordings.update((translation_id, dict(pairs)) for translation_id, pairs in self._seen.take(text.pk))
        return outputs_shown(self._showings[text.round_id], wordings, self._published_at.get(text.pk))
