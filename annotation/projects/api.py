"""Projects and their audit log in the REST API, and the addresses of their texts and members."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django.core.exceptions import PermissionDenied
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import ApiView
from annotation.common.api_bodies import Body, DryRun, Name
from annotation.common.api_safeguards import undone_if
from annotation.common.api_schema import documented, page_of
from annotation.common.errors import NotSignedIn
from annotation.projects import lifecycle
from annotation.projects.access import COORDINATORS, MEMBERS, accesses, account, may_create_projects
from annotation.projects.accounts.api import PasswordResetView
from annotation.projects.api_access import ProjectView
from annotation.projects.members import api as member_api
from annotation.projects.models import Project, ProjectState
from annotation.projects.rubric import DEFAULT_GUIDELINES, DEFAULT_RUBRIC, Rubric, RubricJson
from annotation.projects.texts import api as text_api

Categories = Annotated[list[Name] | None, Field(description="Each as `Name: what it means`.")]
Currency = Annotated[Name, Field(max_length=10, description="Of pay, such as EUR.")]


class NewProject(Body):
    name: Name
    source_language: Name
    target_language: Name
    guidelines: str = DEFAULT_GUIDELINES
    categories: Categories = None
    lowest: int = DEFAULT_RUBRIC.lowest
    highest: int = DEFAULT_RUBRIC.highest
    currency: Currency = ""


class ProjectChange(Body):
    """What is not given stays as it is."""

    name: Name | None = None
    source_language: Name | None = None
    target_language: Name | None = None
    guidelines: str | None = None
    categories: Categories = None
    lowest: int | None = None
    highest: int | None = None
    currency: Currency | None = None
    state: ProjectState | None = None
    dry_run: DryRun = False


def _rubric(body: NewProject | ProjectChange, before: Rubric) -> Rubric:
    lines = before.to_lines() if body.categories is None else "\n".join(body.categories)
    lowest = before.lowest if body.lowest is None else body.lowest
    highest = before.highest if body.highest is None else body.highest
    return Rubric.from_lines(lines, lowest, highest)


def _changed_details(project: Project, change: ProjectChange) -> lifecycle.ProjectDetails | None:
    changed = change.model_dump(exclude_none=True, exclude={"state", "dry_run"})
    if not changed:
        return None
    has_rubric = not changed.keys().isdisjoint(["categories", "lowest", "highest"])
    return lifecycle.ProjectDetails(
        changed.get("name", project.name),
        changed.get("source_language", project.source_language),
        changed.get("target_language", project.target_language),
        change.guidelines,
        _rubric(change, project.rubric) if has_rubric else None,
        change.currency,
    )


class ProjectJson(TypedDict):
    slug: str
    name: str
    source_language: str
    target_language: str
    guidelines: str
    state: str
    is_sample: bool
    rubric: RubricJson
    currency: str


class OwnProjectJson(ProjectJson):
    roles: list[str]


class EventJson(TypedDict):
    id: int
    at: datetime
    actor: str
    text: str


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
        "currency": project.currency,
    }


class ProjectsView(ApiView):
    @documented("List your projects", name="projects_list", answer=page_of(OwnProjectJson))
    def get(self, request: Request) -> Response:
        oldest_first = sorted(accesses(request._request), key=lambda access: access.project.pk)
        results = [
            {**_project_json(access.project), "roles": sorted(access.roles)} for access in oldest_first
        ]
        return Response({"results": results, "next": None})

    @documented("Create a project", NewProject, answer=ProjectJson, status=201)
    def post(self, request: Request) -> Response:
        user = account(request._request)
        if user is None:
            raise NotSignedIn
        if not may_create_projects(user):
            raise PermissionDenied
        body = self.body(NewProject)
        rubric = _rubric(body, DEFAULT_RUBRIC)
        details = lifecycle.ProjectDetails(
            body.name, body.source_language, body.target_language, body.guidelines, rubric, body.currency
        )
        project = lifecycle.create_project(details, creator=user)
        return Response(_project_json(project), 201)


class OneProjectView(ProjectView):
    """ortolan/api/projects.py adds DELETE, which keeps a copy among the backups."""

    roles = MEMBERS

    @documented("A project", name="project", answer=ProjectJson)
    def get(self, request: Request, **_: Any) -> Response:
        return Response(_project_json(self.access.project))

    @documented(
        "Change a project's settings, or pause, close or reopen it",
        ProjectChange,
        answer=ProjectJson,
        name="change_project",
    )
    def patch(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        change = self.body(ProjectChange)
        with undone_if(change.dry_run):
            # A closed project refuses most changes, so it is reopened before them and closed after.
            if change.state in (ProjectState.OPEN, ProjectState.PAUSED):
                lifecycle.set_state(project, change.state, self.access.actor)
            if details := _changed_details(project, change):
                lifecycle.change_project(project, details, self.access.actor)
            if change.state == ProjectState.CLOSED:
                lifecycle.set_state(project, change.state, self.access.actor)
        return Response(_project_json(project))


class AuditLogView(ProjectView):
    roles = COORDINATORS

    @documented("List what has been done to the project, and by whom", paged=EventJson)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.access.project.events.values("id", "at", "actor", "text"))


site_urls = [path("projects/", ProjectsView.as_view(), name="api-projects")]
project_urls = [
    *text_api.project_urls,
    *member_api.project_urls,
    path("members/<int:member_id>/password-reset/", PasswordResetView.as_view(), name="api-password-reset"),
    path("record/", AuditLogView.as_view(), name="api-record"),
]
