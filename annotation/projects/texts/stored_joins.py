"""Reading a project's joined segments. common/joins.py has the rules."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import copy
from typing import NamedTuple

from django.db.models import Case, F, TextField, Value, When

from annotation.common.joins import JOINED, as_one, run_at
from annotation.projects.models import Correction, Project, Segment, TranslatedSegment
from annotation.projects.texts.wordings import WordingHistory

# To select in place of `text`, wherever a joined segment must not pass for an empty output.
TEXT_OR_JOINED = Case(When(is_joined=True, then=Value(JOINED)), default=F("text"), output_field=TextField())


class ProjectJoins:
    """All that a project has, in one query. Documents and translations are given by id."""

    def __init__(self, project: Project | int) -> None:
        self.by_document: dict[int, dict[int, set[int]]] = {}
        stored = TranslatedSegment.objects.filter(translation__project=project, is_joined=True)
        rows = stored.values_list("segment__document", "translation", "segment__position")
        for document, translation, position in rows:
            self.by_document.setdefault(document, defaultdict(set))[translation].add(position)

    def among(self, translations: Iterable[int | None], document: int) -> set[int]:
        """The positions that any of the translations has joined to the one before."""
        joined = self.by_document.get(document)
        if joined is None:
            return set()
        return {position for key in translations if key in joined for position in joined[key]}

    def own_run(self, translation: int, document: int, position: int) -> range:
        return run_at(position, self.among([translation], document))


class RunWordings(NamedTuple):
    source: str
    text: str


def wordings_of_run(document: int, run: range, translation: int) -> RunWordings:
    """As they read now. The translation must have the whole run, as it has for a row of a grid."""
    stored = TranslatedSegment.objects.filter(
        translation=translation, segment__document=document, segment__position__range=(run[0], run[-1])
    )
    rows = list(stored.order_by("segment__position").values_list("segment__source", "text"))
    return RunWordings(as_one(source for source, _ in rows), as_one(text for _, text in rows))


class RunParts:
    """The wordings of a run's segments, to follow the whole run through corrections of its parts."""

    def __init__(self, document: int, run: range) -> None:
        in_run = Segment.objects.filter(document=document, position__range=(run[0], run[-1]))
        segments = list(in_run.order_by("position"))
        self.first_segment = segments[0]
        # By translation id, or None for the source, and then by segment id in reading order.
        self._parts: dict[int | None, dict[int, str]] = defaultdict(dict)
        self._parts[None] = {segment.pk: segment.source for segment in segments}
        texts = TranslatedSegment.objects.filter(segment__in=segments).order_by("segment__position")
        for translation, segment_id, text in texts.values_list("translation", "segment", "text"):
            self._parts[translation][segment_id] = text

    def whole(self, translation: int | None, replaced: Mapping[int, str] | None = None) -> str:
        """The run's wording, with any other wordings of its segments, by their ids."""
        return as_one({**self._parts[translation], **(replaced or {})}.values())


def as_corrections_of_runs(
    corrections: list[Correction], document: int, joined: list[int]
) -> list[Correction]:
    """A document's corrections up to the latest, as someone meets them who sees its runs as single texts."""
    if not joined:
        return corrections
    parts_of: dict[range, RunParts] = {}
    # By run and translation, what its segments read before the corrections that have been gone through.
    earlier: dict[tuple[range, int | None], dict[int, str]] = defaultdict(dict)
    newest_first = []
    for correction in reversed(corrections):
        run = run_at(correction.segment.position, joined)
        if len(run) == 1:
            newest_first.append(correction)
            continue
        if run not in parts_of:
            parts_of[run] = RunParts(document, run)
        replaced = earlier[run, correction.translation_id]
        of_run = copy(correction)
        of_run.segment = parts_of[run].first_segment
        of_run.new = parts_of[run].whole(correction.translation_id, replaced)
        replaced[correction.segment_id] = correction.old
        of_run.old = parts_of[run].whole(correction.translation_id, replaced)
        newest_first.append(of_run)
    return newest_first[::-1]


def history_of_runs(document: int, joined: list[int]) -> WordingHistory:
    """In which each run is one text, known by its first segment."""
    corrections = Correction.objects.filter(segment__document=document).select_related("segment")
    return WordingHistory(as_corrections_of_runs(list(corrections), document, joined))
