"""Documents, translations and segments in the REST API."""

from typing import Annotated, Any, Literal, TypedDict

from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name, query_names
from annotation.common.api_bodies import Body, DryRun, Id, Name, Names
from annotation.common.api_safeguards import Effects, deletion, documented_deletion, undone_if
from annotation.common.api_schema import Several, documented
from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.projects.api_access import ProjectView
from annotation.projects.models import JudgementSet, Member, Project, Segment, Translation
from annotation.projects.texts.authors import effects_of_naming, effects_of_unnaming
from annotation.projects.texts.documents import effects_of_retiring, rename_document, set_retired
from annotation.projects.texts.translations import describe_translation, remove_text


class DocumentChange(Body):
    """What is not given stays as it is."""

    name: Name | None = None
    is_retired: bool | None = None
    dry_run: DryRun = False


class TranslationChange(Body):
    """What is not given stays as it is."""

    name: Name | None = None
    kind: Literal["human", "post-edited", "machine", "ort"] | None = None
    edited_from: Annotated[Id | None, Field(description="The id of a system, or null for none.")] = None
    authors: Annotated[Names | None, Field(description="Pseudonyms. They replace the present ones.")] = None
    dry_run: DryRun = False


class DocumentJson(TypedDict):
    id: int
    name: str
    position: int
    domain: str
    is_retired: bool
    former_names: list[str]
    length: int


class ChangedDocumentJson(DocumentJson, Effects):
    pass


class TranslationJson(TypedDict):
    id: int
    name: str
    kind: str
    length: int
    edited_from: int | None
    authors: list[str]


class ChangedTranslationJson(TranslationJson, Effects):
    pass


class SegmentJson(TypedDict):
    id: int
    document: str
    segment: int
    source: str
    # By translation.
    texts: dict[str, str]
    joined: list[str]


class JudgementSetJson(TypedDict):
    id: int
    name: str
    is_ranking: bool
    is_metric: bool
    is_penalty: bool
    references: list[str]
    size: int


def _documents(project: Project) -> Any:
    fields = ("id", "name", "position", "domain", "is_retired", "former_names")
    return project.documents.values(*fields).annotate(length=Count("segments"))


class DocumentsView(ProjectView):
    @documented("List the documents", paged=DocumentJson)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(_documents(self.access.project))


class OneDocumentView(ProjectView):
    @documented("A document", name="document", answer=DocumentJson)
    def get(self, request: Request, document_id: int, **_: Any) -> Response:
        return Response(get_object_or_404(_documents(self.access.project), pk=document_id))

    @documented(
        "Rename a document, retire it or bring it back",
        DocumentChange,
        name="change_document",
        answer=ChangedDocumentJson,
    )
    def patch(self, request: Request, document_id: int, **_: Any) -> Response:
        project = self.access.project
        document = get_object_or_404(project.documents, pk=document_id)
        change = self.body(DocumentChange)
        effects = effects_of_retiring(document) if change.is_retired and not document.is_retired else []
        with undone_if(change.dry_run):
            if change.name is not None:
                rename_document(document, change.name, self.access.actor)
            if change.is_retired is not None:
                set_retired(document, change.is_retired, self.access.actor)
            return Response({**_documents(project).get(pk=document_id), "effects": effects})

    @documented_deletion("Delete a document that no work, judgement or round uses")
    def delete(self, request: Request, document_id: int, **_: Any) -> Response:
        document = get_object_or_404(self.access.project.documents, pk=document_id)
        segments = counted(document.segments.count(), "segment")
        effect = f"Deletes {document.name}, with {segments} and their translations."
        return deletion(request, lambda: remove_text(document, self.access.actor), effect)


def _translations(project: Project) -> QuerySet[Translation]:
    return project.translations.annotate(length=Count("texts")).prefetch_related("authors")


def _translation_json(translation: Any) -> TranslationJson:
    return {
        "id": translation.pk,
        "name": translation.name,
        "kind": translation.kind,
        "length": translation.length,
        "edited_from": translation.edited_from_id,
        "authors": [author.pseudonym for author in translation.authors.all()],
    }


class TranslationsView(ProjectView):
    @documented("List the translations", paged=TranslationJson)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(_translations(self.access.project), _translation_json)


def _origin(translation: Translation, change: TranslationChange) -> Translation | None:
    if "edited_from" not in change.model_fields_set:
        return translation.edited_from
    origin = translation.project.translations.filter(pk=change.edited_from or 0).first()
    if origin is None and change.edited_from is not None:
        raise Refused(f"The project has no translation with the id {change.edited_from}.")
    return origin


def _authors(translation: Translation, change: TranslationChange) -> list[Member]:
    if change.authors is None:
        return list(translation.authors.all())
    member_called = by_name(translation.project.members.all(), "member", "pseudonym")
    return list(dict.fromkeys(map(member_called, change.authors)))


class OneTranslationView(ProjectView):
    @documented("A translation", name="translation", answer=TranslationJson)
    def get(self, request: Request, translation_id: int, **_: Any) -> Response:
        translation = get_object_or_404(_translations(self.access.project), pk=translation_id)
        return Response(_translation_json(translation))

    @documented(
        "Describe a translation. `effects` says which ratings stop counting or count again",
        TranslationChange,
        answer=ChangedTranslationJson,
        name="change_translation",
    )
    def patch(self, request: Request, translation_id: int, **_: Any) -> Response:
        project = self.access.project
        translation = get_object_or_404(project.translations, pk=translation_id)
        change = self.body(TranslationChange)
        kind = change.kind or translation.kind
        origin = _origin(translation, change)
        if translation.is_published and (kind != translation.kind or origin != translation.edited_from):
            raise Refused(f"A round has published {translation.name}, so its kind and its origin stay.")
        authors = _authors(translation, change)
        effects = [*effects_of_naming(translation, authors), *effects_of_unnaming(translation, authors)]
        with undone_if(change.dry_run):
            describe_translation(
                translation,
                name=translation.name if change.name is None else change.name,
                kind=kind,
                authors=authors,
                edited_from=origin,
                actor=self.access.actor,
            )
            return Response(
                {**_translation_json(_translations(project).get(pk=translation_id)), "effects": effects}
            )

    @documented_deletion("Delete a translation that no work, judgement or round uses")
    def delete(self, request: Request, translation_id: int, **_: Any) -> Response:
        translation = get_object_or_404(self.access.project.translations, pk=translation_id)
        effect = f"Deletes {translation.name}, with {counted(translation.texts.count(), 'text')}."
        return deletion(request, lambda: remove_text(translation, self.access.actor), effect)


class SegmentsView(ProjectView):
    @documented(
        "List the segments with their translations",
        paged=SegmentJson,
        query={"document": Several("By name.")},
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


def _judgement_sets(project: Project) -> QuerySet[JudgementSet]:
    return project.judgement_sets.annotate(size=Count("judgements")).prefetch_related("references")


def _judgement_set_json(judgement_set: Any) -> JudgementSetJson:
    return {
        "id": judgement_set.pk,
        "name": judgement_set.name,
        "is_ranking": judgement_set.is_ranking,
        "is_metric": judgement_set.is_metric,
        "is_penalty": judgement_set.is_penalty,
        "references": [reference.name for reference in judgement_set.references.all()],
        "size": judgement_set.size,
    }


class JudgementSetsView(ProjectView):
    @documented("List the sets of imported scores", paged=JudgementSetJson, name="judgement_sets_list")
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(_judgement_sets(self.access.project), _judgement_set_json)


class OneJudgementSetView(ProjectView):
    @documented("A set of imported scores", answer=JudgementSetJson)
    def get(self, request: Request, set_id: int, **_: Any) -> Response:
        return Response(
            _judgement_set_json(get_object_or_404(_judgement_sets(self.access.project), pk=set_id))
        )

    @documented_deletion("Delete a set of imported scores")
    def delete(self, request: Request, set_id: int, **_: Any) -> Response:
        judgement_set = get_object_or_404(self.access.project.judgement_sets, pk=set_id)
        effect = f"Deletes {judgement_set.name}, with {counted(judgement_set.judgements.count(), 'score')}."
        return deletion(request, lambda: remove_text(judgement_set, self.access.actor), effect)


project_urls = [
    path("documents/", DocumentsView.as_view(), name="api-documents"),
    path("documents/<int:document_id>/", OneDocumentView.as_view(), name="api-document"),
    path("translations/", TranslationsView.as_view(), name="api-translations"),
    path("translations/<int:translation_id>/", OneTranslationView.as_view(), name="api-translation"),
    path("segments/", SegmentsView.as_view(), name="api-segments"),
    path("judgement-sets/", JudgementSetsView.as_view(), name="api-judgement-sets"),
    path("judgement-sets/<int:set_id>/", OneJudgementSetView.as_view(), name="api-judgement-set"),
]
