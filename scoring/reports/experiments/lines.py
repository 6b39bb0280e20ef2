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
    # In the order of the names asked for. Empty where a translation lacks the segment.
    texts: list[str]

    @property
    def place(self) -> dict[str, str | int]:
        return {"document": self.document, "segment": self.segment}

    @property
    def title(self) -> str:
        return f"{self.document}, segment {self.segment}"


def read_lines(project: Project, names: Sequence[str], documents: Sequence[str]) -> Iterator[Line]:
    with consistent_reads():
        keys = [each.pk for each in map(by_name(project.translations.all(), "translation"), names)]
        segments = Segment.objects.filter(document__project=project)
        if documents:
            segments = segments.filter(
                document__in=list(map(by_name(project.documents.all(), "document"), documents))
            )
        found = TranslatedSegment.objects.filter(translation__in=keys, segment__in=segments)
        texts = {
            (key, segment): text for key, segment, text in found.values_list("translation", "segment", "text")
        }
        rows = list(
            segments.order_by("document__position", "position").values_list(
                "pk", "document__name", "position", "source"
            )
        )
    return (Line(*row[1:], [texts.get((key, row[0]), "") for key in keys]) for row in rows if row[3].strip())
