"""Projects, their texts and their members in the REST API."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.validators import validate_email
from django.db.models import Count
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common import site_address
from annotation.common.api import ApiView, documented, query_names
from annotation.common.api_bodies import Body, Name
from annotation.common.cleaning import check_text
from annotation.common.errors import NotSignedIn, Refused
from annotation.projects import access, lifecycle
from annotation.projects.api_access import ProjectView
from annotation.projects.members import inviting
from annotation.projects.models import Member, PayUnit, Project, Role, Segment
from annotation.projects.rubric import DEFAULT_GUIDELINES, DEFAULT_RUBRIC, Rubric


class NewProject(Body):
    name: Name
    source_language: Name
    target_language: Name
    guidelines: str = DEFAULT_GUIDELINES
    categories: Annotated[list[Name] | None, Field(description="Each as `Name: what it means`.")] = None
    lowest: int = DEFAULT_RUBRIC.lowest
    highest: int = DEFAULT_RUBRIC.highest


class NewMember(Body):
    name: Name
    roles: Annotated[list[Role], Field(min_length=1)] = [Role.TRANSLATOR]
    expertise: Literal["professional", "student", "layman"] | None = None
    email: Name = ""
    rate: Annotated[float | None, Field(ge=0, lt=10**7)] = None
    pay_unit: PayUnit = PayUnit.HOUR


def _project(project: Project) -> dict[str, Any]:
    names = ("slug", "name", "source_language", "target_language", "guidelines", "state", "is_sample")
    return {**{name: getattr(project, name) for name in names}, "rubric": project.rubric.to_json()}


class ProjectsView(ApiView):
    @documented("List your projects", name="projects_list")
    def get(self, request: Request) -> Response:
        found = sorted(access.accesses(request._request), key=lambda each: each.project.pk)
        return Response(
            {
                "results": [{**_project(each.project), "roles": sorted(each.roles)} for each in found],
                "next": None,
            }
        )

    @documented("Create a project", NewProject, status=201)
    def post(self, request: Request) -> Response:
        if (user := access.account(request._request)) is None:
            raise NotSignedIn
        if not access.may_create_projects(user):
            raise PermissionDenied
        body = self.body(NewProject)
        lines = DEFAULT_RUBRIC.to_lines() if body.categories is None else "\n".join(body.categories)
        rubric = Rubric.from_lines(lines, body.lowest, body.highest)
        details = lifecycle.ProjectDetails(
            body.name, body.source_language, body.target_language, check_text(body.guidelines), rubric
        )
        return Response(_project(lifecycle.create_project(details, creator=user)), 201)


class OneProjectView(ProjectView):
    roles = access.MEMBERS

    @documented("A project", name="project")
    def get(self, request: Request, **_: Any) -> Response:
        return Response(_project(self.access.project))


class DocumentsView(ProjectView):
    @documented("List the documents", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(
            self.access.project.documents.values("id", "name", "position").annotate(length=Count("segments"))
        )


class TranslationsView(ProjectView):
    @documented("List the translations", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        found = self.access.project.translations.annotate(length=Count("texts")).prefetch_related("authors")
        return self.page(
            found,
            lambda each: {
                "id": each.pk,
                "name": each.name,
                "kind": each.kind,
                "length": each.length,
                "edited_from": each.edited_from_id,
                "authors": [author.pseudonym for author in each.authors.all()],
            },
        )


class SegmentsView(ProjectView):
    @documented(
        "List the segments with their translations",
        paged=True,
        query={"document": "By name. May be repeated."},
    )
    def get(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        found = (
            Segment.objects.filter(document__project=project)
            .select_related("document")
            .prefetch_related("texts")
        )
        if documents := query_names(request, "document"):
            found = found.filter(document__name__in=documents)
        names = dict(project.translations.values_list("pk", "name"))
        return self.page(
            found,
            lambda each: {
                "id": each.pk,
                "document": each.document.name,
                "segment": each.position,
                "source": each.source,
                "texts": {names.get(text.translation_id): text.text for text in each.texts.all()},
            },
        )


class MembersView(ProjectView):
    def _shape(self, member: Member) -> dict[str, Any]:
        names = [
            "id",
            "pseudonym",
            "roles",
            "expertise",
            "is_left_out",
            *["name", "email", "rate", "pay_unit"] * self.access.coordinates,
        ]
        return {name: getattr(member, name) for name in names}

    @documented("List the members. Only coordinators get names", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.access.project.members.all(), self._shape)

    @documented("Invite someone, and get their personal link", NewMember, status=201)
    def post(self, request: Request, **_: Any) -> Response:
        body = self.body(NewMember)
        try:
            validate_email(body.email or "none@example.org")
        except ValidationError:
            raise Refused("email: That is not an e-mail address.") from None
        rate = None if body.rate is None else Decimal(f"{body.rate:.4f}")
        person = inviting.Person(body.name, body.roles, body.expertise or "", body.email, rate, body.pay_unit)
        [(member, token)] = inviting.invite(self.access.project, [person], self.access.actor)
        return Response(
            {
                **self._shape(member),
                "link": site_address.link_address(site_address.site_address(request._request), token),
            },
            201,
        )


class RecordView(ProjectView):
    roles = access.COORDINATORS

    @documented("List what has been done to the project, and by whom", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.access.project.events.values("id", "at", "actor", "text"))


site_urls = [path("projects/", ProjectsView.as_view(), name="api-projects")]
project_urls = [
    path("", OneProjectView.as_view(), name="api-project"),
    path("documents/", DocumentsView.as_view(), name="api-documents"),
    path("translations/", TranslationsView.as_view(), name="api-translations"),
    path("segments/", SegmentsView.as_view(), name="api-segments"),
    path("record/", RecordView.as_view(), name="api-record"),
    path("members/", MembersView.as_view(), name="api-members"),
]
