"""Giving each of a file's segments its segment in the project, an existing one or a new."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import BadInput, Refused
from annotation.common.limits import NAME_CHARACTERS
from annotation.common.phrasing import counted, quoted
from annotation.common.sameness import comparable
from annotation.consensus.models import RoundText
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileSegment, at
from annotation.exchange.formats.plain_text import PlainFile, line_up
from annotation.exchange.importing.alignment import SourceIndex, offset_in_document
from annotation.projects.models import Document, Project, Segment
from annotation.rating.models import Assignment, Exercise

BATCH = 2000
RENUMBERED = "The file has only passages of documents that are new here, so their segments are numbered anew."


@dataclass(slots=True)
class ProjectSegment:
    """A project's segment, at a fifth of a model's size. The ids of a new one are 0 until it is stored."""

    pk: int
    document_id: int
    position: int
    source: str
    notes: dict[str, str]
    # Where a new or moved one is going.
    document: Document | None = None


class Placement:
    def __init__(self, project: Project, bundle: Bundle, file_name: str, added: Counter[str]) -> None:
        self.project, self.bundle, self.added = project, bundle, added
        self.documents = {document.name: document for document in project.documents.all()}
        self.next_position = max((document.position for document in self.documents.values()), default=0) + 1
        self.contents: dict[int, list[ProjectSegment]] = defaultdict(list)
        stored = Segment.objects.filter(document__project=project).order_by("document", "position")
        for row in stored.values_list("pk", "document", "position", "source", "notes").iterator():
            self.contents[row[1]].append(ProjectSegment(*row))
        self.placed: dict[int, ProjectSegment] = {}
        self.new_documents: list[Document] = []
        self.moved: dict[int, ProjectSegment] = {}
        self.noted: list[ProjectSegment | Document] = []
        for document in bundle.documents:
            if not document.segments[0].source:
                self._place_without_sources(document)
            elif document.name is None:
                self._place_unnamed(
                    document, comparable(PurePath(file_name).stem)[:NAME_CHARACTERS] or "text"
                )
            else:
                self._place_named(document, document.name)
        self._store()

    def segment(self, segment: FileSegment) -> ProjectSegment:
        return self.placed[id(segment)]

    @cached_property
    def by_line(self) -> dict[int, ProjectSegment]:
        """As the lines of parallel files.

        Those that came with blank lines between them know their numbers.
        """
        segments = [each for document in self.documents.values() for each in self.contents[document.pk]]
        stated = {
            int(line): each
            for each in segments
            if re.fullmatch("[0-9]{1,9}", line := each.notes.get("line", ""))
        }
        return dict(sorted(stated.items())) if len(stated) == len(segments) else dict(enumerate(segments, 1))

    def passage(self, name: str, positions: range | None = None) -> list[ProjectSegment]:
        """A range that stops at 0 goes to the document's end."""
        if name not in self.documents:
            raise Refused(
                f"The project has no document {quoted(name)}. Import its source first, or along with this."
            )
        known = self.contents[self.documents[name].pk]
        first, last = (
            (positions.start, positions.stop - 1 if positions.stop else len(known))
            if positions is not None
            else (1, len(known))
        )
        if not 1 <= first <= last <= len(known):
            raise Refused(
                f"It has segments {first} to {last} of {name}, which has {len(known):,} in the project."
            )
        return known[first - 1 : last]

    def _place_without_sources(self, incoming: FileDocument) -> None:
        segments = incoming.segments
        if incoming.name is None:
            known = self.by_line
            sources = [
                known[line].source if line in known else "" for line in range(1, max(known, default=0) + 1)
            ]
            texts = [next(iter(each.texts.values()), "") for each in segments]
            try:
                line_up([PlainFile("the project's source", sources), PlainFile("it", texts)])
            except Refused as refusal:
                raise Refused(
                    f"With no source, its lines must be the project's segments, but {refusal}"
                ) from None
            targets = [known.get(line) for line in range(1, len(segments) + 1)]
        else:
            with at(segments[0].place):
                passage = self.passage(incoming.name)
                if segments[0].position is None and len(segments) != len(passage):
                    raise Refused(
                        f"{incoming.name} has {counted(len(segments), 'segment')} here, "
                        f"and {len(passage):,} in the project."
                    )
            by_position = dict(enumerate(passage, 1))
            targets = [by_position.get(each.position or index) for index, each in enumerate(segments, 1)]
        for segment, target in zip(segments, targets, strict=True):
            if target is None and (segment.texts or segment.position):
                raise BadInput(segment.place, "The project has no segment for it.")
        self.placed.update((id(one), other) for one, other in zip(segments, targets, strict=True) if other)
        incoming.segments = [each for each in segments if id(each) in self.placed]

    def _new_document(self, name: str, *, is_unnamed: bool = False) -> Document:
        position = self.next_position + len(self.new_documents)
        self.new_documents.append(
            Document(project=self.project, name=name, position=position, is_unnamed=is_unnamed)
        )
        return self.new_documents[-1]

    def _note(self, holder: ProjectSegment | Document, notes: dict[str, str]) -> None:
        if changed := notes.items() - holder.notes.items():
            holder.notes = {**holder.notes, **notes}
            self.added["note"] += len(changed)
            if holder.pk:
                self.noted.append(holder)

    def _pair(
        self, incoming: FileDocument, known: list[ProjectSegment], document: Document | None = None
    ) -> None:
        """The file's segments beyond the known ones are added to the document."""
        for index, segment in enumerate(incoming.segments):
            if index < len(known):
                target = known[index]
            else:
                target = ProjectSegment(0, 0, index + 1, segment.source, segment.notes, document)
                self.added["note"] += len(segment.notes)
            self.placed[id(segment)] = target
            self._note(target, segment.notes)
        if document:
            self._note(document, incoming.notes)

    def _place_named(self, incoming: FileDocument, name: str) -> None:
        if document := self.documents.get(name):
            known = self.contents[document.pk]
            # A file that says where its segments stand may leave some out between them.
            stated = [
                known[at - 1] for each in incoming.segments if 0 < (at := each.position or 0) <= len(known)
            ]
            if [comparable(each.source) for each in stated] == [
                comparable(each.source) for each in incoming.segments
            ]:
                self._pair(incoming, stated, document)
                return
            offset = offset_in_document(incoming.segments, name, [segment.source for segment in known])
            self._pair(incoming, known[offset:], document)
            return
        document = self._new_document(name)
        if (
            incoming.segments[-1].position not in (None, len(incoming.segments))
            and RENUMBERED not in self.bundle.remarks
        ):
            self.bundle.remarks.append(RENUMBERED)
        places = self.loose_index.whole_run(incoming.segments) if self.loose else None
        known = [self.loose[number][offset] for number, offset in places or ()]
        if any(segment.pk in self.moved for segment in known):
            known = []
        for position, segment in enumerate(known, 1):
            segment.document, segment.position = document, position
            self.moved[segment.pk] = segment
        self._pair(incoming, known, document)

    @cached_property
    def loose(self) -> list[list[ProjectSegment]]:
        """Text that came without document names and has not been handed out. A later file may name it."""
        named_here = {document.name for document in self.bundle.documents}
        unnamed = [
            each.pk for each in self.documents.values() if each.is_unnamed and each.name not in named_here
        ]
        in_use = set(Assignment.objects.filter(document__in=unnamed).values_list("document", flat=True))
        in_use.update(RoundText.objects.filter(document__in=unnamed).values_list("document", flat=True))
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
        new = [segment for segment in self.placed.values() if not segment.pk]
        self.added["document"] += len(Document.objects.bulk_create(self.new_documents, BATCH))
        for each in (*new, *self.moved.values()):
            each.document_id = each.document.pk if each.document else each.document_id
        rows = ((each.document_id, each.position, each.source, json.dumps(each.notes)) for each in new)
        self.added["segment"] += insert_rows(Segment, ["document_id", "position", "source", "notes"], rows)
        # The project is locked, so its newest segments are these.
        keys = (
            Segment.objects.filter(document__project=self.project)
            .order_by("-pk")
            .values_list("pk", flat=True)
        )
        for each, key in zip(reversed(new), keys[: len(new)], strict=True):
            each.pk = key
        Document.objects.bulk_update(
            [each for each in self.noted if isinstance(each, Document)], ["notes"], BATCH
        )
        noted = [
            Segment(pk=each.pk, notes=each.notes) for each in self.noted if isinstance(each, ProjectSegment)
        ]
        Segment.objects.bulk_update(noted, ["notes"], BATCH)
        if self.moved:
            moved = [
                Segment(pk=key, document_id=each.document_id, position=each.position)
                for key, each in self.moved.items()
            ]
            Segment.objects.bulk_update(moved, ["document", "position"], BATCH)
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
                    Segment.objects.filter(pk=segment.pk).update(position=position)
