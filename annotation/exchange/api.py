"""Tables, files and imports in the REST API."""

from typing import Any, TypedDict

from django.http import Http404
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import query_flag, query_names
from annotation.common.api_schema import Flag, Several, documented, page_of
from annotation.common.errors import Refused
from annotation.exchange.formats.files import File
from annotation.exchange.formats.questions import Question
from annotation.exchange.importing import uploads
from annotation.exchange.importing.options import FLAGS, PAIRS, VALUES, choices_from
from annotation.exchange.importing.summaries import SummaryData
from annotation.exchange.importing.texts import TextIsFixed
from annotation.exchange.models import Upload, UploadStep
from annotation.exchange.tables.registry import FORMATS, Selection, tables_for, wait_until_current
from annotation.exchange.views.downloads import exported, streamed
from annotation.exchange.views.importing import files_of
from annotation.projects.access import COORDINATORS
from annotation.projects.api_access import ProjectView
from annotation.rating.api import FILTERS, scope_of
from annotation.rating.scope import Scope


class TableJson(TypedDict):
    name: str
    description: str
    has_filters: bool


class ImportedJson(TypedDict):
    url: str
    state: str
    # False after a dry run.
    imported: bool
    files: list[SummaryData]


class ImportingJson(TypedDict):
    url: str
    state: str
    progress: float | str
    step: str
    error: str


class TablesView(ProjectView):
    @documented("List the tables", name="tables_list", answer=page_of(TableJson))
    def get(self, request: Request, **_: Any) -> Response:
        tables = tables_for(self.access).values()
        return Response(
            {
                "results": [
                    {"name": table.name, "description": table.description, "has_filters": table.has_filters}
                    for table in tables
                ],
                "next": None,
            }
        )


class OneTableView(ProjectView):
    @documented(
        "A whole table as csv, jsonl or xlsx, streamed. A computed one is waited for",
        media_type="*/*",
        query={**FILTERS, "stale": Flag("true gives a computed table without waiting.")},
    )
    def get(self, request: Request, table: str, extension: str, **_: Any) -> HttpResponseBase:
        project = self.access.project
        wanted = tables_for(self.access).get(table)
        if wanted is None or extension not in FORMATS:
            raise Http404
        selection = Selection(project, scope_of(request), query_flag(request, "left_out"))
        unfiltered = Selection(project, Scope(), selection.include_left_out and wanted.has_raters)
        if not wanted.has_filters and selection != unfiltered:
            raise Refused(f"{table} takes no filter. For filtered results, POST a scope to reports/.")
        if not query_flag(request, "stale"):
            wait_until_current(project, wanted, "stale=true gives the table as it was.")
        return streamed(wanted.read(selection), f"{project.slug}-{table}", extension)


class FilesView(ProjectView):
    @documented(
        "The project in another tool's format",
        media_type="*/*",
        query={
            "translation": Several("Only this one."),
            "rater": "For a workbook.",
            "judgement": "For mqm and appraise, if the project has several.",
            "without_sealed_drafts": Flag("true: make an archive although it will lack them."),
        },
    )
    def get(self, request: Request, export: str, **_: Any) -> HttpResponseBase:
        judgement = next(iter(query_names(request, "judgement")), "")
        return exported(
            self.access,
            export,
            query_names(request, "translation"),
            query_names(request, "rater"),
            judgement,
            without_sealed_drafts=query_flag(request, "without_sealed_drafts"),
        )


def file_in_body(request: Request, default_name: str) -> tuple[int, File]:
    """With its size. The address gives its name."""
    name = next(iter(query_names(request, "name")), "") or default_name
    return int(request.META.get("CONTENT_LENGTH") or 0), File(name, request._request.read)


# What a refusal may say of the ways on.
OFFERS = (TextIsFixed.KEY, "free_name", "may_correct")


def _upload_response(request: Request, upload: Upload) -> Response:
    problem = upload.outcome.get("problem")
    if problem and not upload.wanted:
        if question := upload.outcome.get(Question.KEY):
            answers = " or ".join(f"{answer['option']}={answer['value']}" for answer in question["answers"])
            asked = problem.rpartition(Question.ADVICE)[0]
            return Response({"detail": f"{asked}{Question.ADVICE}{answers}.", Question.KEY: question}, 400)
        offer = {key: upload.outcome[key] for key in OFFERS if key in upload.outcome}
        return Response({"detail": problem, **offer}, 400)
    address = request.build_absolute_uri(reverse("api-import", args=[upload.project.slug, upload.pk]))
    if upload.wanted:
        status = uploads.status(upload)
        return Response({"url": address, **status}, 202, headers={"Location": address})
    return Response(
        {
            "url": address,
            "state": "done",
            "imported": upload.is_imported,
            "files": upload.outcome["summaries"],
        }
    )


class ImportsView(ProjectView):
    @documented(
        "Import the file that is the request's body, or the files of a form. A large one answers 202",
        upload=True,
        answer=ImportedJson,
        other_answers={202: ImportingJson},
        query={
            "name": "The file's name.",
            **{name: Several(f"{shape}: {meaning}.") for name, (shape, meaning) in PAIRS.items()},
            **{name: f"{shape}: {meaning}." for name, (shape, meaning) in VALUES.items()},
            **{name: Flag(f"true: {meaning}.") for name, meaning in FLAGS.items()},
        },
    )
    def post(self, request: Request, **_: Any) -> Response:
        options: dict[str, Any] = {name: query_names(request, name) for name in PAIRS}
        options |= {name: next(iter(query_names(request, name)), "") for name in VALUES}
        options |= {name: query_flag(request, name) for name in FLAGS}
        choices = choices_from(options)
        size, file = file_in_body(request, "upload")
        uploads.check_upload_size(size)
        is_form = request.content_type.startswith("multipart/")
        files = files_of(request._request) if is_form else [(size, file)]
        upload = uploads.receive(self.access.project, files, self.access.actor)
        uploads.ask(upload, UploadStep.PREVIEW if options["dry_run"] else UploadStep.IMPORT, choices)
        return _upload_response(request, upload)


class OneImportView(ProjectView):
    roles = COORDINATORS

    @documented(
        "How an import stands. It is kept for a day",
        name="import_state",
        answer=ImportedJson,
        other_answers={202: ImportingJson},
    )
    def get(self, request: Request, upload_id: int, **_: Any) -> Response:
        return _upload_response(request, get_object_or_404(self.access.project.uploads, pk=upload_id))


project_urls = [
    path("tables/", TablesView.as_view(), name="api-tables"),
    path("tables/<slug:table>.<slug:extension>", OneTableView.as_view(), name="api-table"),
    path("files/<slug:export>/", FilesView.as_view(), name="api-file"),
    path("imports/", ImportsView.as_view(), name="api-imports"),
    path("imports/<int:upload_id>/", OneImportView.as_view(), name="api-import"),
]
