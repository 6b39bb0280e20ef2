"""A project's texts as parallel lines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from annotation.common.api import by_name
from annotation.common.consistent_reads import consistent_reads
from annotation.common.joins import as_one, runs_in, text_of_run
from annotation.projects.models import Project, Segment, TranslatedSegment
from annotation.projects.texts.stored_joins import TEXT_OR_JOINED, ProjectJoins


class Line(NamedTuple):
    document: str
    # Of a run, the first.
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
    """In reading order, without those whose source is blank. What any of them has joined is one line."""
    with consistent_reads():
        translation_called = by_name(project.translations.all(), "translation")
        translations = [translation_called(name).pk for name in names]
        segments = Segment.objects.filter(document__project=project, document__is_retired=False)
        if documents:
            document_called = by_name(project.documents.filter(is_retired=False), "document")
            segments = segments.filter(document__in=list(map(document_called, documents)))
        stored = TranslatedSegment.objects.filter(translation__in=translations, segment__in=segments)
        # By document and translation, and then by position.
        texts: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
        for document, translation, position, text in stored.values_list(
            "segment__document", "translation", "segment__position", TEXT_OR_JOINED
        ):
            texts[document, translation][position] = text
        in_order = segments.order_by("document__position", "position")
        rows = list(in_order.values_list("document", "document__name", "document__is_unnamed", "source"))
        joins = ProjectJoins(project)
    for (document, name, is_unmarked), own_rows in groupby(rows, itemgetter(0, 1, 2)):
        sources = [row[-1] for row in own_rows]
        for run in runs_in(range(1, len(sources) + 1), joins.among(translations, document)):
            source = as_one(sources[run.start - 1 : run.stop - 1])
            if source.strip():
                whole = [text_of_run(run, texts[document, translation]) for translation in translations]
                is_missing = [text is None for text in whole]
                yield Line(name, run.start, source, is_unmarked, [text or "" for text in whole], is_missing)
