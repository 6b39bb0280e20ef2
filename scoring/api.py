"""Reports in the REST API."""

from typing import Annotated, Any

from django.shortcuts import get_object_or_404
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.exchange.formats.files import File
from annotation.projects.access import ANALYSTS
from annotation.projects.api import Body, ProjectView, documented, query_names
from annotation.projects.errors import Refused
from annotation.projects.wording import listed
from annotation.rating.scope import Scope
from scoring import reports
from scoring.experiments.phrase_tables import add_table
from scoring.experiments.requests import Reachability, TuningSet
from scoring.models import Report
from scoring.parameters import Question
from scoring.tables import rows_of


class Wish(Body):
    scope: Annotated[Scope | None, Field(description="For a filtered rating report.")] = None
    question: Annotated[Question | None, Field(description="For one answer about a metric.")] = None
    tuning_set: Annotated[TuningSet | None, Field(description="To choose among several inputs.")] = None
    reachability: Annotated[Reachability | None, Field(description="For the greedy oracle.")] = None


def _summary(report: Report) -> dict[str, Any]:
    return {
        "id": report.pk,
        "kind": report.kind,
        "parameters": report.parameters,
        "refusal": report.error,
        "status": reports.status(report),
    }


class Reports(ProjectView):
    writers = ANALYSTS

    @documented("List the reports", name="reports_list", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        for kind in reports.MAIN_KINDS:
            reports.find(self.access.project, kind)
        return self.page(self.access.project.reports.defer("sections"), _summary)

    @documented("Ask for a report, to fetch when its state is done", Wish, status=202)
    def post(self, request: Request, **_: Any) -> Response:
        wanted = [each for _, each in self.body(Wish) if each]
        if len(wanted) != 1:
            raise Refused(f"Give just one of {listed(Wish.model_fields)}.")
        return Response(_summary(reports.ask(self.access.project, wanted[0])), 202)


class OneReport(ProjectView):
    @documented("A report's findings, settings and tables")
    def get(self, request: Request, report_id: int, **_: Any) -> Response:
        report, tables = get_object_or_404(self.access.project.reports, pk=report_id), {}
        for name in report.table_names:
            header, *rows = rows_of([report], name)
            tables[name] = [dict(zip(header, row, strict=True)) for row in rows]
        findings = [
            {key: each[key] for key in ("title", "tab", "sentence", "note", "downloads")}
            for each in report.sections
        ]
        return Response(
            {**_summary(report), "settings": report.settings, "findings": findings, "tables": tables}
        )


class PhraseTables(ProjectView):
    writers = ANALYSTS

    @documented("List the phrase tables", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.access.project.phrase_tables.values("id", "name", "size"))

    @documented(
        "Add the phrase table that is the request's body",
        upload=True,
        status=201,
        query={"name": "The file's name."},
    )
    def post(self, request: Request, **_: Any) -> Response:
        file = File(next(iter(query_names(request, "name")), "phrase-table"), request._request.read)
        table = add_table(
            self.access.project, int(request.META.get("CONTENT_LENGTH") or 0), file, self.access.actor
        )
        return Response({"id": table.pk, "name": table.name, "size": table.size}, 201)


project_urls = [
    path("phrase-tables/", PhraseTables.as_view(), name="api-phrase-tables"),
    path("reports/", Reports.as_view(), name="api-reports"),
    path("reports/<int:report_id>/", OneReport.as_view(), name="api-report"),
]
