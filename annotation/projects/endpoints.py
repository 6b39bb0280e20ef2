"""What the JSON endpoints behind the pages share."""

from typing import Any

from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects.access import NotSignedIn
from annotation.projects.errors import Refused
from annotation.projects.saving import SheetClosed, TooLarge


class BrowserAuthentication(SessionAuthentication):
    """Checks the CSRF token of every visitor. The stock class skips those without an account."""

    def authenticate(self, request: Request) -> tuple[Any, None]:
        self.enforce_csrf(request)
        return request._request.user, None


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    # Imported here because that module loads this one while it sets itself up.
    from rest_framework.views import exception_handler

    if isinstance(error, NotSignedIn):
        return Response({"detail": "You are signed out."}, status=401)
    if isinstance(error, Refused):
        status = {SheetClosed: 409, TooLarge: 413}.get(type(error), 400)
        return Response({"detail": str(error)}, status=status)
    return exception_handler(error, context)
