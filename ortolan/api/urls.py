"""The REST API's addresses, and its schema."""

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, URLResolver, include, path
from django.views.decorators.csrf import ensure_csrf_cookie
from drf_spectacular.views import SpectacularJSONAPIView

import annotation.consensus.api.urls
import annotation.corrections.api
import annotation.exchange.api
import annotation.jobs.api
import annotation.rating.api
import scoring.api
from annotation.projects import api
from ortolan.api import projects, rounds

APPS = (
    projects,
    rounds,
    api,
    annotation.rating.api,
    annotation.consensus.api.urls,
    annotation.corrections.api,
    annotation.jobs.api,
    annotation.exchange.api,
    scoring.api,
)


@ensure_csrf_cookie
# Swagger UI draws its icons as data: images.
@csp_update({"img-src": ["'self'", "data:"]})
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


def api_urls() -> list[URLPattern | URLResolver]:
    return [
        path("", docs, name="api-docs"),
        path("schema.json", SpectacularJSONAPIView.as_view(), name="api-schema"),
        *api.site_urls,
        path("projects/<project:slug>/", include([url for app in APPS for url in app.project_urls])),
    ]
