"""Documents, translations and segments in the REST API."""

from typing import Any

from django.db.models import Count
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import documented, query_names
from annotation.projects.api_access import ProjectView
from annotation.projects.models import Segment


class DocumentsView(ProjectView):
    @documented("List the documents", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(
            self.access.project.documents.values("id", "name", "position", "domain").annotate(
                length=Count("segments")
            )
        )


class TranslationsView(ProjectView):
    @documented("List the translations", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        translations = self.access.project.translations.annotate(length=Count("texts")).prefetch_related(
            "authors"
        )
        return self.page(
            translations,
            lambda translation: {
                "id": translation.pk,
                "name": translation.name,
                "kind": translation.kind,
                "length": translation.length,
                "edited_from": translation.edited_from_id,
                "authors": [author.pseudonym for author in translation.authors.all()],
            },
        )


class SegmentsView(ProjectView):
    @documented(
        "List the segments with their translations",
        paged=True,
        query={"document": "By name. May be repeated."},
    )
    def get(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        segments = Segment.objects.filter(document__project=project)
        segments = segments.select_related("document").prefetch_related("texts")
        if documents := query_names(request, "document"):
            segments = segments.filter(document__name__in=documents)
        names = dict(project.translations.values_list("pk", "name"))
        return self.page(
            segments,
            lambda segment: {
                "id": segment.pk,
                "document": segment.document.name,
                "segment": segment.position,
                "source": segment.source,
                "texts": {names.get(text.translation_id): text.text for text in segment.texts.all()},
            },
        )
