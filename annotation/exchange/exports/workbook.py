"""A rater's open work, as a workbook to fill in."""

from collections import defaultdict
from typing import IO

from annotation.common.errors import Refused
from annotation.common.joins import as_one
from annotation.common.phrasing import counted
from annotation.exchange.exports.request import ExportRequest
from annotation.exchange.formats.bundle import WorkbookField
from annotation.exchange.formats.runs import translated_as_one
from annotation.exchange.formats.workbook.layout import as_cell_text
from annotation.exchange.formats.workbook.writing import BlankSheet, write_workbook
from annotation.projects.models import Segment
from annotation.rating.grid.field_keys import FieldKind, parse_key
from annotation.rating.grid.sheet import RatingSheet, whole_sheets
from annotation.rating.grid.shown_texts import ShownTexts, by_segment, shown_texts_by_assignment
from annotation.rating.models import ProtocolName


def _blank_sheet(sheet: RatingSheet, sources: list[str], shown: ShownTexts) -> BlankSheet:
    # The rest of the document is there as context, without translations.
    texts = [[""] * len(sheet.columns) for _ in sources]
    for position, row in zip(sheet.assignment.passage, by_segment(sheet, shown), strict=True):
        texts[position - 1] = list(map(as_cell_text, row))
    first_position = next(position for position, row in enumerate(texts, 1) if any(row))
    values = {}
    for key, value in sheet.fields.items():
        if value is None:
            continue
        field = parse_key(key)
        if field.kind != FieldKind.ACTIVE:
            values[WorkbookField.from_grid(field, first_position)] = value
    in_rows = list(sources)
    for run in sheet.assignment.rows:
        whole = as_one(sources[run.start - 1 : run.stop - 1])
        in_rows[run.start - 1 : run.stop - 1] = translated_as_one(whole, len(run))
    return BlankSheet(sheet.assignment.key, in_rows, texts, values)


def export_workbook(request: ExportRequest, file: IO[bytes]) -> list[str]:
    project = request.project
    if request.rater is None:
        raise Refused("Say which rater the workbook is for.")
    open_work = request.rater.assignments.open().order_by("position")
    assignments = open_work.filter(protocol=ProtocolName.GRID)
    sheets = whole_sheets(assignments, project)
    remarks = []
    if others := open_work.exclude(protocol=ProtocolName.GRID).count():
        remarks.append(
            "A workbook cannot hold error spans or a score from the slider, "
            f"so {counted(others, 'assignment')} must be done in the browser."
        )
    if remarks and not sheets:
        raise Refused(remarks[0])
    if not sheets:
        raise Refused(f"{request.rater.name} has no open work.")
    shown = shown_texts_by_assignment(assignments, sheets)
    segments = Segment.objects.filter(document__in=assignments.values("document")).order_by("position")
    sources = defaultdict(list)
    for document_id, source in segments.values_list("document", "source"):
        sources[document_id].append(source)
    blanks = [
        _blank_sheet(sheet, sources[sheet.assignment.document_id], shown[sheet.assignment.pk])
        for sheet in sheets
    ]
    directions = (project.source_direction, project.target_direction)
    write_workbook(file, blanks, project.rubric, "\n\n".join([*remarks, project.guidelines]), directions)
    return remarks
