"""Jobs in the REST API."""

from datetime import datetime
from typing import Any, TypedDict

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import query_names
from annotation.common.api_schema import Several, documented
from annotation.projects.api_access import ProjectView


class JobJson(TypedDict):
    id: int
    kind: str
    state: str
    progress: float
    step: str
    error: str
    queued_at: datetime
    finished_at: datetime | None


class JobsView(ProjectView):
    @documented(
        "List the jobs that wait or run, and the last of each kind",
        paged=JobJson,
        query={"state": Several("queued, running, done or failed.")},
    )
    def get(self, request: Request, **_: Any) -> Response:
        jobs = self.access.project.jobs.all()
        if not self.access.coordinates:
            # Its errors name those whom an e-mail did not reach.
            jobs = jobs.exclude(kind="digests")
        if states := query_names(request, "state"):
            jobs = jobs.filter(state__in=states)
        return self.page(jobs.values(*JobJson.__annotations__))


project_urls = [path("jobs/", JobsView.as_view(), name="api-jobs")]
