"""A report's parts as downloads."""

import json
import tempfile
from functools import partial

from csp.decorators import csp_update
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from annotation.exchange.tables.registry import FORMATS
from annotation.exchange.views.downloads import streamed
from annotation.jobs.waiting import wait_for
from annotation.projects.access import ANALYSTS, Access, project_page
from scoring.models import Report
from scoring.rendering import figure_files, packages
from scoring.rendering.latex import latex_table
from scoring.rendering.tables import COLUMNS, rows_of
from scoring.reports import requesting


def _report(access: Access, key: int) -> Report:
    return get_object_or_404(access.project.reports, pk=key)


def as_file(
    content: str | bytes, media_type: str, access: Access, name: str, *, is_shown: bool = False
) -> HttpResponse:
    disposition = content_disposition_header(not is_shown, f"{access.project.slug}-{name}")
    return HttpResponse(content, media_type, headers={"Content-Disposition": disposition})


# Matplotlib styles its SVG inline.
@csp_update({"style-src": ["'unsafe-inline'"]})
@project_page(ANALYSTS)
def figure(request: HttpRequest, access: Access, report_id: int, part: str, image: str) -> HttpResponse:
    found = next(
        (each for each in requesting.parts(_report(access, report_id), "figures") if each["key"] == part),
        None,
    )
    if found is None or image not in figure_files.MEDIA_TYPES:
        raise Http404
    return as_file(
        figure_files.drawn(access.project, found, image),
        figure_files.MEDIA_TYPES[image],
        access,
        f"{part}.{image}",
        is_shown=True,
    )


@project_page(ANALYSTS)
def latex(request: HttpRequest, access: Access, report_id: int, part: str) -> HttpResponse:
    for section in _report(access, report_id).sections:
        for display in section["displays"]:
            if display["key"] == part:
                return as_file(
                    latex_table(section["title"], display, section["note"]),
                    "application/x-tex; charset=utf-8",
                    access,
                    f"{part}.tex",
                )
    raise Http404


@project_page(ANALYSTS)
def table(
    request: HttpRequest, access: Access, report_id: int, table: str, extension: str
) -> HttpResponseBase:
    if table not in COLUMNS or extension not in FORMATS:
        raise Http404
    return streamed(rows_of([_report(access, report_id)], table), f"{access.project.slug}-{table}", extension)


@project_page(ANALYSTS)
def html(request: HttpRequest, access: Access, report_id: int) -> HttpResponse:
    report = _report(access, report_id)
    return as_file(packages.html_file(report), "text/html; charset=utf-8", access, f"{report.kind}.html")


def zipped(report: Report) -> FileResponse:
    wait_for(partial(packages.outstanding_jobs, report))
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    packages.write_zip(report, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{report.project.slug}.zip")


def zipped_tuning_set(report: Report) -> FileResponse:
    name = f"{report.project.slug}-tuning-set.zip"
    return FileResponse(packages.tuning_files(report), as_attachment=True, filename=name)


@project_page(ANALYSTS)
def archive(request: HttpRequest, access: Access, report_id: int) -> HttpResponseBase:
    return zipped(_report(access, report_id))


@project_page(ANALYSTS)
def data(request: HttpRequest, access: Access, report_id: int, part: str) -> HttpResponse:
    if (found := _report(access, report_id).settings.get("files", {}).get(part)) is None:
        raise Http404
    return as_file(json.dumps(found, indent=1), "application/json", access, f"{part}.json")
