"""Giving each of a file's segments its segment in the project, an existing one or a new."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import BadInput, Refused
from annotation.common.limits import NAME_CHARACTERS
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import CONTROLS, comparable, is_same_text, name_key
from annotation.consensus.models import RoundText
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileSegment, at
from annotation.exchange.formats.plain_text import PlainFile, line_up
from annotation.exchange.importing.alignment import (
    SourceIndex,
    SourceKeys,
    corrected_offsets,
    offset_in_document,
)
from annotation.projects.models import Document, Judgement, Project, Segment
from annotation.projects.texts.stored_joins import ProjectJoins
from annotation.projects.texts.wordings import WordingHistory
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


def _as_name(text: str) -> str:
    return comparable(CONTROLS.sub(" ", text))[:NAME_CHARACTERS]


class Placement:
    """Making one places a bundle's segments, and stores the documents and segments that are new."""

    def __init__(
        self, project: Project, bundle: Bundle, file_name: str, added: Counter[str], *, corrects: bool
    ) -> None:
        self.project = project
        self.bundle = bundle
        self.added = added
        self.corrects = corrects
        self.history = WordingHistory.of(project)
        self.key_of = SourceKeys(self.history)
        # Those whose source is an earlier wording of the project's, or a correction of it.
        self.differing_sources: list[FileSegment] = []
        self.documents = {document.name: document for document in project.documents.all()}
        self.next_position = max((document.position for document in self.documents.values()), default=0) + 1
        # By document id.
        self.contents: dict[int, list[ProjectSegment]] = defaultdict(list)
        stored = Segment.objects.filter(document__project=project).order_by("document", "position")
        for row in stored.values_list("pk", "document", "position", "source", "notes").iterator():
            segment = ProjectSegment(*row)
            self.contents[segment.document_id].append(segment)
        # By the id() of the file's segment.
        self.placed: dict[int, ProjectSegment] = {}
        self.new_documents: list[Document] = []
        # Segments that leave an unnamed document for a named one, by their id.
        self.moved: dict[int, ProjectSegment] = {}
        # Those whose notes or domain have changed.
        self.noted: list[ProjectSegment | Document] = []
        self.kept_domains: list[str] = []
        for document in bundle.documents:
            if not document.segments[0].source:
                self._place_without_sources(document)
            elif document.name is None:
                self._place_unnamed(document, _as_name(PurePath(file_name).stem) or "text")
            else:
                self._place_named(document, document.name)
        self._store()
        self._remark_on_documents()

    def _remark_on_documents(self) -> None:
        remarks = self.bundle.remarks
        renamed = []
        for name in dict.fromkeys(document.name for document in self.bundle.documents if document.name):
            document = self.document_called(name)
            if document and name_key(document.name) != name_key(name):
                renamed.append(f"{quoted(name)} is now called {quoted(document.name)}")
        if renamed:
            remarks.append(f"{listed(renamed)}.")
        in_file = {segment.document_id for segment in self.placed.values()}
        retired = [
            name
            for name, document in self.documents.items()
            if document.is_retired and document.pk in in_file
        ]
        if retired:
            remarks.append(f"Retired, and so in no result: {listed(retired)}.")
        if self.kept_domains:
            remarks.append(
                f"The file gives another domain to {listed(self.kept_domains)}. The project's stays."
            )

    @cached_property
    def _documents_by_key(self) -> dict[str, Document]:
        """A document that the file names exactly is not also the one that it spells another way."""
        named_here = {document.name for document in self.bundle.documents}
        others = [document for name, document in self.documents.items() if name not in named_here]
        by_former_name = {name_key(name): document for document in others for name in document.former_names}
        return by_former_name | {name_key(document.name): document for document in others}

    def document_called(self, name: str) -> Document | None:
        """Names that differ only in case or spacing are the same. A former name finds it too."""
        return self.documents.get(name) or self._documents_by_key.get(name_key(name))

    def source_index(self, documents: Iterable[list[ProjectSegment]]) -> SourceIndex:
        return SourceIndex([[segment.source for segment in segments] for segments in documents], self.key_of)

    def _have_same_sources(self, known: list[ProjectSegment], incoming: list[FileSegment]) -> bool:
        return len(known) == len(incoming) and all(
            ours.source == theirs.source or self.key_of(ours.source) == self.key_of(theirs.source)
            for ours, theirs in zip(known, incoming, strict=True)
        )

    def segment(self, segment: FileSegment) -> ProjectSegment:
        return self.placed[id(segment)]

    @cached_property
    def by_line(self) -> dict[int, ProjectSegment]:
        """The project's segments as the lines of parallel files.

        Segments that came with blank lines between them have their line's number as a note.
        """
        segments = [segment for document in self.documents.values() for segment in self.contents[document.pk]]
        stated = {
            int(segment.notes["line"]): segment
            for segment in segments
            if re.fullmatch("[0-9]{1,9}", segment.notes.get("line", ""))
        }
        if len(stated) == len(segments):
            return dict(sorted(stated.items()))
        return dict(enumerate(segments, 1))

    def passage(self, name: str, positions: range | None = None) -> list[ProjectSegment]:
        """A range that stops at 0 goes to the document's end."""
        document = self.document_called(name)
        if document is None:
            raise Refused(
                f"The project has no document {quoted(name)}. Import its source first, or along with this."
            )
        known = self.contents[document.pk]
        first = 1 if positions is None else positions.start
        last = positions.stop - 1 if positions is not None and positions.stop else len(known)
        if not 1 <= first <= last <= len(known):
            raise Refused(
                f"It has segments {first} to {last} of {name}, which has {len(known):,} in the project."
            )
        return known[first - 1 : last]

    def _targets_by_line(self, segments: list[FileSegment]) -> list[ProjectSegment | None]:
        known = self.by_line
        if len(segments) == len(known) and any(segments[0].texts.values()):
            # It lacks the canary and the blank lines of the first files, as our own export does.
            return list(known.values())
        sources = [
            known[line].source if line in known else "" for line in range(1, max(known, default=0) + 1)
        ]
        texts = [max(segment.texts.values(), default="") for segment in segments]
        try:
            line_up([PlainFile("the project's source", sources), PlainFile("it", texts)])
        except Refused as refusal:
            raise Refused(
                f"With no source, its lines must be the project's segments, but {refusal}"
            ) from None
        return [known.get(line) for line in range(1, len(segments) + 1)]

    def _targets_by_position(self, segments: list[FileSegment], name: str) -> list[ProjectSegment | None]:
        with at(segments[0].place):
            passage = self.passage(name)
            if segments[0].position is None and len(segments) != len(passage):
                raise Refused(
                    f"{name} has {counted(len(segments), 'segment')} here, "
                    f"and {len(passage):,} in the project."
                )
        by_position = dict(enumerate(passage, 1))
        return [by_position.get(segment.position or index) for index, segment in enumerate(segments, 1)]

    def _place_without_sources(self, incoming: FileDocument) -> None:
        segments = incoming.segments
        if incoming.name is None:
            targets = self._targets_by_line(segments)
        else:
            targets = self._targets_by_position(segments, incoming.name)
            if document := self.document_called(incoming.name):
                self._describe(document, incoming)
        for segment, target in zip(segments, targets, strict=True):
            if target:
                self.placed[id(segment)] = target
            elif any(segment.texts.values()) or segment.position:
                raise BadInput(segment.place, "The project has no segment for it.")
        incoming.segments = [segment for segment in segments if id(segment) in self.placed]

    def _new_document(self, name: str, *, is_unnamed: bool = False) -> Document:
        position = self.next_position + len(self.new_documents)
        self.new_documents.append(
            Document(project=self.project, name=name, position=position, is_unnamed=is_unnamed)
        )
        return self.new_documents[-1]

    def _note(self, holder: ProjectSegment | Document, notes: dict[str, str]) -> None:
        if changed := notes.items() - holder.notes.items():
            self.added.update("replaced note" if label in holder.notes else "note" for label, _ in changed)
            holder.notes = {**holder.notes, **notes}
            if holder.pk:
                self.noted.append(holder)

    def _describe(self, document: Document, incoming: FileDocument) -> None:
        self._note(document, incoming.notes)
        domain = _as_name(incoming.domain)
        if not domain or name_key(domain) == name_key(document.domain):
            return
        if document.domain:
            self.kept_domains.append(document.name)
            return
        document.domain = domain
        if document.pk:
            self.noted.append(document)
            self.added["domain"] += 1

    def _pair(
        self, incoming: FileDocument, known: list[ProjectSegment], document: Document | None = None
    ) -> None:
        """The file's segments beyond the known ones are added to the document."""
        for index, segment in enumerate(incoming.segments):
            if index < len(known):
                target = known[index]
                if not is_same_text(target.source, segment.source):
                    self.differing_sources.append(segment)
            else:
                target = ProjectSegment(0, 0, index + 1, segment.source, segment.notes, document)
                self.added["note"] += len(segment.notes)
            self.placed[id(segment)] = target
            self._note(target, segment.notes)
        if document:
            self._describe(document, incoming)

    def _place_named(self, incoming: FileDocument, name: str) -> None:
        if document := self.document_called(name):
            self._place_in_known_document(incoming, document)
        else:
            self._place_in_new_document(incoming, self._new_document(name))

    def _place_in_known_document(self, incoming: FileDocument, document: Document) -> None:
        known = self.contents[document.pk]
        # A file that says where its segments stand may leave some out between them.
        positions = (segment.position or 0 for segment in incoming.segments)
        stated = [known[position - 1] for position in positions if 0 < position <= len(known)]
        if self._have_same_sources(stated, incoming.segments):
            self._pair(incoming, stated, document)
            return
        sources = [segment.source for segment in known]
        try:
            targets = known[offset_in_document(incoming.segments, document.name, sources, self.key_of) :]
        except BadInput:
            offsets = corrected_offsets(incoming.segments, sources, self.key_of)
            if offsets is None:
                raise
            targets = [known[offset] for offset in offsets]
        self._pair(incoming, targets, document)

    def _place_in_new_document(self, incoming: FileDocument, document: Document) -> None:
        is_passage = incoming.segments[-1].position not in (None, len(incoming.segments))
        if is_passage and RENUMBERED not in self.bundle.remarks:
            self.bundle.remarks.append(RENUMBERED)
        places = self.nameable_index.whole_run(incoming.segments) if self.nameable else None
        known = [self.nameable[number][offset] for number, offset in places or ()]
        if any(segment.pk in self.moved for segment in known):
            known = []
        for position, segment in enumerate(known, 1):
            segment.document = document
            segment.position = position
            self.moved[segment.pk] = segment
        self._pair(incoming, known, document)

    @cached_property
    def nameable(self) -> list[list[ProjectSegment]]:
        """Text that came without document names and has not been handed out. A later file may name it."""
        named_here = {name_key(document.name or "") for document in self.bundle.documents}
        unnamed = [
            document.pk
            for document in self.documents.values()
            if document.is_unnamed and name_key(document.name) not in named_here
        ]
        in_use = set(Assignment.objects.filter(document__in=unnamed).values_list("document", flat=True))
        in_use.update(RoundText.objects.filter(document__in=unnamed).values_list("document", flat=True))
        in_use.update(Exercise.objects.filter(document__in=unnamed).values_list("document", flat=True))
        # Naming documents could part a run.
        in_use.update(ProjectJoins(self.project).by_document)
        of_runs = Judgement.objects.filter(segment__document__in=unnamed).exclude(last_position=None)
        in_use.update(of_runs.values_list("segment__document", flat=True))
        return [self.contents[document] for document in unnamed if document not in in_use]

    @cached_property
    def nameable_index(self) -> SourceIndex:
        return self.source_index(self.nameable)

    def _continues(self, incoming: FileDocument, document: Document, index: SourceIndex) -> bool:
        """Whether it is the document's file again, perhaps longer. Not so if a part has been named since."""
        known = self.contents[document.pk]
        if not self._have_same_sources(known, incoming.segments[: len(known)]):
            return False
        further = incoming.segments[len(known) :]
        return not further or self.key_of(further[0].source) not in index.places

    def _place_unnamed(self, incoming: FileDocument, name: str) -> None:
        contents = list(self.contents.values())
        index = self.source_index(contents)
        namesake = self.document_called(name)
        if namesake and self._continues(incoming, namesake, index):
            self._place_in_known_document(incoming, namesake)
            return
        if contents and (places := index.runs(incoming.segments)):
            self._pair(incoming, [contents[number][offset] for number, offset in places])
            self.bundle.remarks.append(
                "The file marks no documents. Its segments were found by their source text."
            )
            return
        if namesake and self.corrects:
            self._place_in_known_document(incoming, namesake)
            return
        if namesake:
            copies = (
                f"{name[: NAME_CHARACTERS - 8]} ({number})" for number in range(2, len(self.documents) + 2)
            )
            name = next(copy for copy in copies if not self.document_called(copy))
        self._pair(incoming, [], self._new_document(name, is_unnamed=True))
        self.bundle.remarks.append(f"The file marks no documents, so it is one document, {quoted(name)}.")

    def _store(self) -> None:
        new = [segment for segment in self.placed.values() if not segment.pk]
        self.added["document"] += len(Document.objects.bulk_create(self.new_documents, BATCH))
        for segment in (*new, *self.moved.values()):
            if segment.document:
                segment.document_id = segment.document.pk
        self._store_segments(new)
        self._store_notes()
        if self.moved:
            self._store_moves()

    def _store_segments(self, new: list[ProjectSegment]) -> None:
        rows = (
            (segment.document_id, segment.position, segment.source, json.dumps(segment.notes))
            for segment in new
        )
        self.added["segment"] += insert_rows(Segment, ["document_id", "position", "source", "notes"], rows)
        # The project is locked, so its newest segments are these.
        newest = Segment.objects.filter(document__project=self.project).order_by("-pk")[: len(new)]
        for segment, segment_id in zip(reversed(new), newest.values_list("pk", flat=True), strict=True):
            segment.pk = segment_id

    def _store_notes(self) -> None:
        documents = [holder for holder in self.noted if isinstance(holder, Document)]
        Document.objects.bulk_update(documents, ["notes", "domain"], BATCH)
        segments = [
            Segment(pk=holder.pk, notes=holder.notes)
            for holder in self.noted
            if isinstance(holder, ProjectSegment)
        ]
        Segment.objects.bulk_update(segments, ["notes"], BATCH)

    def _store_moves(self) -> None:
        moved = [
            Segment(pk=segment.pk, document_id=segment.document_id, position=segment.position)
            for segment in self.moved.values()
        ]
        Segment.objects.bulk_update(moved, ["document", "position"], BATCH)
        self._renumber_remaining()
        self.bundle.remarks.append(f"{len(self.moved):,} segments that had no document's name are now named.")

    def _renumber_remaining(self) -> None:
        """Renumbers what is left of the unnamed documents, upwards so that no position is taken twice."""
        for document in self.documents.values():
            left = [segment for segment in self.contents[document.pk] if segment.pk not in self.moved]
            if not left:
                document.delete()
            for position, segment in enumerate(left, 1):
                if segment.position != position:
                    segment.position = position
                    Segment.objects.filter(pk=segment.pk).update(position=position)
