from django.urls import include, path, register_converter
from django.urls.converters import StringConverter

import annotation.consensus.urls
import annotation.corrections.urls
import annotation.exchange.urls
import annotation.projects.urls
import annotation.rating.urls
import scoring.urls
from ortolan.api.urls import api_urls
from ortolan.pages import my_work, project, round_errors
from ortolan.serving import health


class ProjectSlug(StringConverter):
    """Letters of any script, and nothing that a database would reject in a filter."""

    regex = r"[-\w]+"


register_converter(ProjectSlug, "project")

project_urls = [
    # Patterns are tried in order, and most requests are saves.
    *annotation.rating.urls.save_urls,
    path("", project.overview, name="overview"),
    path("try/", project.try_grid, name="try-grid"),
    path("delete/", project.delete_project, name="delete-project"),
    path("work/", my_work.my_work, name="my-work"),
    path("work/next/", my_work.next_work, name="next-work"),
    path("rounds/<int:round_id>/errors/", round_errors.show, name="show-round-errors"),
    path("rounds/<int:round_id>/texts/<int:text_id>/errors/", round_errors.errors, name="round-errors"),
    *annotation.consensus.urls.project_urls,
    *annotation.projects.urls.project_urls,
    *annotation.rating.urls.project_urls,
    *annotation.corrections.urls.project_urls,
    *annotation.exchange.urls.project_urls,
    *scoring.urls.project_urls,
]

urlpatterns = [
    path("p/<project:slug>/", include(project_urls)),
    path("healthz", health.health, name="health"),
    path("status/", health.status_page, name="status"),
    *annotation.projects.urls.site_urls,
    *annotation.rating.urls.site_urls,
    path("api/v1/", include(api_urls())),
]
