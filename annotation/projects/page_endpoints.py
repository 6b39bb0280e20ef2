"""The JSON endpoints behind the pages. Plain views, since DRF would add a tenth to each save."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, Concatenate

from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods
from pydantic_core import to_json

from annotation.common import limits
from annotation.common.errors import NotSignedIn, Refused, TooLarge
from annotation.common.shared_commits import SharedCommits
from annotation.projects.access import Access, require
from annotation.projects.models import Role

_SQLITE_WRITERS = SharedCommits()

Endpoint = Callable[Concatenate[HttpRequest, Access, ...], Any]


def _answer(
    view: Endpoint, request: HttpRequest, slug: str, roles: tuple[Role, ...], arguments: Any
) -> tuple[int, Any]:
    try:
        access = require(request, slug, roles)
        if int(request.META.get("CONTENT_LENGTH") or 0) > limits.SAVE_BYTES:
            raise TooLarge
        # Middleware has read such a body already, so the view could not.
        if request.content_type == "multipart/form-data":
            raise Refused("Send JSON, not a form.")
        return 200, view(request, access, **arguments)
    except NotSignedIn:
        return 401, {"detail": "You are signed out."}
    except PermissionDenied:
        return 403, {"detail": "This is not for your role."}
    except Http404:
        return 404, {"detail": "There is no such thing."}
    except Refused as refusal:
        return refusal.status, {"detail": str(refusal), **refusal.particulars}


def project_endpoint(
    roles: tuple[Role, ...], *methods: str
) -> Callable[[Endpoint], Callable[..., HttpResponse]]:
    """Like `project_page`, for a view that returns data."""

    def decorate(view: Endpoint) -> Callable[..., HttpResponse]:
        @require_http_methods(list(methods))
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
            answer = partial(_answer, view, request, slug, roles, arguments)
            takes_turns = request.method == "POST" and connection.vendor == "sqlite"
            status, data = _SQLITE_WRITERS.run(answer) if takes_turns else answer()
            return HttpResponse(
                to_json(data), "application/json", status, headers={"Cache-Control": "no-store"}
            )

        return guarded

    return decorate
