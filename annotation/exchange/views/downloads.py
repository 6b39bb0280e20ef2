from itertools import chain

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header

from annotation.exchange.tables import FORMATS, TABLES, Selection, Table, export, has_rows
from annotation.jobs.models import Job, State
from annotation.jobs.queue import current_job
from annotation.projects.access import ANALYSTS, Access, project_page
from annotation.projects.errors import Refused
from annotation.projects.models import Project


def _unfinished_job(project: Project, table: Table) -> Job | None:
    job = current_job(project, table.computed_by) if table.computed_by else None
    return job if job and job.state != State.DONE else None


def _tables_for(access: Access) -> dict[str, Table]:
    return {name: table for name, table in TABLES.items() if access.coordinates or not table.has_names}


@project_page(ANALYSTS)
def downloads(request: HttpRequest, access: Access) -> HttpResponse:
    selection = Selection(access.project)
    tables = [
        table for table in _tables_for(access).values() if not table.is_rare or has_rows(table, selection)
    ]
    rows = [
        (table, _unfinished_job(access.project, table))
        for table in sorted(tables, key=lambda each: (each.is_rare, each.computed_by))
    ]
    context = {
        "tables": rows,
        "formats": FORMATS,
        "left_out": access.project.members.filter(is_left_out=True),
    }
    return TemplateResponse(request, "exchange/downloads.html", context)


@project_page(ANALYSTS)
def download(request: HttpRequest, access: Access, table: str, extension: str) -> HttpResponseBase:
    if table not in _tables_for(access) or extension not in FORMATS:
        raise Http404
    selection = Selection(access.project, "unfinished" in request.GET, "left-out" in request.GET)
    chunks = export(TABLES[table], selection, extension)
    try:
        # A refusal comes before the first bytes, and must not arrive as a broken download.
        first = next(chunks, b"")
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("downloads", access.project.slug)
    disposition = content_disposition_header(True, f"{access.project.slug}-{table}.{extension}")
    return StreamingHttpResponse(
        chain([first], chunks), FORMATS[extension].media_type, headers={"Content-Disposition": disposition}
    )
