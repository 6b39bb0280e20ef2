"""Taking a rater's workbook back.

Newer work from the browser stays, unless the coordinator says otherwise.
"""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from django.db.models import Max

from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import is_same_text
from annotation.exchange.formats.bundle import FilledSheet, WorkbookField
from annotation.exchange.importing.alignment import SourceIndex
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.merging import AssignmentMerge, is_same_value
from annotation.exchange.importing.placement import ProjectSegment, source_index
from annotation.projects.members import inviting
from annotation.projects.members.finding import find_rater
from annotation.projects.models import Member, TranslatedSegment
from annotation.projects.save_protocol import Value
from annotation.rating.grid.shown_texts import shown_texts
from annotation.rating.models import Assignment, Column


class _SheetMatch(NamedTuple):
    """The work that a sheet is about."""

    assignment: Assignment
    first_position: int
    # For each of the sheet's columns.
    translation_ids: list[int]


def _reads_as(texts: list[str], others: list[str | None]) -> bool:
    """Wherever the sheet has a text."""
    return len(texts) == len(others) and all(
        not one or is_same_text(one, other or "") for one, other in zip(texts, others, strict=True)
    )


class _WorkbookImport:
    def __init__(self, context: ImportContext) -> None:
        self.context = context
        self.project = context.project
        self.remarks = context.bundle.remarks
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
            raise Refused("It is a rating workbook. Say which rater filled it in.")

    @cached_property
    def rater(self) -> Member:
        """A new rater is added only once there is work of theirs to store."""
        if self.known_rater:
            return self.known_rater
        self.context.added["rater"] += 1
        return inviting.add_member(self.project, inviting.Person(clean_name(self.context.choices.rater)))

    @cached_property
    def index(self) -> SourceIndex:
        return source_index(self.context.placement.contents.values())

    def _by_key(self, sheet: FilledSheet) -> _SheetMatch | None:
        if not (assignment := self.sent_out.get(sheet.key)):
            return None
        columns = list(assignment.columns.all())
        rows = shown_texts(assignment, columns)
        start = next((index for index, row in enumerate(rows) if any(row)), 0)
        shown = [list(column) for column in zip(*rows[start : start + len(sheet.sources)], strict=True)]
        if len(shown) != len(sheet.columns) or not all(map(_reads_as, sheet.columns, shown)):
            raise Refused("Its Orig sheet has been changed, so it is not certain which text a score is for.")
        translation_ids = [column.translation_id for column in columns]
        return _SheetMatch(assignment, assignment.first_segment + start, translation_ids)

    def _candidates(self, sheet: FilledSheet, passage: list[ProjectSegment]) -> list[list[int]]:
        """For each of the sheet's columns, the ids of the translations that read as it does."""
        segment_ids = [segment.pk for segment in passage]
        stored = TranslatedSegment.objects.filter(segment__in=segment_ids)
        texts: dict[int, dict[int, str]] = defaultdict(dict)
        for translation_id, segment_id, text in stored.values_list("translation", "segment", "text"):
            texts[translation_id][segment_id] = text
        in_order = {
            translation_id: list(map(by_segment.get, segment_ids))
            for translation_id, by_segment in texts.items()
        }
        return [
            [translation_id for translation_id in in_order if _reads_as(column, in_order[translation_id])]
            for column in sheet.columns
        ]

    def _by_texts(self, sheet: FilledSheet) -> _SheetMatch:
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
        earlier = self.rater.assignments.filter(
            document=passage[0].document_id, columns__translation__in=translation_ids
        )
        assignment = earlier.first() or self._assign(sheet, passage, translation_ids)
        return _SheetMatch(assignment, passage[0].position, translation_ids)

    def _assign(
        self, sheet: FilledSheet, passage: list[ProjectSegment], translations: list[int]
    ) -> Assignment:
        if self.rater.authored.filter(pk__in=translations).exists():
            raise Refused(f"{self.rater.name} wrote one of its translations.")
        assignment = self.rater.assignments.create(
            document_id=passage[0].document_id,
            first_segment=passage[0].position,
            last_segment=passage[-1].position,
            position=(self.rater.assignments.aggregate(last=Max("position"))["last"] or 0) + 1,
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

    def take(self, sheet: FilledSheet) -> None:
        match = self._by_key(sheet) or self._by_texts(sheet)
        merge = AssignmentMerge(self.project, match.assignment, self.context.added)
        numbers = [merge.column_numbers.get(translation_id, 0) for translation_id in match.translation_ids]
        keys = {
            field: field.grid_key(match.first_position, numbers)
            for field in (*sheet.entries, *sheet.score_cells)
        }
        if any(keys[field] not in merge.sheet.fields for field in sheet.entries):
            raise Refused("The rater's work on this document has other translations or another passage.")
        self._take_entries(sheet, keys, merge, is_open=match.assignment.is_open)
        missing = list(merge.sheet.missing_scores())
        # Raters miss a cell here and there, and cannot be asked for it as the grid would.
        is_finished = 2 * len(missing) < len(merge.sheet.score_keys())
        if merge.changes and missing:
            cells = {keys[field]: cell for field, cell in sheet.score_cells.items()}
            self.remarks.append(f"{sheet.name}: {_missing_remark(missing, cells, is_finished=is_finished)}")
        merge.store(submit=is_finished and bool(merge.changes))

    def _take_entries(
        self, sheet: FilledSheet, keys: dict[WorkbookField, str], merge: AssignmentMerge, *, is_open: bool
    ) -> None:
        differences = merge.differences({keys[field]: entry.value for field, entry in sheet.entries.items()})
        would_replace = any(stored is not None for stored in differences.values())
        set_by_files = merge.fields_set_by_files() if would_replace else set()
        for field, (value, cell) in sheet.entries.items():
            key = keys[field]
            sent = sheet.sent.get(field)
            if key not in differences or is_same_value(value, sent):
                continue
            stored = differences[key]
            is_as_sent = is_same_value(stored, sent) and (sent is None or is_open)
            if is_as_sent or key in set_by_files or self.context.choices.overwrite:
                merge.write(key, value)
                if value == "":
                    self.remarks.append(f"{sheet.name}, {cell}: The text was emptied.")
            else:
                self.remarks.append(
                    f"{sheet.name}, {cell}: {quoted(_shown(value))} is not taken, since the project has "
                    f"{quoted(_shown(stored))}. Overwriting would replace it."
                )


def _missing_remark(missing: list[str], cells: dict[str, str], *, is_finished: bool) -> str:
    remark = f"{counted(len(missing), 'score is', 'scores are')} missing"
    if not is_finished:
        return f"{remark}, so it stays unfinished."
    where = listed(dict.fromkeys(cells[key] for key in missing if key in cells), 30)
    return f"{remark}: {where}." if where else f"{remark}."


def _shown(value: Value) -> str:
    return f"{value:g}" if isinstance(value, float | int) else value or ""


def store_sheets(context: ImportContext) -> None:
    if not context.bundle.sheets:
        return
    workbook = _WorkbookImport(context)
    problems = []
    filled = [sheet for sheet in context.bundle.sheets if sheet.entries]
    for sheet in filled:
        try:
            workbook.take(sheet)
        except Refused as refusal:
            problems.append(f"{sheet.name}: {refusal}")
    if problems and len(problems) == len(filled):
        raise Refused(problems[0])
    context.bundle.remarks += [f"{problem} Nothing of it is taken." for problem in problems]
    if empty := len(context.bundle.sheets) - len(filled):
        context.bundle.remarks.append(f"{counted(empty, 'sheet has', 'sheets have')} nothing filled in.")
