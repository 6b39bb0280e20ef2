"""Deleting a project in the REST API."""

from typing import Any

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api_safeguards import deletion, documented_deletion
from annotation.common.phrasing import counted, listed
from annotation.projects.api import OneProjectView
from ortolan.backups import deleted_projects
from ortolan.project_sizes import sizes_of

COUNTED = {
    "documents": "document",
    "translations": "translation",
    "assignments": "assignment",
    "judgements": "imported judgement",
    "rounds": "consensus round",
}


class DeletableProjectView(OneProjectView):
    @documented_deletion("Delete a project. The confirmation is its name", is_confirmed=True)
    def delete(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        sizes = sizes_of(project)
        contents = listed(counted(sizes[key], noun) for key, noun in COUNTED.items() if sizes[key])
        effect = (
            f"Deletes {project.name}, with {contents or 'its members'}. "
            f"The server's owner can bring it back for {deleted_projects.KEPT_FOR.days} days."
        )
        return deletion(
            request,
            lambda: deleted_projects.delete_project(project, project.name, self.access.actor),
            effect,
            confirmation=project.name,
            # It writes a copy to disk.
            can_be_rolled_back=False,
        )


project_urls = [path("", DeletableProjectView.as_view(), name="api-project")]
