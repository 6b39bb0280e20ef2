"""Reports in the REST API."""

from typing import Annotated, Any

from django.shortcuts import get_object_or_404
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import documented, query_names
from annotation.common.api_bodies import Body
from annotation.common.errors import Conflict, Refused
from annotation.common.phrasing import listed
from annotation.exchange.formats.files import File
from annotation.projects.access import ANALYSTS, COORDINATORS
from annotation.projects.api_access import ProjectView
from annotation.rating.scope import Scope
from scoring.models import MAIN_KINDS, Report, ReportKind
from scoring.rendering.tables import rows_of
from scoring.reports import freshness, judge_switch, requesting
from scoring.reports.experiments.phrase_tables import add_table
from scoring.reports.experiments.requests import Reachability, TuningSet
from scoring.reports.judge_orders import JudgeOrder
from scoring.reports.plan_requests import PlanRequest
from scoring.reports.questions import Question
from scoring.reports.study_sizes import SizeQuestion, how_much_is_enough


class Wish(Body):
    scope: Annotated[Scope | None, Field(description="For a filtered rating report.")] = None
    question: Annotated[Question | None, Field(description="For one answer about a metric.")] = None
    tuning_set: Annotated[TuningSet | None, Field(description="To choose among several inputs.")] = None
    reachability: Annotated[Reachability | None, Field(description="For the greedy oracle.")] = None
    plan: Annotated[PlanRequest | None, Field(description="For which references to buy.")] = None


def _summary(report: Report) -> dict[str, Any]:
    return {
        "id": report.pk,
        "kind": report.kind,
        "parameters": report.parameters,
        "refusal": report.error,
        "status": freshness.status(report),
    }


class ReportsView(ProjectView):
    writers = ANALYSTS

    @documented("List the reports", name="reports_list", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        for kind in MAIN_KINDS:
            requesting.find(self.access.project, kind)
        return self.page(self.access.project.reports.defer("sections"), _summary)

    @documented("Ask for a report, to fetch when its state is done", Wish, status=202)
    def post(self, request: Request, **_: Any) -> Response:
        wanted = [each for _, each in self.body(Wish) if each]
        if len(wanted) != 1:
            raise Refused(f"Give just one of {listed(Wish.model_fields)}.")
        return Response(_summary(requesting.ask(self.access.project, wanted[0])), 202)


class OneReportView(ProjectView):
    @documented("A report's findings, settings and tables")
    def get(self, request: Request, report_id: int, **_: Any) -> Response:
        report = get_object_or_404(self.access.project.reports, pk=report_id)
        freshness.bring_up_to_date(report)
        tables = {}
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


class StudySizeView(ProjectView):
    writers = ANALYSTS

    @documented("How many judgements would detect a difference, going by those of this project", SizeQuestion)
    def post(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        question = self.body(SizeQuestion)
        ranking = requesting.for_a_reader(project, ReportKind.RANKING)
        if freshness.is_stale(ranking):
            raise Conflict("The ranking is being worked out. Ask again in a moment.")
        answer = how_much_is_enough(project, ranking, question, shows_pay=self.access.coordinates)
        sizes = [vars(size) | {"pay": size.pay and round(float(size.pay), 2)} for size in answer.sizes]
        return Response({"judgement": answer.judgement, "pilot": vars(answer.pilot), "sizes": sizes})


class PhraseTablesView(ProjectView):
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


class Consent(Body):
    key: Annotated[str, Field(pattern="^[0-9a-f]{64}$", description="From the settings of the preview.")]
    token_cap: Annotated[int, Field(ge=1, le=10**12, description="The most that this run may spend.")]


class JudgeView(ProjectView):
    @documented("The judge's service, its run, and the id of the report on it")
    def get(self, request: Request, **_: Any) -> Response:
        report = requesting.find(self.access.project, ReportKind.JUDGE)
        return Response({**judge_switch.judge_state(self.access.project), "report": report.pk})

    @documented("Switch the judge on, for the texts of a preview", Consent, status=202)
    def post(self, request: Request, **_: Any) -> Response:
        consent = self.body(Consent)
        judge_switch.switch_on(self.access.project, consent.key, consent.token_cap, self.access.actor)
        return Response(judge_switch.judge_state(self.access.project), 202)

    @documented("Switch the judge off")
    def delete(self, request: Request, **_: Any) -> Response:
        judge_switch.switch_off(self.access.project, self.access.actor)
        return Response(judge_switch.judge_state(self.access.project))


class JudgePreviewsView(ProjectView):
    roles = COORDINATORS

    @documented("Ask what a run would send, as a report to fetch when it is done", JudgeOrder, status=202)
    def post(self, request: Request, **_: Any) -> Response:
        return Response(
            _summary(judge_switch.ask_for_preview(self.access.project, self.body(JudgeOrder))), 202
        )


project_urls = [
    path("judge/", JudgeView.as_view(), name="api-judge"),
    path("judge/previews/", JudgePreviewsView.as_view(), name="api-judge-previews"),
    path("phrase-tables/", PhraseTablesView.as_view(), name="api-phrase-tables"),
    path("study-size/", StudySizeView.as_view(), name="api-study-size"),
    path("reports/", ReportsView.as_view(), name="api-reports"),
    path("reports/<int:report_id>/", OneReportView.as_view(), name="api-report"),
]
