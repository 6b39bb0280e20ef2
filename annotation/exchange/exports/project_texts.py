"""A project's texts as the bundle that the formats write."""

import re

from annotation.common.errors import Refused
from annotation.common.joins import JOINED
from annotation.common.phrasing import counted
from annotation.exchange.exports.request import ExportRequest
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileSegment
from annotation.exchange.formats.plain_manifest import PLAIN_MANIFEST
from annotation.exchange.formats.plain_text import LINE_BREAKS
from annotation.projects.models import Kind, Segment, TranslatedSegment
from annotation.projects.texts.stored_joins import TEXT_OR_JOINED


class ProjectTexts:
    """The bundle, and its parts by their ids in the database."""

    def __init__(self, request: ExportRequest) -> None:
        project = request.project
        self.project = project
        translations = request.translations or project.translations.all()
        self.translation_names = {translation.pk: translation.name for translation in translations}
        self.documents = {
            document.pk: FileDocument(document.name, notes=document.notes, domain=document.domain)
            for document in project.documents.all()
        }
        self.segments: dict[int, FileSegment] = {}
        self._load_segments()
        if not self.segments:
            raise Refused("The project has no texts yet.")
        self._load_texts()
        kinds = {
            translation.name: str(translation.kind) or None
            for translation in project.translations.filter(pk__in=self.translation_names)
        }
        languages = (project.source_language, project.target_language)
        self.bundle = Bundle("", list(self.documents.values()), kinds, languages)

    def _load_segments(self) -> None:
        segments = Segment.objects.filter(document__project=self.project).order_by("document", "position")
        rows = segments.values_list("pk", "document", "position", "source")
        for segment_id, document_id, position, source in rows.iterator():
            segment = FileSegment("", source, position=position)
            self.segments[segment_id] = segment
            self.documents[document_id].segments.append(segment)

    def _load_texts(self) -> None:
        texts = TranslatedSegment.objects.filter(translation__in=self.translation_names).order_by(
            "translation"
        )
        rows = texts.values_list("translation", "segment", TEXT_OR_JOINED)
        for translation_id, segment_id, text in rows.iterator():
            self.segments[segment_id].texts[self.translation_names[translation_id]] = text

    def remarks_on_lines(self) -> list[str]:
        """For a format with a line for each segment."""
        remarks = self.remarks_on_replacing(LINE_BREAKS, "line breaks")
        systems = [name for name, kind in self.bundle.translations.items() if kind == Kind.MACHINE]
        gaps = sum(system not in segment.texts for segment in self.segments.values() for system in systems)
        if gaps:
            remarks.append(
                f"A blank line stands for {counted(gaps, 'missing text')} of systems, "
                f"which only {PLAIN_MANIFEST} tells from an empty output."
            )
        return remarks

    def remarks_on_joined_lines(self) -> list[str]:
        """For a format that keeps a blank line for a joined segment."""
        joined = sum(text == JOINED for segment in self.segments.values() for text in segment.texts.values())
        if not joined:
            return []
        return [
            f"A blank line stands for {counted(joined, 'segment')} translated with the line before, as "
            f"{PLAIN_MANIFEST} says. To score line against line, export for mt-metrics-eval, "
            "which joins them in every file."
        ]

    def remarks_on_replacing(self, pattern: re.Pattern[str], what: str) -> list[str]:
        """For a format that writes a space wherever the pattern matches."""
        count = sum(
            bool(pattern.search(text))
            for segment in self.segments.values()
            for text in (segment.source, *segment.texts.values())
        )
        return [f"In {counted(count, 'text')}, {what} became spaces."] if count else []
