"""A report as files to keep: one HTML page, or a ZIP with everything that it was made from."""

import base64
import io
import json
import zipfile
from collections.abc import Iterator
from typing import IO

from django.conf import settings
from django.template.loader import render_to_string

from annotation.common.consistent_reads import consistent_reads
from annotation.common.phrasing import listed
from annotation.exchange.formats.plain_text import write_lines
from annotation.exchange.formats.tabular.delimited import write_csv
from annotation.exchange.tables.registry import TABLES, Row, Selection, written
from annotation.jobs.models import Job
from annotation.projects.models import Project
from annotation.rating.scope import Scope
from scoring.models import MAIN_KINDS, Report, ReportKind
from scoring.rendering import figure_files
from scoring.rendering.codebook import codebook
from scoring.rendering.latex import latex_table
from scoring.rendering.tables import CATALOGUE, records_of, rows_of
from scoring.reports import freshness, requesting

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
        "is_current": freshness.status(report)["is_current"],
    }
    return render_to_string("scoring/file.html", context)


def tuning_files(report: Report) -> IO[bytes]:
    """A ZIP with the chosen inputs and their reference, line by line."""
    project = report.project
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, column in (
            (f"input.{project.target_language}", "text"),
            (f"reference.{project.source_language}", "source"),
        ):
            write_lines(archive, name, (row[column] for row in records_of(report, "input-choices")))
        archive.writestr("input-choices.csv", b"".join(written(rows_of([report], "input-choices"), "csv")))
    file.seek(0)
    return file


def _included(report: Report) -> list[Report]:
    """A main report brings the others along, so that one file holds all of a study."""
    if report.key or report.kind not in MAIN_KINDS:
        return [report]
    return [requesting.find(report.project, kind) for kind in MAIN_KINDS]


def outstanding_jobs(report: Report) -> list[Job]:
    """Those that stand between the report's ZIP and the present data."""
    jobs = map(freshness.bring_up_to_date, _included(report))
    return [job for job in jobs if job]


def _tables(report: Report, included: list[Report]) -> Iterator[tuple[str, str, Iterator[Row]]]:
    """The name, description and rows of each."""
    if report.kind not in MAIN_KINDS:
        for name, _, description in CATALOGUE.get(ReportKind(report.kind), ()):
            yield name, description, rows_of([report], name)
    if report.is_experiment:
        return
    for table in TABLES.values():
        owners = [owner for owner in included if table.name in owner.table_names]
        if owners:
            yield table.name, table.description, rows_of(owners, table.name)
        elif not table.outstanding_jobs and not table.has_names:
            yield table.name, table.description, table.read(Selection(report.project, scope_of(report)))


def _write_table(archive: zipfile.ZipFile, path: str, rows: Iterator[Row]) -> Row:
    """Returns its header."""
    header = [str(column) for column in next(rows)]
    with archive.open(path, "w", force_zip64=True) as entry:
        entry.writelines(write_csv(header, rows))
    return header


def _write_settings(archive: zipfile.ZipFile, project: Project, included: list[Report]) -> None:
    statuses = {report.kind: freshness.status(report) for report in included}
    described = {
        "project": project.name,
        "source_language": project.source_language,
        "target_language": project.target_language,
        "guidelines": project.guidelines,
        "reports": {
            report.kind: {**statuses[report.kind], "parameters": report.parameters, **report.settings}
            for report in included
        },
    }
    archive.writestr("settings.json", json.dumps(described, indent=2, ensure_ascii=False))
    outdated = [report.get_kind_display() for report in included if not statuses[report.kind]["is_current"]]
    if outdated:
        archive.writestr(
            "OUT-OF-DATE.txt",
            f"The data changed after these were computed: {listed(outdated)}.\n"
            "Their tables, figures and sentences may disagree with the ratings in this file.\n",
        )


def _write_sections(archive: zipfile.ZipFile, report: Report) -> None:
    for section in report.sections:
        for display in section["displays"]:
            archive.writestr(
                f"latex/{display['key']}.tex", latex_table(section["title"], display, section["note"])
            )
    figures = list(requesting.parts(report, "figures"))
    for figure, svg in zip(figures, figure_files.as_svgs(report.project, figures), strict=True):
        archive.writestr(f"figures/{figure['key']}.svg", svg)
    archive.writestr(f"{report.kind}.html", html_file(report))


def write_zip(report: Report, file: IO[bytes]) -> None:
    included = _included(report)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        # Of one moment, so that what it says of being current holds for the tables beside it.
        with consistent_reads():
            for member in included:
                member.refresh_from_db()
            described = {
                name: (description, _write_table(archive, f"tables/{name}.csv", rows))
                for name, description, rows in _tables(included[0], included)
            }
            _write_settings(archive, report.project, included)
        _write_table(archive, "codebook.csv", codebook(report.project, described))
        for member in included:
            _write_sections(archive, member)
