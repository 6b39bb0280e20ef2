"""Taking a rater's workbook back.

Newer work from the browser stays, unless the coordinator says otherwise.
"""

from collections import defaultdict
from functools import cached_property

from django.db.models import Max

from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import comparable
from annotation.exchange.formats.bundle import FilledSheet, WorkbookField
from annotation.exchange.importing.alignment import SourceIndex
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.merging import AssignmentMerge, is_same
from annotation.exchange.importing.placement import ProjectSegment
from annotation.projects.members import inviting
from annotation.projects.members.finding import find_rater
from annotation.projects.models import Member, TranslatedSegment
from annotation.rating.grid.blind_page import shown_texts
from annotation.rating.models import Assignment, Column

# An assignment, the position of the sheet's first segment, and the translation in each of the sheet's
# columns.
Found = tuple[Assignment, int, list[int]]


def _named(field: WorkbookField, first: int, numbers: list[int]) -> str:
    """As the grid names it."""
    match field:
        case ("score" | "edit" as kind, int(segment), int(column), *category):
            return "/".join(map(str, [kind, first + segment, numbers[column], *category]))
        case ("total", int(column), category):
            return f"total/{numbers[column]}/{category}"
        case ("comment", int(segment)):
            return f"comment/{first + segment}"
    return "minutes"


def _reads_as(texts: list[str], others: list[str | None]) -> bool:
    """Wherever the sheet has a text."""
    return len(texts) == len(others) and all(
        not one or one == other or comparable(one) == comparable(other or "")
        for one, other in zip(texts, others, strict=True)
    )


class _Workbook:
    def __init__(self, context: ImportContext) -> None:
        self.context, self.project, self.remarks = context, context.project, context.bundle.remarks
        keys = [sheet.key for sheet in context.bundle.sheets if sheet.key.isalnum()]
        found = Assignment.objects.of(self.project).filter(key__in=keys).select_related("member")
        self.sent_out = {assignment.key: assignment for assignment in found}
        owners = {assignment.member for assignment in self.sent_out.values()}
        self.known = (
            find_rater(self.project, context.choices.rater)
            if context.choices.rater
            else next(iter(owners), None)
        )
        if others := owners - {self.known}:
            raise Refused(f"It was made for {listed(others)}, not for {context.choices.rater or self.known}.")
        if not self.known and not context.choices.rater:
            raise Refused("It is a rating workbook. Say which rater filled it in.")

    @cached_property
    def rater(self) -> Member:
        """A new one is made only once there is work of theirs to store."""
        self.context.added["rater"] += not self.known
        return self.known or inviting.add_member(
            self.project, inviting.Person(clean_name(self.context.choices.rater))
        )

    @cached_property
    def index(self) -> SourceIndex:
        return SourceIndex(
            [[each.source for each in own] for own in self.context.placement.contents.values()]
        )

    def _by_key(self, sheet: FilledSheet) -> Found | None:
        if not (assignment := self.sent_out.get(sheet.key)):
            return None
        columns = list(assignment.columns.all())
        rows = shown_texts(assignment, columns)
        start = next((index for index, row in enumerate(rows) if any(row)), 0)
        shown = [list(each) for each in zip(*rows[start : start + len(sheet.sources)], strict=True)]
        if len(shown) != len(sheet.columns) or not all(map(_reads_as, sheet.columns, shown)):
            raise Refused("Its Orig sheet has been changed, so it is not certain which text a score is for.")
        return assignment, assignment.first_segment + start, [column.translation_id for column in columns]

    def _candidates(self, sheet: FilledSheet, passage: list[ProjectSegment]) -> list[list[int]]:
        texts: dict[int, dict[int, str]] = defaultdict(dict)
        for translation, key, text in TranslatedSegment.objects.filter(
            segment__in=[each.pk for each in passage]
        ).values_list("translation", "segment", "text"):
            texts[translation][key] = text
        return [
            [key for key, own in texts.items() if _reads_as(column, [own.get(each.pk) for each in passage])]
            for column in sheet.columns
        ]

    def _by_texts(self, sheet: FilledSheet) -> Found:
        documents = list(self.context.placement.contents.values())
        passages = [
            documents[number][at : at + len(sheet.sources)] for number, at in self.index.starts(sheet.sources)
        ]
        if not passages:
            raise Refused(
                f"The project has no passage like its own, which starts {quoted(sheet.sources[0])}."
            )
        tried = [(passage, self._candidates(sheet, passage)) for passage in passages]
        fitting = [each for each in tried if all(each[1])]
        if not fitting:
            raise Refused(
                f"Translation {tried[0][1].index([]) + 1} of its Orig sheet is none of the project's."
            )
        if len(fitting) > 1:
            raise Refused("Its passage is in the project more than once.")
        [(passage, candidates)] = fitting
        for number, own in enumerate(candidates, 1):
            if len(own) > 1 or candidates.count(own) > 1:
                raise Refused(
                    f"Translation {number} reads the same as another, so it is not certain which it is."
                )
        translations = [key for [key] in candidates]
        earlier = self.rater.assignments.filter(
            document=passage[0].document_id, columns__translation__in=translations
        )
        return (
            earlier.first() or self._assign(sheet, passage, translations),
            passage[0].position,
            translations,
        )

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
                translation_id=key,
                gaps=[segment.position for segment, text in zip(passage, texts, strict=True) if not text],
            )
            for number, (key, texts) in enumerate(zip(translations, sheet.columns, strict=True), 1)
        )
        return assignment

    def take(self, sheet: FilledSheet) -> None:
        assignment, first, translations = self._by_key(sheet) or self._by_texts(sheet)
        merge = AssignmentMerge(self.project, assignment, self.context.added)
        numbers = [merge.numbers.get(key, 0) for key in translations]
        names = {field: _named(field, first, numbers) for field in sheet.entries}
        if not set(names.values()) <= merge.sheet.fields.keys():
            raise Refused("The rater's work on this document has other translations or another passage.")
        differences = merge.differences({names[field]: value for field, (value, _) in sheet.entries.items()})
        from_files = merge.from_files() if any(each is not None for each in differences.values()) else set()
        for field, (value, cell) in sheet.entries.items():
            name, sent = names[field], sheet.sent.get(field)
            if name not in differences or is_same(value, sent):
                continue
            is_unchanged = is_same(stored := differences[name], sent) and (sent is None or assignment.is_open)
            if is_unchanged or name in from_files or self.context.choices.overwrite:
                merge.write(name, value)
                self.remarks += [f"{sheet.name}, {cell}: The text was emptied."] * (value == "")
            else:
                self.remarks.append(
                    f"{sheet.name}, {cell}: {quoted(_shown(value))} is not taken, since the project has "
                    f"{quoted(_shown(stored))}. Overwriting would replace it."
                )
        cells = {_named(field, first, numbers): cell for field, cell in sheet.score_cells.items()}
        missing = list(merge.sheet.missing_scores())
        # Raters miss a cell here and there, and cannot be asked for it as the grid would.
        is_finished = 2 * len(missing) < sum(
            field.startswith(("score/", "total/")) for field in merge.sheet.fields
        )
        if merge.changes and missing:
            where = listed(dict.fromkeys(cells[field] for field in missing if field in cells), 30)
            outcome = (
                f": {where}."
                if is_finished and where
                else "."
                if is_finished
                else ", so it stays unfinished."
            )
            self.remarks.append(
                f"{sheet.name}: {counted(len(missing), 'score is', 'scores are')} missing{outcome}"
            )
        merge.store(submit=is_finished and bool(merge.changes))


def _shown(value: float | str | None) -> str:
    return f"{value:g}" if isinstance(value, float | int) else value or ""


def store_sheets(context: ImportContext) -> None:
    if not context.bundle.sheets:
        return
    workbook, problems = _Workbook(context), []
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
