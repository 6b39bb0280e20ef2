"""Reports in the REST API."""

from typing import Annotated, Any

from django.shortcuts import get_object_or_404
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects.access import ANALYSTS
from annotation.projects.api import Body, ProjectView, documented
from annotation.projects.errors import Refused
from annotation.rating.scope import Scope
from scoring import reports
from scoring.models import Report
from scoring.parameters import Question
from scoring.tables import rows_of


class Wish(Body):
    scope: Annotated[Scope | None, Field(description="For a filtered rating report.")] = None
    question: Annotated[Question | None, Field(description="For one answer about a metric.")] = None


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

    @documented("Ask for a filtered report or an answer, to fetch when its state is done", Wish, status=202)
    def post(self, request: Request, **_: Any) -> Response:
        wish = self.body(Wish)
        wanted = wish.scope or wish.question
        if wanted is None or (wish.scope and wish.question):
            raise Refused("Give either a scope or a question.")
        return Response(_summary(reports.ask(self.access.project, wanted)), 202)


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


project_urls = [
    path("reports/", Reports.as_view(), name="api-reports"),
    path("reports/<int:report_id>/", OneReport.as_view(), name="api-report"),
]
