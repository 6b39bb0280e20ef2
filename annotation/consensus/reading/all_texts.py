"""What the tables need of every round text, in a number of queries that does not grow with the texts.

Each reader gives for all of a project's texts what the modules beside it give for one, and a test holds them
to that. Texts must be asked for in the order of their ids.
"""

from collections import defaultdict

from django.db.models import F
from django.db.models.functions import Greatest

from annotation.common.sorted_rows import SortedRows
from annotation.consensus.models import (
    Adoption,
    Draft,
    DraftSegment,
    HistoryEntry,
    RoundText,
    SeenOutput,
    Stage,
)
from annotation.consensus.reading.sealed_drafts import DraftOrOutput, unsealed
from annotation.projects.models import Project, Segment, TranslatedSegment, Translation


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
            text__round__project=project, version__lte=Greatest(F("text__version"), 1)
        )
        self._adoptions = SortedRows(
            adoptions, ["text_id"], ["proposal__position", "proposal__wording"], then_by=("id",)
        )

    def of(self, text: RoundText) -> dict[int, str]:
        """By position, the wording that was adopted last."""
        return dict(self._adoptions.take(text.pk))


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
        self._outputs: dict[int, list[Translation]] = defaultdict(list)
        for entry in entries.select_related("translation"):
            if entry.translation:
                self._outputs[entry.round_id].append(entry.translation)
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
        return [
            DraftOrOutput(f"Machine output {number}", wordings[output.pk], None, output)
            for number, output in enumerate(self._outputs[text.round_id], 1)
        ]
