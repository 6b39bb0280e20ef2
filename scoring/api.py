"""Reports in the REST API."""

from typing import Annotated, Any, TypedDict

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import query_flag
from annotation.common.api_bodies import Body, NoOptions
from annotation.common.api_safeguards import deletion, documented_deletion
from annotation.common.api_schema import Flag, documented, page_of
from annotation.common.errors import Conflict, Refused
from annotation.common.phrasing import listed
from annotation.exchange.api import file_in_body
from annotation.exchange.tables.registry import TABLES, Selection, wait_until_current
from annotation.projects.access import ANALYSTS, COORDINATORS
from annotation.projects.api_access import ProjectView
from annotation.rating.scope import Scope
from scoring import api_methods
from scoring.models import MAIN_KINDS, Report, ReportKind, UploadedTable
from scoring.rendering.pages.downloads import zipped, zipped_tuning_set
from scoring.rendering.tables import rows_of
from scoring.reports import freshness, judge_switch, requesting
from scoring.reports.experiments.phrase_tables import add_table, remove_table
from scoring.reports.experiments.requests import Reachability, TuningSet
from scoring.reports.judge_orders import JudgeOrder
from scoring.reports.judge_switch import JudgeState
from scoring.reports.plan_requests import PlanRequest
from scoring.reports.questions import Question
from scoring.reports.study_sizes import SizeQuestion, how_much_is_enough


class Wish(Body):
    scope: Annotated[Scope | None, Field(description="For a filtered rating report.")] = None
    question: Annotated[Question | None, Field(description="For one answer about a metric.")] = None
    tuning_set: Annotated[TuningSet | None, Field(description="To choose among several inputs.")] = None
    reachability: Annotated[Reachability | None, Field(description="For the greedy oracle.")] = None
    plan: Annotated[PlanRequest | None, Field(description="For which references to buy.")] = None


class ReportJson(TypedDict):
    id: int
    kind: str
    parameters: dict[str, Any]
    refusal: str
    status: freshness.ReportStatus


class FindingJson(TypedDict):
    title: str
    tab: str
    sentence: str
    note: str
    # The names of the tables behind it.
    downloads: list[str]


class WholeReportJson(ReportJson):
    settings: dict[str, Any]
    findings: list[FindingJson]
    tables: dict[str, list[dict[str, Any]]]


def _summary(report: Report) -> ReportJson:
    return {
        "id": report.pk,
        "kind": report.kind,
        "parameters": report.parameters,
        "refusal": report.error,
        "status": freshness.status(report),
    }


class ReportsView(ProjectView):
    writers = ANALYSTS

    @documented("List the reports", name="reports_list", paged=ReportJson)
    def get(self, request: Request, **_: Any) -> Response:
        for kind in MAIN_KINDS:
            requesting.find(self.access.project, kind)
        return self.page(self.access.project.reports.defer("sections"), _summary)

    @documented("Ask for a report, to fetch when its state is done", Wish, answer=ReportJson, status=202)
    def post(self, request: Request, **_: Any) -> Response:
        wanted = [each for _, each in self.body(Wish) if each]
        if len(wanted) != 1:
            raise Refused(f"Give just one of {listed(Wish.model_fields)}.")
        return Response(_summary(requesting.ask(self.access.project, wanted[0])), 202)


class OneReportView(ProjectView):
    @documented("A report's findings, settings and tables", answer=WholeReportJson)
    def get(self, request: Request, report_id: int, **_: Any) -> Response:
        report = get_object_or_404(self.access.project.reports, pk=report_id)
        freshness.bring_up_to_date(report)
        tables = {}
        for name in report.table_names:
            header, *rows = rows_of([report], name)
            tables[name] = [dict(zip(header, row, strict=True)) for row in rows]
        findings = [{key: each[key] for key in FindingJson.__annotations__} for each in report.sections]
        return Response(
            {**_summary(report), "settings": report.settings, "findings": findings, "tables": tables}
        )


class RecomputeView(ProjectView):
    writers = ANALYSTS

    @documented("Compute a report again, as after a failure", answer=ReportJson, status=202)
    def post(self, request: Request, report_id: int, **_: Any) -> Response:
        report = get_object_or_404(self.access.project.reports, pk=report_id)
        self.body(NoOptions)
        freshness.recompute(report)
        return Response(_summary(report), 202)


class ReportZipView(ProjectView):
    @documented("A report's figures, LaTeX, tables and codebook", media_type="application/zip")
    def get(self, request: Request, report_id: int, **_: Any) -> HttpResponseBase:
        return zipped(get_object_or_404(self.access.project.reports, pk=report_id))


class TuningSetView(ProjectView):
    @documented("The files of a tuning set", media_type="application/zip")
    def get(self, request: Request, report_id: int, **_: Any) -> HttpResponseBase:
        return zipped_tuning_set(
            get_object_or_404(self.access.project.reports, pk=report_id, kind=ReportKind.INPUTS)
        )


class IntervalJson(TypedDict):
    judgement: str
    low: float | None
    high: float | None
    n: int
    note: str | None


class RankJson(IntervalJson):
    translation: str
    mean: float | None
    estimate: float | None
    rank_from: int
    rank_to: int
    cluster: int | None
    lower_is_better: int


class PairJson(IntervalJson):
    first: str
    second: str
    difference: float | None
    p: float | None
    p_adjusted: float | None
    verdict: str


def computed_table_view(name: str, row: type, summary: str) -> Any:
    class ComputedTableView(ProjectView):
        @documented(
            summary, answer=page_of(row), query={"stale": Flag("true gives the last result without waiting.")}
        )
        def get(self, request: Request, **_: Any) -> Response:
            project = self.access.project
            if not query_flag(request, "stale"):
                wait_until_current(project, TABLES[name], "stale=true gives the last result.")
            header, *rows = TABLES[name].read(Selection(project))
            return Response({"results": [dict(zip(header, row, strict=True)) for row in rows], "next": None})

    return ComputedTableView.as_view()


class SizeJson(TypedDict):
    purpose: str
    translations: int
    documents: int
    judgements: int
    minutes: float
    pay: float | None


class StudySizesJson(TypedDict):
    judgement: str
    pilot: dict[str, Any]
    sizes: list[SizeJson]


class StudySizeView(ProjectView):
    writers = ANALYSTS

    @documented(
        "How many judgements would detect a difference, going by those of this project",
        SizeQuestion,
        answer=StudySizesJson,
    )
    def post(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        question = self.body(SizeQuestion)
        ranking = requesting.for_a_reader(project, ReportKind.RANKING)
        if freshness.is_stale(ranking):
            raise Conflict("The ranking is being worked out. Ask again in a moment.")
        answer = how_much_is_enough(project, ranking, question, shows_pay=self.access.coordinates)
        sizes = [vars(size) | {"pay": size.pay and round(float(size.pay), 2)} for size in answer.sizes]
        return Response({"judgement": answer.judgement, "pilot": vars(answer.pilot), "sizes": sizes})


class PhraseTableJson(TypedDict):
    id: int
    name: str
    size: int


def _phrase_table_json(table: UploadedTable) -> PhraseTableJson:
    return {"id": table.pk, "name": table.name, "size": table.size}


class PhraseTablesView(ProjectView):
    writers = ANALYSTS

    @documented("List the phrase tables", paged=PhraseTableJson, name="phrase_tables_list")
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.access.project.phrase_tables.defer("content"), _phrase_table_json)

    @documented(
        "Add the phrase table that is the request's body",
        upload=True,
        answer=PhraseTableJson,
        status=201,
        query={"name": "The file's name."},
    )
    def post(self, request: Request, **_: Any) -> Response:
        size, file = file_in_body(request, "phrase-table")
        table = add_table(self.access.project, size, file, self.access.actor)
        return Response(_phrase_table_json(table), 201)


class OnePhraseTableView(ProjectView):
    writers = ANALYSTS

    def table(self, table_id: int) -> UploadedTable:
        return get_object_or_404(self.access.project.phrase_tables.defer("content"), pk=table_id)

    @documented("A phrase table's name and size", answer=PhraseTableJson)
    def get(self, request: Request, table_id: int, **_: Any) -> Response:
        return Response(_phrase_table_json(self.table(table_id)))

    @documented_deletion("Delete a phrase table and the results made with it")
    def delete(self, request: Request, table_id: int, **_: Any) -> Response:
        table = self.table(table_id)
        effect = f"Deletes {table.name} and the results made with it."
        return deletion(request, lambda: remove_table(table, self.access.actor), effect)


class JudgeJson(JudgeState):
    report: int


class Consent(Body):
    key: Annotated[str, Field(pattern="^[0-9a-f]{64}$", description="From the settings of the preview.")]
    token_cap: Annotated[int, Field(ge=1, le=10**12, description="The most that this run may spend.")]


class JudgeView(ProjectView):
    @documented("The judge's service, its run, and the id of the report on it", answer=JudgeJson)
    def get(self, request: Request, **_: Any) -> Response:
        report = requesting.find(self.access.project, ReportKind.JUDGE)
        return Response({**judge_switch.judge_state(self.access.project), "report": report.pk})

    @documented("Switch the judge on, for the texts of a preview", Consent, answer=JudgeState, status=202)
    def post(self, request: Request, **_: Any) -> Response:
        consent = self.body(Consent)
        judge_switch.switch_on(self.access.project, consent.key, consent.token_cap, self.access.actor)
        return Response(judge_switch.judge_state(self.access.project), 202)

    @documented("Switch the judge off", answer=JudgeState)
    def delete(self, request: Request, **_: Any) -> Response:
        judge_switch.switch_off(self.access.project, self.access.actor)
        return Response(judge_switch.judge_state(self.access.project))


class JudgePreviewsView(ProjectView):
    roles = COORDINATORS

    @documented(
        "Ask what a run would send, as a report to fetch when it is done",
        JudgeOrder,
        answer=ReportJson,
        status=202,
    )
    def post(self, request: Request, **_: Any) -> Response:
        return Response(
            _summary(judge_switch.ask_for_preview(self.access.project, self.body(JudgeOrder))), 202
        )


project_urls = [
    path("judge/", JudgeView.as_view(), name="api-judge"),
    path("judge/previews/", JudgePreviewsView.as_view(), name="api-judge-previews"),
    path("phrase-tables/", PhraseTablesView.as_view(), name="api-phrase-tables"),
    path("phrase-tables/<int:table_id>/", OnePhraseTableView.as_view(), name="api-phrase-table"),
    path("study-size/", StudySizeView.as_view(), name="api-study-size"),
    path("reports/", ReportsView.as_view(), name="api-reports"),
    path("reports/<int:report_id>/", OneReportView.as_view(), name="api-report"),
    path("reports/<int:report_id>/recompute/", RecomputeView.as_view(), name="api-recompute"),
    path("reports/<int:report_id>/report.zip", ReportZipView.as_view(), name="api-report-zip"),
    path("reports/<int:report_id>/tuning-set.zip", TuningSetView.as_view(), name="api-tuning-files"),
    path(
        "ranking/",
        computed_table_view("ranking", RankJson, "The translations by each judgement, best first"),
        name="api-ranking",
    ),
    path(
        "ranking/pairs/",
        computed_table_view("ranking-pairs", PairJson, "The verdict on each pair of translations"),
        name="api-ranking-pairs",
    ),
    *api_methods.project_urls,
]
