"""Tables and imports in the REST API."""

import time
from typing import Any

from django.conf import settings
from django.http import Http404
from django.http.response import HttpResponseBase
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.exchange.formats.bundle import in_file
from annotation.exchange.formats.decoding import check_size
from annotation.exchange.formats.layout import Choices
from annotation.exchange.formats.reading import read_file
from annotation.exchange.importing.commit import import_bundle
from annotation.exchange.tables import FORMATS, Selection, Table, tables_for, unfinished_job
from annotation.exchange.views.downloads import streamed
from annotation.jobs.models import State
from annotation.projects.api import ProjectView, documented, query_flag, query_names
from annotation.projects.errors import Conflict, Refused
from annotation.projects.models import Project
from annotation.projects.text import clean_name
from annotation.rating.api import FILTERS, scope_of
from annotation.rating.scope import Scope


def _wait_until_current(project: Project, table: Table) -> None:
    deadline = time.monotonic() + settings.API_PATIENCE_SECONDS
    while job := unfinished_job(project, table):
        if job.state == State.FAILED or time.monotonic() >= deadline:
            why = (
                f"The analysis failed: {job.error}" if job.error else "It is still being computed; ask again."
            )
            raise Conflict(f"{why} stale=true gives the table as it was.")
        time.sleep(0.2)


class Tables(ProjectView):
    @documented("List the tables", name="tables_list")
    def get(self, request: Request, **_: Any) -> Response:
        found = tables_for(self.access).values()
        return Response(
            {
                "results": [
                    {"name": each.name, "description": each.description, "has_filters": each.has_filters}
                    for each in found
                ],
                "next": None,
            }
        )


class OneTable(ProjectView):
    @documented(
        "A whole table as csv, jsonl or xlsx, streamed. A computed one is waited for",
        media_type="*/*",
        query={**FILTERS, "stale": "true gives a computed table without waiting."},
    )
    def get(self, request: Request, table: str, extension: str, **_: Any) -> HttpResponseBase:
        found, project = tables_for(self.access).get(table), self.access.project
        if found is None or extension not in FORMATS:
            raise Http404
        selection = Selection(project, scope_of(request), query_flag(request, "left_out"))
        if not found.has_filters and selection != Selection(project, Scope()):
            raise Refused(f"{table} takes no filter. For filtered results, POST a scope to reports/.")
        if not query_flag(request, "stale"):
            _wait_until_current(project, found)
        return streamed(found.read(selection), f"{project.slug}-{table}", extension)


class Imports(ProjectView):
    @documented(
        "Import the file that is the request's body",
        upload=True,
        query={"name": "The file's name.", "dry_run": "true changes nothing."},
    )
    def post(self, request: Request, **_: Any) -> Response:
        project, name = self.access.project, clean_name(next(iter(query_names(request, "name")), "upload"))
        if request.content_type.startswith("multipart/"):
            raise Refused("Send the file itself as the body, not a form.")
        with in_file(name):
            check_size(int(request.META.get("CONTENT_LENGTH") or 0))
            bundle = read_file(name, request._request.read(), Choices(), project.source_language)
        summary = import_bundle(project, name, bundle, dry_run=query_flag(request, "dry_run"))
        return Response({"holds": summary.holds, "added": +summary.added, "remarks": summary.remarks})


project_urls = [
    path("tables/", Tables.as_view(), name="api-tables"),
    path("tables/<slug:table>.<slug:extension>", OneTable.as_view(), name="api-table"),
    path("imports/", Imports.as_view(), name="api-imports"),
]
