"""Finding whose work, and which of it, the sheets of a returned workbook are about."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from django.db.models import Max

from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.joins import run_at
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import is_same_text
from annotation.exchange.formats.bundle import FilledSheet
from annotation.exchange.formats.workbook.layout import as_cell_text, from_cell_text
from annotation.exchange.importing.alignment import SourceIndex
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.placement import ProjectSegment
from annotation.projects.members import inviting
from annotation.projects.members.finding import find_rater
from annotation.projects.models import Member, TranslatedSegment
from annotation.projects.texts.wordings import TextKey, WordingHistory
from annotation.rating.grid.sheet import RatingSheet
from annotation.rating.grid.shown_texts import by_segment, shown_texts
from annotation.rating.models import BY_RUBRIC, Assignment, AssignmentStatus, Column


class SheetMatch(NamedTuple):
    """The work that a sheet is about."""

    assignment: Assignment
    first_position: int
    # For each of the sheet's columns.
    translation_ids: list[int]
    # Whether the work was sent out from here, and has been reassigned or taken back since.
    is_withdrawn: bool


class SheetMatcher:
    def __init__(self, context: ImportContext) -> None:
        self.context = context
        self.project = context.project
        keys = [sheet.key for sheet in context.bundle.sheets if sheet.key.isalnum()]
        assignments = Assignment.objects.of(self.project).filter(key__in=keys).select_related("member")
        self.sent_out = {assignment.key: assignment for assignment in assignments}
        owners = {assignment.member for assignment in self.sent_out.values()}
        stated_rater = context.choices.rater
        self.known_rater = (
            find_rater(self.project, stated_rater) if stated_rater else next(iter(owners), None)
        )
        if others := owners - {self.known_rater}:
            raise Refused(f"It was made for {listed(others)}, not for {stated_rater or self.known_rater}.")
        if not self.known_rater and not stated_rater:
            taken_back = "Its work has been reassigned or taken back, so it no longer tells whose it is. "
            raise Refused(
                f"It is a rating workbook. {taken_back if keys else ''}Say which rater filled it in."
            )

    @property
    def is_new_rater(self) -> bool:
        return self.known_rater is None

    def rater(self) -> Member:
        """A new rater is added with the first sheet of theirs, and goes again if that is rolled back."""
        name = self.context.choices.rater
        known = self.known_rater or find_rater(self.project, name)
        return known or inviting.add_member(self.project, inviting.Person(clean_name(name)))

    @cached_property
    def index(self) -> SourceIndex:
        return self.context.placement.source_index(self.context.placement.contents.values())

    def _reads_as(
        self,
        cells: list[str],
        texts: Sequence[str | None],
        passage: list[ProjectSegment],
        translation_id: int,
        history: WordingHistory,
    ) -> bool:
        """Wherever the sheet has a text, it is the translation's, now or before a correction."""
        return len(cells) == len(texts) and all(
            not cell
            or is_same_text(cell, as_cell_text(text))
            or history.reading_as(TextKey(segment.pk, translation_id), from_cell_text(cell))
            for cell, text, segment in zip(cells, texts, passage, strict=True)
        )

    def _by_key(self, sheet: FilledSheet) -> SheetMatch | None:
        if not (assignment := self.sent_out.get(sheet.key)):
            return None
        columns = list(assignment.columns.all())
        rating_sheet = RatingSheet(columns, self.project, fields=())
        rows = by_segment(rating_sheet, shown_texts(rating_sheet))
        history = self.context.history_for(assignment)
        start = next((index for index, row in enumerate(rows) if any(map(as_cell_text, row))), 0)
        shown = [list(column) for column in zip(*rows[start : start + len(sheet.sources)], strict=True)]
        first_position = assignment.first_segment + start
        passage = self.context.placement.contents[assignment.document_id][first_position - 1 :]
        passage = passage[: len(sheet.sources)]
        translation_ids = [column.translation_id for column in columns]
        is_as_sent = len(shown) == len(sheet.columns) and all(
            self._reads_as(cells, texts, passage, translation_id, history)
            for cells, texts, translation_id in zip(sheet.columns, shown, translation_ids, strict=True)
        )
        if not is_as_sent:
            raise Refused("Its Orig sheet has been changed, so it is not certain which text a score is for.")
        is_withdrawn = assignment.status == AssignmentStatus.WITHDRAWN
        return SheetMatch(assignment, first_position, translation_ids, is_withdrawn)

    def _candidates(self, sheet: FilledSheet, passage: list[ProjectSegment]) -> list[list[int]]:
        """For each of the sheet's columns, the ids of the translations that read as it does."""
        segment_ids = [segment.pk for segment in passage]
        stored = TranslatedSegment.objects.filter(segment__in=segment_ids)
        texts: dict[int, dict[int, str]] = defaultdict(dict)
        for translation_id, segment_id, text in stored.values_list("translation", "segment", "text"):
            texts[translation_id][segment_id] = text
        in_order = {translation_id: list(map(own.get, segment_ids)) for translation_id, own in texts.items()}
        history = self.context.placement.history
        return [
            [
                translation_id
                for translation_id in in_order
                if self._reads_as(column, in_order[translation_id], passage, translation_id, history)
            ]
            for column in sheet.columns
        ]

    def _by_texts(self, sheet: FilledSheet) -> SheetMatch:
        documents = list(self.context.placement.contents.values())
        passages = [
            documents[number][offset : offset + len(sheet.sources)]
            for number, offset in self.index.starts(sheet.sources)
        ]
        if not passages:
            raise Refused(
                f"The project has no passage like its own, which starts {quoted(sheet.sources[0])}."
            )
        tried = [(passage, self._candidates(sheet, passage)) for passage in passages]
        fitting = [(passage, candidates) for passage, candidates in tried if all(candidates)]
        if not fitting:
            _, candidates = tried[0]
            raise Refused(
                f"Translation {candidates.index([]) + 1} of its Orig sheet is none of the project's."
            )
        if len(fitting) > 1:
            raise Refused("Its passage is in the project more than once.")
        [(passage, candidates)] = fitting
        for number, for_column in enumerate(candidates, 1):
            if len(for_column) > 1 or candidates.count(for_column) > 1:
                raise Refused(
                    f"Translation {number} reads the same as another, so it is not certain which it is."
                )
        translation_ids = [translation_id for [translation_id] in candidates]
        rater = self.rater()
        earlier = rater.assignments.filter(
            document=passage[0].document_id,
            protocol__in=BY_RUBRIC,
            first_segment__lte=passage[-1].position,
            last_segment__gte=passage[0].position,
            columns__translation__in=translation_ids,
        )
        assignment = earlier.first()
        joined = self.context.joins.among(translation_ids, passage[0].document_id)
        joined.update(assignment.joined if assignment else ())
        if any(len(run_at(segment.position, joined)) > 1 for segment in passage):
            raise Refused(
                "It has segments apart that are translated as one. Rate them in a workbook from here."
            )
        if assignment:
            is_withdrawn = assignment.status == AssignmentStatus.WITHDRAWN
        else:
            assignment = self._assign(rater, sheet, passage, translation_ids)
            # Work that had not been begun leaves no assignment behind.
            is_withdrawn = bool(sheet.key)
        return SheetMatch(assignment, passage[0].position, translation_ids, is_withdrawn)

    def _assign(
        self, rater: Member, sheet: FilledSheet, passage: list[ProjectSegment], translations: list[int]
    ) -> Assignment:
        if rater.authored.filter(pk__in=translations).exists():
            raise Refused(f"{rater.name} wrote one of its translations.")
        assignment = rater.assignments.create(
            document_id=passage[0].document_id,
            first_segment=passage[0].position,
            last_segment=passage[-1].position,
            position=(rater.assignments.aggregate(last=Max("position"))["last"] or 0) + 1,
        )
        Column.objects.bulk_create(
            Column(
                assignment=assignment,
                number=number,
                translation_id=translation_id,
                gaps=[segment.position for segment, text in zip(passage, texts, strict=True) if not text],
            )
            for number, (translation_id, texts) in enumerate(zip(translations, sheet.columns, strict=True), 1)
        )
        return assignment

    def match(self, sheet: FilledSheet) -> SheetMatch:
        """A sheet for work that the rater does not have gets a new assignment."""
        return self._by_key(sheet) or self._by_texts(sheet)
