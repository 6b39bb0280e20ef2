"""Ratings and error spans in the REST API."""

from typing import Any, TypedDict, cast

from django.db.models import F, QuerySet
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import query_flag, query_names
from annotation.common.api_schema import Flag, Several, documented
from annotation.common.errors import Refused
from annotation.common.joins import run_at
from annotation.common.phrasing import listed
from annotation.projects.api_access import ProjectView
from annotation.projects.models import Expertise
from annotation.rating.campaigns import api as campaign_api
from annotation.rating.campaigns import api_assignments, api_members
from annotation.rating.exercises import api as exercise_api
from annotation.rating.judgements import JudgedText, marked_texts
from annotation.rating.models import Columns
from annotation.rating.open_links import api as open_link_api
from annotation.rating.scope import Scope

FILTERS = {
    "rater": Several("By pseudonym."),
    "document": Several("By name."),
    "expertise": Several("professional, student or layman."),
    "unfinished": Flag("true adds work that has not been submitted."),
    "left_out": Flag("true adds raters whom a coordinator has left out."),
}
BY_TRANSLATION = {"translation": Several("By name.")}


def scope_of(request: Request) -> Scope:
    expertise: Any = query_names(request, "expertise")
    if set(expertise) - set(Expertise.values):
        raise Refused(f"expertise must be one of {listed(Expertise.values)}.")
    return Scope(
        expertise=expertise,
        raters=query_names(request, "rater"),
        documents=query_names(request, "document"),
        unfinished=query_flag(request, "unfinished"),
    )


# The fields that both kinds of rating have, each with its lookup from a Column.
COLUMN_FIELDS = {
    "document": "assignment__document__name",
    "translation": "translation__name",
    "rater": "assignment__member__pseudonym",
    "expertise": "assignment__member__expertise",
    "status": "assignment__status",
    "column": "number",
}


class RatingJson(TypedDict):
    id: int
    document: str
    translation: str
    rater: str
    expertise: str
    status: str
    column: int
    # By category.
    scores: dict[str, float]


class SegmentRatingJson(RatingJson):
    segment: int
    last_segment: int
    post_edit: str | None
    seen_source: str | None
    seen_text: str | None


class DocumentRatingJson(RatingJson):
    minutes: float | None


def _rating_json(row: dict[str, Any]) -> dict[str, object]:
    rating = {name.removeprefix("as_"): value for name, value in row.items()}
    if "joined" in rating:
        rating["last_segment"] = run_at(rating["segment"], rating.pop("joined"))[-1]
    return rating


class RatingsView(ProjectView):
    def columns(self, request: Request) -> Columns:
        columns = scope_of(request).columns(self.access.project, left_out=query_flag(request, "left_out"))
        if names := query_names(request, "translation"):
            return columns.filter(translation__name__in=names)
        return columns

    def ratings(self, rows: QuerySet[Any], to_column: str, **own_fields: str) -> Response:
        """`to_column` starts a lookup that leads from a row to its Column."""
        lookups = {name: to_column + lookup for name, lookup in COLUMN_FIELDS.items()}
        lookups |= {"scores": "scores", **own_fields}
        # Django refuses an alias that is also the name of a field, hence the prefix.
        chosen = rows.values("id", **{f"as_{name}": F(lookup) for name, lookup in lookups.items()})
        return self.page(chosen, _rating_json)


class SegmentRatingsView(RatingsView):
    @documented(
        "List the segment ratings. An untouched text's post_edit is null",
        paged=SegmentRatingJson,
        query=FILTERS | BY_TRANSLATION,
    )
    def get(self, request: Request, **_: Any) -> Response:
        return self.ratings(
            self.columns(request).ratings(),
            "column__",
            segment="position",
            joined="column__assignment__joined",
            post_edit="post_edit",
            seen_source="seen_source",
            seen_text="seen_text",
        )


class DocumentRatingsView(RatingsView):
    @documented("List the document ratings", paged=DocumentRatingJson, query=FILTERS | BY_TRANSLATION)
    def get(self, request: Request, **_: Any) -> Response:
        return self.ratings(self.columns(request), "", minutes="assignment__minutes")


class SpanJson(TypedDict):
    side: str
    start: int | None
    end: int | None
    text: str
    severity: str
    category: str
    note: str
    correction: str | None
    origin: str


class MarkedTextJson(TypedDict):
    judgement: str
    document: str
    segment: int
    last_segment: int
    translation: str
    rater: str | None
    # Higher is better, so a penalty is negated.
    score: float | None
    # The wordings that were judged, which the offsets are of.
    source: str
    text: str
    spans: list[SpanJson]


def _marked_text_json(judged: JudgedText) -> MarkedTextJson:
    return {
        "judgement": judged.judgement,
        "document": judged.document,
        "segment": judged.position,
        "last_segment": judged.last_position,
        "translation": judged.translation,
        "rater": judged.rater,
        "score": judged.score,
        "source": judged.source,
        "text": judged.text,
        "spans": [cast(SpanJson, vars(span)) for span in judged.spans or ()],
    }


class SpansView(ProjectView):
    @documented(
        "List the texts in which errors could be marked, each with its spans. `limit` counts documents",
        paged=MarkedTextJson,
        query={name: FILTERS[name] for name in ("document", "left_out")},
    )
    def get(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        documents = project.documents.all()
        if names := query_names(request, "document"):
            documents = documents.filter(name__in=names)
        shown, next_page = self.next_rows(documents.values("id"))
        ids = [document["id"] for document in shown]
        texts = marked_texts(project, left_out=query_flag(request, "left_out"), documents=ids)
        return Response({"results": list(map(_marked_text_json, texts)), "next": next_page})


project_urls = [
    *campaign_api.project_urls,
    *api_assignments.project_urls,
    *api_members.project_urls,
    *exercise_api.project_urls,
    path("spans/", SpansView.as_view(), name="api-spans"),
    *open_link_api.project_urls,
    path("ratings/segments/", SegmentRatingsView.as_view(), name="api-segment-ratings"),
    path("ratings/documents/", DocumentRatingsView.as_view(), name="api-document-ratings"),
]
