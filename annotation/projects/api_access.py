"""The base of every API view of one project."""

from typing import Any

from rest_framework.request import Request

from annotation.common.api import ApiView
from annotation.projects.access import ANALYSTS, COORDINATORS, Access, require
from annotation.projects.models import Role


class ProjectView(ApiView):
    # Who may read, and who may change things.
    roles: tuple[Role, ...] = ANALYSTS
    writers: tuple[Role, ...] = COORDINATORS
    access: Access

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        is_reading = request.method in ("GET", "HEAD", "OPTIONS")
        self.access = require(request._request, kwargs["slug"], self.roles if is_reading else self.writers)
