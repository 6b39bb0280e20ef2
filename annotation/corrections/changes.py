"""Checking new wordings against those that a project has."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from annotation.common.bulk_writes import in_batches
from annotation.common.cleaning import clean_text
from annotation.common.errors import Conflict, Refused
from annotation.common.joins import JOINED
from annotation.common.phrasing import quoted
from annotation.projects.models import Kind, Project, Segment, TranslatedSegment, Translation
from annotation.projects.texts.stored_joins import TEXT_OR_JOINED
from annotation.projects.texts.wordings import TextKey

# So many ids go into one query.
BATCH = 2000


@dataclass(frozen=True)
class TextCorrection:
    """What a coordinator wants a source or a text to read."""

    segment_id: int
    # None for the source.
    translation_id: int | None
    text: str
    # The wording that they take it to have. If it has another by now, the correction is refused.
    replaces: str | None = None

    @property
    def key(self) -> TextKey:
        return TextKey(self.segment_id, self.translation_id)


@dataclass(frozen=True)
class TextChange:
    """A correction that has been checked, and changes something."""

    segment: Segment
    # None for the source.
    translation: Translation | None
    old: str
    new: str

    @property
    def key(self) -> TextKey:
        return TextKey(self.segment.pk, self.translation.pk if self.translation else None)

    @property
    def label(self) -> str:
        subject = self.translation.name if self.translation else "the source"
        return f"{subject} in segment {self.segment.position} of {self.segment.document.name}"


class StoredTexts:
    """Some segments of a project with their documents, and all their wordings."""

    def __init__(self, project: Project, segment_ids: Iterable[int]) -> None:
        self.segments: dict[int, Segment] = {}
        self.wordings: dict[TextKey, str] = {}
        for ids in in_batches(set(segment_ids), BATCH):
            segments = Segment.objects.filter(document__project=project, pk__in=ids)
            for segment in segments.select_related("document"):
                self.segments[segment.pk] = segment
                self.wordings[TextKey(segment.pk)] = segment.source
            texts = TranslatedSegment.objects.filter(segment__in=segments)
            for segment_id, translation_id, text in texts.values_list(
                "segment", "translation", TEXT_OR_JOINED
            ):
                self.wordings[TextKey(segment_id, translation_id)] = text


def _check(change: TextChange, replaces: str | None) -> None:
    translation = change.translation
    if translation and translation.is_published:
        raise Refused(
            f"{quoted(translation.name)} is what a round has published, and only the round can change it. "
            "Reopen its text there."
        )
    if JOINED in (change.old, change.new):
        raise Refused(
            f"A correction cannot join or separate segments, as it would for {change.label}. "
            "A joined text is corrected in the first of its segments."
        )
    if replaces is not None and clean_text(replaces) != clean_text(change.old):
        raise Conflict(f"Someone has changed {change.label} meanwhile. It now reads {quoted(change.old)}.")
    if not change.new and (translation is None or translation.kind != Kind.MACHINE):
        raise Refused(f"Give a wording for {change.label}. Only a system's output can be empty.")


def checked_changes(
    project: Project, corrections: Collection[TextCorrection], stored: StoredTexts
) -> list[TextChange]:
    """In reading order, without those whose text has the wording already."""
    if len({correction.key for correction in corrections}) < len(corrections):
        raise Refused("A text is corrected twice.")
    translations = {translation.pk: translation for translation in project.translations.all()}
    changes = []
    for correction in corrections:
        if correction.key not in stored.wordings:
            raise Refused("The project has no such text to correct. A missing text is added by importing it.")
        change = TextChange(
            segment=stored.segments[correction.segment_id],
            translation=translations.get(correction.translation_id or 0),
            old=stored.wordings[correction.key],
            new=clean_text(correction.text),
        )
        if change.new != clean_text(change.old):
            _check(change, correction.replaces)
            changes.append(change)
    return sorted(changes, key=_reading_order)


def _reading_order(change: TextChange) -> tuple[int, int, int]:
    return change.segment.document.position, change.segment.position, change.key.translation_id or 0
