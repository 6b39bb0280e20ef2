"""Jobs in the REST API."""

from typing import Any

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import documented, query_names
from annotation.projects.api_access import ProjectView


class JobsView(ProjectView):
    @documented(
        "List the jobs that wait or run, and the last of each kind",
        paged=True,
        query={"state": "queued, running, done or failed."},
    )
    def get(self, request: Request, **_: Any) -> Response:
        jobs = self.access.project.jobs.all()
        if not self.access.coordinates:
            # Its errors name those whom an e-mail did not reach.
            jobs = jobs.exclude(kind="digests")
        if states := query_names(request, "state"):
            jobs = jobs.filter(state__in=states)
        return self.page(
            jobs.values("id", "kind", "state", "progress", "step", "error", "queued_at", "finished_at")
        )


project_urls = [path("jobs/", JobsView.as_view(), name="api-jobs")]
