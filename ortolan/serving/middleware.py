import logging
import time
from collections.abc import Callable

from csp.middleware import CSPMiddleware
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

SLOW_SECONDS = 2
OUTAGES = (OperationalError, InterfaceError)

logger = logging.getLogger(__name__)


class LogSlowRequests:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = self.get_response(request)
        took = time.monotonic() - started
        if took > SLOW_SECONDS:
            logger.info("%s %r took %.1f s", request.method, request.path, took)
        return response


class ContentSecurityPolicy(CSPMiddleware):
    """Putting the policy together is a twentieth of a save, and JSON needs none of its allowances."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.get("Content-Type") == "application/json":
            response["Content-Security-Policy"] = "default-src 'none'; frame-ancestors 'none'"
            return response
        return super().process_response(request, response)


def outage_answer(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.error("The database failed: %s", " ".join(str(error).split()))
    headers = {"Retry-After": "5", "Cache-Control": "no-store"}
    if request.get_preferred_type(["application/json", "text/html"]) == "text/html":
        return HttpResponse(render_to_string("errors/unavailable.html"), status=503, headers=headers)
    return JsonResponse({"detail": "The database is not answering."}, status=503, headers=headers)


class ReportDatabaseOutage(MiddlewareMixin):
    """Tells a client to try again while the database is away or its disk is full."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return outage_answer(request, error) if isinstance(error, OUTAGES) else None
