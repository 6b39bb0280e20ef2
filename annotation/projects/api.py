"""Projects and their audit log in the REST API, and the addresses of their texts and members."""

from typing import Annotated, Any, TypedDict

from django.core.exceptions import PermissionDenied
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import ApiView, documented
from annotation.common.api_bodies import Body, Name
from annotation.common.cleaning import check_text
from annotation.common.errors import NotSignedIn
from annotation.projects import lifecycle
from annotation.projects.access import COORDINATORS, MEMBERS, accesses, account, may_create_projects
from annotation.projects.api_access import ProjectView
from annotation.projects.members.api import MembersView
from annotation.projects.models import Project
from annotation.projects.rubric import DEFAULT_GUIDELINES, DEFAULT_RUBRIC, Rubric, RubricJson
from annotation.projects.texts.api import (
    DocumentsView,
    OneDocumentView,
    OneTranslationView,
    SegmentsView,
    TranslationsView,
)


class NewProject(Body):
    name: Name
    source_language: Name
    target_language: Name
    guidelines: str = DEFAULT_GUIDELINES
    categories: Annotated[list[Name] | None, Field(description="Each as `Name: what it means`.")] = None
    lowest: int = DEFAULT_RUBRIC.lowest
    highest: int = DEFAULT_RUBRIC.highest


class ProjectJson(TypedDict):
    slug: str
    name: str
    source_language: str
    target_language: str
    guidelines: str
    state: str
    is_sample: bool
    rubric: RubricJson


def _project_json(project: Project) -> ProjectJson:
    return {
        "slug": project.slug,
        "name": project.name,
        "source_language": project.source_language,
        "target_language": project.target_language,
        "guidelines": project.guidelines,
        "state": project.state,
        "is_sample": project.is_sample,
        "rubric": project.rubric.to_json(),
    }


class ProjectsView(ApiView):
    @documented("List your projects", name="projects_list")
    def get(self, request: Request) -> Response:
        oldest_first = sorted(accesses(request._request), key=lambda access: access.project.pk)
        results = [
            {**_project_json(access.project), "roles": sorted(access.roles)} for access in oldest_first
        ]
        return Response({"results": results, "next": None})

    @documented("Create a project", NewProject, status=201)
    def post(self, request: Request) -> Response:
        user = account(request._request)
        if user is None:
            raise NotSignedIn
        if not may_create_projects(user):
            raise PermissionDenied
        body = self.body(NewProject)
        lines = DEFAULT_RUBRIC.to_lines() if body.categories is None else "\n".join(body.categories)
        rubric = Rubric.from_lines(lines, body.lowest, body.highest)
        details = lifecycle.ProjectDetails(
            body.name, body.source_language, body.target_language, check_text(body.guidelines), rubric
        )
        project = lifecycle.create_project(details, creator=user)
        return Response(_project_json(project), 201)


class OneProjectView(ProjectView):
    roles = MEMBERS

    @documented("A project", name="project")
    def get(self, request: Request, **_: Any) -> Response:
        return Response(_project_json(self.access.project))


class AuditLogView(ProjectView):
    roles = COORDINATORS

    @documented("List what has been done to the project, and by whom", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.access.project.events.values("id", "at", "actor", "text"))


site_urls = [path("projects/", ProjectsView.as_view(), name="api-projects")]
project_urls = [
    path("", OneProjectView.as_view(), name="api-project"),
    path("documents/", DocumentsView.as_view(), name="api-documents"),
    path("translations/", TranslationsView.as_view(), name="api-translations"),
    path("documents/<int:document_id>/", OneDocumentView.as_view(), name="api-document"),
    path("translations/<int:translation_id>/", OneTranslationView.as_view(), name="api-translation"),
    path("segments/", SegmentsView.as_view(), name="api-segments"),
    path("record/", AuditLogView.as_view(), name="api-record"),
    path("members/", MembersView.as_view(), name="api-members"),
]
