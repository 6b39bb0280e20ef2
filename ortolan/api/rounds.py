"""Showing a panel the errors that raters marked, in the REST API."""

from typing import Any, TypedDict

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api_bodies import MayBeDryRun
from annotation.common.api_safeguards import undone_if
from annotation.common.api_schema import documented
from annotation.consensus.api.rounds import RoundView
from annotation.projects.access import COORDINATORS
from ortolan.round_marks import show_marks


class ShownJson(TypedDict):
    # In how many the panel now sees marks.
    documents: int


class MarkedErrorsView(RoundView):
    roles = writers = COORDINATORS

    @documented("Show the panel, for good, the errors marked in its drafts", MayBeDryRun, answer=ShownJson)
    def post(self, request: Request, **_: Any) -> Response:
        viewer = self.viewer
        with undone_if(self.body(MayBeDryRun).dry_run):
            return Response(ShownJson(documents=show_marks(viewer.round, viewer.as_coordinator())))


project_urls = [
    path("rounds/<int:round_id>/marked-errors/", MarkedErrorsView.as_view(), name="api-round-errors")
]
