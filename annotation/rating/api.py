"""Assignments and ratings in the REST API."""

from typing import Annotated, Any

from django.db.models import F, QuerySet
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
from annotation.projects.models import Expertise, Project
from annotation.rating.campaigns import handing_out
from annotation.rating.models import Assignment, Columns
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
    return Scope(
        expertise=expertise,
        raters=query_names(request, "rater"),
        documents=query_names(request, "document"),
        unfinished=query_flag(request, "unfinished"),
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


def _design(project: Project, body: NewWork) -> handing_out.Design:
    passages = handing_out.whole_documents(project)
    if body.documents is not None:
        document_called = by_name(project.documents.filter(exercise=None), "document")
        chosen = [document_called(name) for name in body.documents]
        passages = {document.pk: passages[document.pk] for document in chosen}
    translation_called = by_name(project.translations.all(), "translation")
    translations = [translation_called(name) for name in body.translations]
    raters = translators(project)
    if body.raters is not None:
        rater_called = by_name(raters, "translator", "pseudonym")
        raters = list(dict.fromkeys(rater_called(pseudonym) for pseudonym in body.raters))
    return handing_out.Design(
        translations=translations,
        raters=raters,
        passages={document_id: passage[: body.segments] for document_id, passage in passages.items()},
        raters_per_document=body.raters_per_document,
        allow_gaps=body.allow_gaps,
    )


def _assignment_json(assignment: Assignment) -> dict[str, object]:
    return {
        "id": assignment.pk,
        "rater": assignment.member.pseudonym,
        "document": assignment.document.name,
        "first_segment": assignment.first_segment,
        "last_segment": assignment.last_segment,
        "status": assignment.status,
        "minutes": assignment.minutes,
        "active_seconds": assignment.active_seconds,
        "submitted_at": assignment.submitted_at,
        "purpose": assignment.exercise.purpose if assignment.exercise else "rating",
        "columns": [column.translation.name for column in assignment.columns.all()],
    }


class AssignmentsView(ProjectView):
    @documented(
        "List the assignments",
        paged=True,
        query={"rater": FILTERS["rater"], "document": FILTERS["document"], "status": "May be repeated."},
    )
    def get(self, request: Request, **_: Any) -> Response:
        assignments = Assignment.objects.of(self.access.project)
        if raters := query_names(request, "rater"):
            assignments = assignments.filter(member__pseudonym__in=raters)
        if documents := query_names(request, "document"):
            assignments = assignments.filter(document__name__in=documents)
        if statuses := query_names(request, "status"):
            assignments = assignments.filter(status__in=statuses)
        assignments = assignments.select_related("member", "document", "exercise")
        return self.page(assignments.prefetch_related("columns__translation"), _assignment_json)

    @documented("Hand out work", NewWork, status=201)
    def post(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        design = _design(project, self.body(NewWork))
        handout = handing_out.hand_out(project, design, actor=self.access.actor)
        return Response({"created": handout.documents_by_rater.total(), "remarks": handout.remarks}, 201)


# The fields that both kinds of rating have, each with its lookup from a Column.
COLUMN_FIELDS = {
    "document": "assignment__document__name",
    "translation": "translation__name",
    "rater": "assignment__member__pseudonym",
    "expertise": "assignment__member__expertise",
    "status": "assignment__status",
    "column": "number",
}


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
        return self.page(chosen, lambda row: {name.removeprefix("as_"): value for name, value in row.items()})


class SegmentRatingsView(RatingsView):
    @documented(
        "List the segment ratings. An untouched text's post_edit is null",
        paged=True,
        query=FILTERS | BY_TRANSLATION,
    )
    def get(self, request: Request, **_: Any) -> Response:
        return self.ratings(
            self.columns(request).ratings(), "column__", segment="position", post_edit="post_edit"
        )


class DocumentRatingsView(RatingsView):
    @documented("List the document ratings", paged=True, query=FILTERS | BY_TRANSLATION)
    def get(self, request: Request, **_: Any) -> Response:
        return self.ratings(self.columns(request), "", minutes="assignment__minutes")


project_urls = [
    path("assignments/", AssignmentsView.as_view(), name="api-assignments"),
    path("ratings/segments/", SegmentRatingsView.as_view(), name="api-segment-ratings"),
    path("ratings/documents/", DocumentRatingsView.as_view(), name="api-document-ratings"),
]
