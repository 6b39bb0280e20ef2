"""The downloads page, and the tables and exports behind its links."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header

from annotation.common.errors import Refused
from annotation.common.escaping import as_file_name
from annotation.common.refusals import telling_refusals
from annotation.exchange.archives.writing import DraftsAreSealed
from annotation.exchange.exports.registry import Export, exports_for, write_export
from annotation.exchange.exports.request import export_request
from annotation.exchange.tables.consensus import CONSENSUS_TABLES
from annotation.exchange.tables.registry import (
    FORMATS,
    Row,
    Selection,
    has_rows,
    tables_for,
    wait_until_current,
    written,
)
from annotation.projects.access import ANALYSTS, Access, project_page
from annotation.rating.scope import Scope


def streamed(rows: Iterator[Row], name: str, extension: str) -> StreamingHttpResponse:
    chunks = written(rows, extension)
    # A refusal comes before the first bytes, and must not arrive as a broken download.
    first = next(chunks, b"")
    headers = {"Content-Disposition": content_disposition_header(True, as_file_name(f"{name}.{extension}"))}
    return StreamingHttpResponse(chain([first], chunks), FORMATS[extension].media_type, headers=headers)


def exported(
    access: Access,
    name: str,
    translations: list[str],
    raters: list[str],
    judgement: str,
    *,
    without_sealed_drafts: bool,
) -> FileResponse:
    if (export := exports_for(access).get(name)) is None:
        raise Http404
    rater = raters[0] if raters and export.has_names else ""
    request = export_request(
        access.project, translations, rater, judgement, without_sealed_drafts=without_sealed_drafts
    )
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    write_export(export, request, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=export.file_name(request))


@project_page(ANALYSTS)
def export_file(request: HttpRequest, access: Access, export: str) -> HttpResponseBase:
    query = request.GET
    with telling_refusals(request):
        try:
            return exported(
                access,
                export,
                query.getlist("translation"),
                query.getlist("rater"),
                query.get("judgement", ""),
                without_sealed_drafts="without_sealed_drafts" in query,
            )
        except DraftsAreSealed as refusal:
            return TemplateResponse(request, "exchange/confirm_archive.html", {"loss": refusal.loss})
    return redirect("downloads", access.project.slug)


def _offered(access: Access) -> Iterator[tuple[Export, str]]:
    """Each with the judgement that it would hold, if it holds just one."""
    for export in exports_for(access).values():
        if export.judgements:
            yield from ((export, name) for name in export.judgements(access.project))
        elif export.name != "workbook":
            yield export, ""


@project_page(ANALYSTS)
def downloads(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    tables = [
        table
        for table in tables_for(access).values()
        if not table.is_rare or has_rows(table, Selection(project))
    ]
    main = sorted(
        (table for table in tables if not table.is_detail),
        key=lambda table: (table.is_rare, bool(table.outstanding_jobs)),
    )
    context = {
        "tables": main,
        "details": [table for table in tables if table.is_detail],
        "formats": FORMATS,
        "exports": list(_offered(access)),
        "translations": project.translations.all(),
        "left_out": project.members.filter(is_left_out=True),
    }
    return TemplateResponse(request, "exchange/downloads.html", context)


@project_page(ANALYSTS)
def download(request: HttpRequest, access: Access, table: str, extension: str) -> HttpResponseBase:
    wanted = tables_for(access).get(table)
    if wanted is None or extension not in FORMATS:
        raise Http404
    scope = Scope(unfinished="unfinished" in request.GET)
    selection = Selection(access.project, scope, include_left_out="left-out" in request.GET)
    name = f"{access.project.slug}-{table}"
    if "round" in request.GET:
        rounds = {str(round.pk): round for round in access.project.rounds.all()}
        round = rounds.get(request.GET["round"])
        if round is None or wanted not in CONSENSUS_TABLES:
            raise Http404
        selection = replace(selection, round_id=round.pk)
        name += f"-{round.name}"
    try:
        wait_until_current(access.project, wanted, "Results shows how the analysis stands.")
        return streamed(wanted.read(selection), name, extension)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("downloads", access.project.slug)
