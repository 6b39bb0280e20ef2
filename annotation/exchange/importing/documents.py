"""Giving each of a file's segments its segment in the project, an existing one or a new."""

from collections import Counter, defaultdict
from functools import cached_property
from pathlib import PurePath

from annotation.consensus.models import Text
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileSegment
from annotation.exchange.importing.alignment import SourceIndex, offset_in_document
from annotation.projects.limits import NAME_CHARACTERS
from annotation.projects.models import Document, Project, Segment
from annotation.projects.text import comparable
from annotation.projects.wording import quoted
from annotation.rating.models import Assignment, Exercise

BATCH = 2000


class Placement:
    def __init__(self, project: Project, bundle: Bundle, file_name: str, added: Counter[str]) -> None:
        self.project, self.bundle, self.added = project, bundle, added
        self.documents = {document.name: document for document in project.documents.all()}
        self.next_position = max((document.position for document in self.documents.values()), default=0) + 1
        self.contents: dict[int, list[Segment]] = defaultdict(list)
        for segment in Segment.objects.filter(document__project=project).order_by("document", "position"):
            self.contents[segment.document_id].append(segment)
        self.placed: dict[int, Segment] = {}
        self.new_documents: list[Document] = []
        self.moved: dict[int, Segment] = {}
        self.noted: list[Segment | Document] = []
        for document in bundle.documents:
            if document.name is None:
                self._place_unnamed(
                    document, comparable(PurePath(file_name).stem)[:NAME_CHARACTERS] or "text"
                )
            else:
                self._place_named(document, document.name)
        self._store()

    def segment(self, segment: FileSegment) -> Segment:
        return self.placed[id(segment)]

    def _new_document(self, name: str, *, is_unnamed: bool = False) -> Document:
        position = self.next_position + len(self.new_documents)
        self.new_documents.append(
            Document(project=self.project, name=name, position=position, is_unnamed=is_unnamed)
        )
        return self.new_documents[-1]

    def _note(self, holder: Segment | Document, notes: dict[str, str]) -> None:
        if changed := notes.items() - holder.notes.items():
            holder.notes = {**holder.notes, **notes}
            self.added["note"] += len(changed)
            if holder.pk:
                self.noted.append(holder)

    def _pair(self, incoming: FileDocument, known: list[Segment], document: Document | None = None) -> None:
        """The file's segments beyond the known ones are added to the document."""
        for index, segment in enumerate(incoming.segments):
            if index < len(known):
                target = known[index]
            else:
                target = Segment(document=document, position=index + 1, source=segment.source)
            self.placed[id(segment)] = target
            self._note(target, segment.notes)
        if document:
            self._note(document, incoming.notes)

    def _place_named(self, incoming: FileDocument, name: str) -> None:
        if document := self.documents.get(name):
            known = self.contents[document.pk]
            offset = offset_in_document(incoming.segments, name, [segment.source for segment in known])
            self._pair(incoming, known[offset:], document)
            return
        document = self._new_document(name)
        places = self.loose_index.whole_run(incoming.segments) if self.loose else None
        known = [self.loose[number][offset] for number, offset in places or ()]
        if any(segment.pk in self.moved for segment in known):
            known = []
        for position, segment in enumerate(known, 1):
            segment.document, segment.position = document, position
            self.moved[segment.pk] = segment
        self._pair(incoming, known, document)

    @cached_property
    def loose(self) -> list[list[Segment]]:
        """Text that came without document names and has not been handed out. A later file may name it."""
        named_here = {document.name for document in self.bundle.documents}
        unnamed = [
            each.pk for each in self.documents.values() if each.is_unnamed and each.name not in named_here
        ]
        in_use = set(Assignment.objects.filter(document__in=unnamed).values_list("document", flat=True))
        in_use.update(Text.objects.filter(document__in=unnamed).values_list("document", flat=True))
        in_use.update(Exercise.objects.filter(document__in=unnamed).values_list("document", flat=True))
        return [self.contents[document] for document in unnamed if document not in in_use]

    @cached_property
    def loose_index(self) -> SourceIndex:
        return SourceIndex([[segment.source for segment in segments] for segments in self.loose])

    def _place_unnamed(self, incoming: FileDocument, name: str) -> None:
        contents = list(self.contents.values())
        index = SourceIndex([[segment.source for segment in segments] for segments in contents])
        sources = [comparable(segment.source) for segment in incoming.segments]
        namesake = self.documents.get(name)
        if namesake and sources[0] == comparable(self.contents[namesake.pk][0].source):
            # Most likely the same file again, perhaps longer. Not so if a part of it has been named since.
            extended = [comparable(segment.source) for segment in self.contents[namesake.pk]]
            if sources[: len(extended)] == extended and not any(
                map(index.places.get, sources[len(extended) :][:1])
            ):
                self._place_named(incoming, name)
                return
        if contents and (places := index.runs(incoming.segments)):
            self._pair(incoming, [contents[number][offset] for number, offset in places])
            self.bundle.remarks.append(
                "The file marks no documents. Its segments were found by their source text."
            )
            return
        if namesake:
            copies = (
                f"{name[: NAME_CHARACTERS - 8]} ({number})" for number in range(2, len(self.documents) + 2)
            )
            name = next(copy for copy in copies if copy not in self.documents)
        self._pair(incoming, [], self._new_document(name, is_unnamed=True))
        self.bundle.remarks.append(f"The file marks no documents, so it is one document, {quoted(name)}.")

    def _store(self) -> None:
        new_segments = [segment for segment in self.placed.values() if segment.pk is None]
        self.added["document"] += len(Document.objects.bulk_create(self.new_documents, BATCH))
        self.added["segment"] += len(Segment.objects.bulk_create(new_segments, BATCH))
        Document.objects.bulk_update(
            [each for each in self.noted if isinstance(each, Document)], ["notes"], BATCH
        )
        Segment.objects.bulk_update(
            [each for each in self.noted if isinstance(each, Segment)], ["notes"], BATCH
        )
        if self.moved:
            Segment.objects.bulk_update(self.moved.values(), ["document", "position"], BATCH)
            self._close_up()
            self.bundle.remarks.append(
                f"{len(self.moved):,} segments that had no document's name are now named."
            )

    def _close_up(self) -> None:
        """Renumbers what is left of the unnamed documents, upwards so that no position is taken twice."""
        for document in self.documents.values():
            left = [segment for segment in self.contents[document.pk] if segment.pk not in self.moved]
            if not left:
                document.delete()
            for position, segment in enumerate(left, 1):
                if segment.position != position:
                    segment.position = position
                    segment.save(update_fields=["position"])
