"""A project's texts as parallel lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotation.common.api import by_name
from annotation.common.consistent_reads import consistent_reads
from annotation.projects.models import Project, Segment, TranslatedSegment


class Line(NamedTuple):
    document: str
    segment: int
    source: str
    # Whether the file marked no documents, so that this one may hold many.
    is_unmarked: bool
    # In the order of the names asked for. Empty both for an empty output and for a missing one.
    texts: list[str]
    is_missing: list[bool]

    @property
    def place(self) -> dict[str, str | int]:
        return {"document": self.document, "segment": self.segment}

    @property
    def title(self) -> str:
        return f"{self.document}, segment {self.segment}"


def read_lines(project: Project, names: Sequence[str], documents: Sequence[str]) -> Iterator[Line]:
    """In reading order, without those whose source is blank."""
    with consistent_reads():
        translation_called = by_name(project.translations.all(), "translation")
        translations = [translation_called(name).pk for name in names]
        segments = Segment.objects.filter(document__project=project, document__is_retired=False)
        if documents:
            document_called = by_name(project.documents.filter(is_retired=False), "document")
            segments = segments.filter(document__in=list(map(document_called, documents)))
        stored = TranslatedSegment.objects.filter(translation__in=translations, segment__in=segments)
        texts = {
            (translation, segment): text
            for translation, segment, text in stored.values_list("translation", "segment", "text")
        }
        in_order = segments.order_by("document__position", "position")
        rows = list(
            in_order.values_list("pk", "document__name", "position", "source", "document__is_unnamed")
        )
    for segment, document, position, source, is_unmarked in rows:
        if source.strip():
            own_texts = [texts.get((translation, segment), "") for translation in translations]
            is_missing = [(translation, segment) not in texts for translation in translations]
            yield Line(document, position, source, is_unmarked, own_texts, is_missing)
