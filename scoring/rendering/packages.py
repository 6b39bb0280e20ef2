"""A report as files to keep: one HTML page, or a ZIP with everything that it was made from."""

import base64
import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from typing import IO

from django.conf import settings
from django.template.loader import render_to_string

from annotation.exchange.formats.plain_text import write_lines
from annotation.exchange.formats.tabular.delimited import write_csv
from annotation.exchange.tables.registry import TABLES, Row, Selection, written
from annotation.rating.scope import Scope
from scoring.models import Report, ReportKind
from scoring.rendering import figure_files
from scoring.rendering.codebook import codebook
from scoring.rendering.latex import latex_table
from scoring.rendering.tables import CATALOGUE, records_of, rows_of
from scoring.reports import requesting

STYLES = ("base", "layout", "parts", "tables", "report")


def scope_of(report: Report) -> Scope:
    return Scope(**report.parameters) if report.kind == ReportKind.RATINGS else Scope()


def embedded_styles() -> str:
    """In Base64, for a file that must load nothing."""
    css = b"".join((settings.ASSETS_DIR / f"static/css/{name}.css").read_bytes() for name in STYLES)
    return base64.b64encode(css).decode()


def html_file(report: Report) -> str:
    """It loads nothing from anywhere."""
    figures = list(requesting.parts(report, "figures"))
    for figure, svg in zip(figures, figure_files.as_svgs(report.project, figures), strict=True):
        figure["inline"] = base64.b64encode(svg).decode()
    context = {
        "project": report.project,
        "report": report,
        "sections": report.sections,
        "scope": scope_of(report),
        "css": embedded_styles(),
        "is_file": True,
    }
    return render_to_string("scoring/file.html", context)


def tuning_files(report: Report) -> IO[bytes]:
    """A ZIP with the chosen inputs and their reference, line by line."""
    project, file = report.project, io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, column in (
            (f"input.{project.target_language}", "text"),
            (f"reference.{project.source_language}", "source"),
        ):
            write_lines(archive, name, (row[column] for row in records_of(report, "input-choices")))
        archive.writestr("input-choices.csv", b"".join(written(rows_of([report], "input-choices"), "csv")))
    file.seek(0)
    return file


def write_zip(report: Report, file: IO[bytes]) -> None:
    """A main report brings the others along, so that one file holds all of a study."""
    project, scope = report.project, scope_of(report)
    included = [report] if report.key else [requesting.find(project, kind) for kind in requesting.MAIN_KINDS]
    described: dict[str, tuple[str, Sequence[object]]] = {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def write_table(path: str, rows: Iterator[Row]) -> Row:
            with archive.open(path, "w", force_zip64=True) as entry:
                entry.writelines(write_csv(header := [str(each) for each in next(rows)], rows))
            return header

        for name, _, description in CATALOGUE[ReportKind(report.kind)] if report.is_experiment else ():
            described[name] = description, write_table(f"tables/{name}.csv", rows_of([report], name))
        for table in () if report.is_experiment else TABLES.values():
            owners = [each for each in included if table.name in each.table_names]
            if owners or not (table.computed_by or table.has_names):
                rows = rows_of(owners, table.name) if owners else table.read(Selection(project, scope))
                described[table.name] = table.description, write_table(f"tables/{table.name}.csv", rows)
        write_table("codebook.csv", codebook(project, described))
        about = {
            "project": project.name,
            "source_language": project.source_language,
            "target_language": project.target_language,
        }
        made = {
            each.kind: {**requesting.status(each), "parameters": each.parameters, **each.settings}
            for each in included
        }
        archive.writestr(
            "settings.json",
            json.dumps(
                {**about, "guidelines": project.guidelines, "reports": made}, indent=2, ensure_ascii=False
            ),
        )
        for each in included:
            for section in each.sections:
                for display in section["displays"]:
                    archive.writestr(f"latex/{display['key']}.tex", latex_table(section["title"], display))
            figures = list(requesting.parts(each, "figures"))
            for figure, svg in zip(figures, figure_files.as_svgs(project, figures), strict=True):
                archive.writestr(f"figures/{figure['key']}.svg", svg)
            archive.writestr(f"{each.kind}.html", html_file(each))
