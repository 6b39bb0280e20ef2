"""Putting documents together from files that give one translation of one segment at a time."""

from collections.abc import Hashable

from annotation.common.cleaning import clean_name
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import quoted
from annotation.common.sameness import is_same_text
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileSegment, at


class BundleBuilder:
    def __init__(self, format_name: str) -> None:
        self.bundle = Bundle(format_name, [], {})
        # These three go by names as the file spells them.
        self._documents: dict[str | None, FileDocument] = {}
        self._segments: dict[str | None, dict[Hashable, FileSegment]] = {}
        self._names: dict[str, str] = {}

    def document(self, place: str, name: str | None) -> FileDocument:
        if name not in self._documents:
            with at(place):
                document = FileDocument(name and clean_name(name))
            self.bundle.documents.append(document)
            self._documents[name] = document
            self._segments[name] = {}
        return self._documents[name]

    def segment(self, place: str, document: str | None, key: Hashable, source: str) -> FileSegment:
        """`key` tells the document's segments apart."""
        holder = self.document(place, document)
        known = self._segments[document]
        if key not in known:
            known[key] = FileSegment(place, source)
            holder.segments.append(known[key])
        elif not is_same_text(source, known[key].source):
            raise BadInput(place, f"Its source is not the one that this segment has at {known[key].place}.")
        return known[key]

    def translation(self, place: str, name: str, kind: str | None = None) -> str:
        if name not in self._names:
            with at(place):
                self._names[name] = clean_name(name)
            self.bundle.translations.setdefault(self._names[name], kind)
        return self._names[name]

    def add_text(
        self, place: str, segment: FileSegment, name: str, text: str, kind: str | None = None
    ) -> None:
        if text and segment.texts.setdefault(self.translation(place, name, kind), text) != text:
            raise BadInput(place, f"{quoted(name)} has another text for this segment already.")

    def add_delivered(
        self, place: str, segment: FileSegment, name: str, text: str, kind: str | None = None
    ) -> None:
        """As `add_text`, for a format in which a system's empty text is an empty output and not a gap."""
        if not text and kind == "machine":
            segment.texts.setdefault(self.translation(place, name, kind), "")
        self.add_text(place, segment, name, text, kind)

    def finish(self) -> Bundle:
        self.bundle.documents = [document for document in self.bundle.documents if document.segments]
        if not self.bundle.documents:
            raise Refused(" ".join(["It holds no segment to import.", *self.bundle.remarks]))
        return self.bundle
