"""Documents, translations and segments in the REST API."""

from typing import Annotated, Any

from django.db import transaction
from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name, documented, query_names
from annotation.common.api_bodies import Body, Name, Names
from annotation.projects.api_access import ProjectView
from annotation.projects.models import Project, Segment, Translation
from annotation.projects.texts.authors import effects_of_naming, effects_of_unnaming
from annotation.projects.texts.documents import effects_of_retiring, rename_document, set_retired
from annotation.projects.texts.translations import describe_translation

DryRun = Annotated[bool, Field(description="Only says what would happen.")]


class DocumentChange(Body):
    name: Name | None = None
    is_retired: bool | None = None
    dry_run: DryRun = False


class TranslationChange(Body):
    authors: Annotated[Names, Field(description="Pseudonyms. They replace the present authors.")]
    dry_run: DryRun = False


def _documents(project: Project) -> Any:
    fields = ("id", "name", "position", "domain", "is_retired", "former_names")
    return project.documents.values(*fields).annotate(length=Count("segments"))


class DocumentsView(ProjectView):
    @documented("List the documents", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(_documents(self.access.project))


class OneDocumentView(ProjectView):
    @documented("A document", name="document")
    def get(self, request: Request, document_id: int, **_: Any) -> Response:
        return Response(get_object_or_404(_documents(self.access.project), pk=document_id))

    @documented("Rename a document, retire it or bring it back", DocumentChange, name="change_document")
    def patch(self, request: Request, document_id: int, **_: Any) -> Response:
        project = self.access.project
        document = get_object_or_404(project.documents, pk=document_id)
        change = self.body(DocumentChange)
        effects = effects_of_retiring(document) if change.is_retired and not document.is_retired else []
        with transaction.atomic():
            if change.name is not None:
                rename_document(document, change.name, self.access.actor)
            if change.is_retired is not None:
                set_retired(document, change.is_retired, self.access.actor)
            answer = {**_documents(project).get(pk=document_id), "effects": effects}
            transaction.set_rollback(change.dry_run)
        return Response(answer)


def _translations(project: Project) -> QuerySet[Translation]:
    return project.translations.annotate(length=Count("texts")).prefetch_related("authors")


def _translation_json(translation: Any) -> dict[str, object]:
    return {
        "id": translation.pk,
        "name": translation.name,
        "kind": translation.kind,
        "length": translation.length,
        "edited_from": translation.edited_from_id,
        "authors": [author.pseudonym for author in translation.authors.all()],
    }


class TranslationsView(ProjectView):
    @documented("List the translations", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(_translations(self.access.project), _translation_json)


class OneTranslationView(ProjectView):
    @documented("A translation", name="translation")
    def get(self, request: Request, translation_id: int, **_: Any) -> Response:
        translation = get_object_or_404(_translations(self.access.project), pk=translation_id)
        return Response(_translation_json(translation))

    @documented(
        "Name a translation's authors. `effects` says which ratings stop counting or count again",
        TranslationChange,
        name="change_translation",
    )
    def patch(self, request: Request, translation_id: int, **_: Any) -> Response:
        project = self.access.project
        translation = get_object_or_404(project.translations, pk=translation_id)
        change = self.body(TranslationChange)
        member_called = by_name(project.members.all(), "member", "pseudonym")
        authors = list(dict.fromkeys(map(member_called, change.authors)))
        effects = [*effects_of_naming(translation, authors), *effects_of_unnaming(translation, authors)]
        with transaction.atomic():
            describe_translation(
                translation,
                name=translation.name,
                kind=translation.kind,
                authors=authors,
                edited_from=translation.edited_from,
                actor=self.access.actor,
            )
            answer = {**_translation_json(_translations(project).get(pk=translation_id)), "effects": effects}
            transaction.set_rollback(change.dry_run)
        return Response(answer)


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
                "joined": [names.get(text.translation_id) for text in segment.texts.all() if text.is_joined],
            },
        )
