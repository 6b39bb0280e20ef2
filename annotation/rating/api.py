"""Assignments and ratings in the REST API."""

from typing import Annotated, Any

from django.db.models import F
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name, documented, query_flag, query_names
from annotation.common.api_bodies import Body, Id, Names
from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.projects.api_access import ProjectView
from annotation.projects.members.finding import translators
from annotation.projects.models import Expertise
from annotation.rating.campaigns import handing_out
from annotation.rating.models import Assignment, Column, SegmentRating
from annotation.rating.scope import Scope

FILTERS = {
    "rater": "By pseudonym. May be repeated.",
    "document": "By name. May be repeated.",
    "expertise": "professional, student or layman. May be repeated.",
    "unfinished": "true adds work that has not been submitted.",
    "left_out": "true adds raters whom a coordinator has left out.",
}
BY_TRANSLATION = {"translation": "By name. May be repeated."}


def scope_of(request: Request) -> Scope:
    expertise: Any = query_names(request, "expertise")
    if set(expertise) - set(Expertise.values):
        raise Refused(f"expertise must be one of {listed(Expertise.values)}.")
    raters, documents = query_names(request, "rater"), query_names(request, "document")
    return Scope(
        expertise=expertise, raters=raters, documents=documents, unfinished=query_flag(request, "unfinished")
    )


class NewWork(Body):
    translations: Names
    raters: Annotated[Names | None, Field(description="Pseudonyms. By default every translator.")] = None
    documents: Annotated[Names | None, Field(description="By default all.")] = None
    raters_per_document: Id | None = None
    segments: Annotated[
        int | None, Field(ge=1, lt=2**31, description="Only each document's first so many.")
    ] = None
    allow_gaps: bool = False


class WorkView(ProjectView):
    @documented(
        "List the assignments",
        paged=True,
        query={"rater": FILTERS["rater"], "document": FILTERS["document"], "status": "May be repeated."},
    )
    def get(self, request: Request, **_: Any) -> Response:
        wanted = {"member__pseudonym__in": "rater", "document__name__in": "document", "status__in": "status"}
        found = Assignment.objects.of(self.access.project).filter(
            **{key: names for key, name in wanted.items() if (names := query_names(request, name))}
        )
        return self.page(
            found.select_related("member", "document", "exercise").prefetch_related("columns__translation"),
            lambda each: {
                "id": each.pk,
                "rater": each.member.pseudonym,
                "document": each.document.name,
                **{
                    name: getattr(each, name)
                    for name in (
                        "first_segment",
                        "last_segment",
                        "status",
                        "minutes",
                        "active_seconds",
                        "submitted_at",
                    )
                },
                "purpose": each.exercise.purpose if each.exercise else "rating",
                "columns": [column.translation.name for column in each.columns.all()],
            },
        )

    @documented("Hand out work", NewWork, status=201)
    def post(self, request: Request, **_: Any) -> Response:
        body, project = self.body(NewWork), self.access.project
        passages, raters = handing_out.whole_documents(project), translators(project)
        chosen = (
            passages
            if body.documents is None
            else [
                each.pk
                for each in map(by_name(project.documents.filter(exercise=None), "document"), body.documents)
            ]
        )
        design = handing_out.Design(
            list(map(by_name(project.translations.all(), "translation"), body.translations)),
            raters
            if body.raters is None
            else list(dict.fromkeys(map(by_name(raters, "translator", "pseudonym"), body.raters))),
            {key: passages[key][: body.segments] for key in chosen},
            body.raters_per_document,
            body.allow_gaps,
        )
        handout = handing_out.hand_out(project, design, actor=self.access.actor)
        return Response({"created": handout.documents_by_rater.total(), "remarks": handout.remarks}, 201)


class RatingsView(ProjectView):
    def ratings(self, request: Request, rows: Any, column: str, **more: str) -> Response:
        work = scope_of(request).narrow(
            Assignment.objects.of(self.access.project), left_out=query_flag(request, "left_out")
        )
        rows = rows.filter(**{f"{column}assignment__in": work})
        if names := query_names(request, "translation"):
            rows = rows.filter(**{f"{column}translation__name__in": names})
        shared = {
            "document": "assignment__document__name",
            "translation": "translation__name",
            "rater": "assignment__member__pseudonym",
        }
        shared |= {
            "expertise": "assignment__member__expertise",
            "status": "assignment__status",
            "column": "number",
        }
        fields = {name: f"{column}{path}" for name, path in shared.items()} | {"scores": "scores", **more}
        chosen = rows.values("id", **{f"as_{name}": F(path) for name, path in fields.items()})
        return self.page(chosen, lambda row: {name.removeprefix("as_"): value for name, value in row.items()})


class SegmentRatingsView(RatingsView):
    @documented(
        "List the segment ratings. An untouched text's post_edit is null",
        paged=True,
        query=FILTERS | BY_TRANSLATION,
    )
    def get(self, request: Request, **_: Any) -> Response:
        return self.ratings(
            request, SegmentRating.objects, "column__", segment="position", post_edit="post_edit"
        )


class DocumentRatingsView(RatingsView):
    @documented("List the document ratings", paged=True, query=FILTERS | BY_TRANSLATION)
    def get(self, request: Request, **_: Any) -> Response:
        return self.ratings(request, Column.objects, "", minutes="assignment__minutes")


project_urls = [
    path("assignments/", WorkView.as_view(), name="api-assignments"),
    path("ratings/segments/", SegmentRatingsView.as_view(), name="api-segment-ratings"),
    path("ratings/documents/", DocumentRatingsView.as_view(), name="api-document-ratings"),
]
