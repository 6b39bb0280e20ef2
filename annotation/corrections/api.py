"""Corrections in the REST API."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name
from annotation.common.api_bodies import Body, DryRun, Id, Name
from annotation.common.api_schema import documented
from annotation.common.errors import Refused
from annotation.corrections.changes import TextCorrection
from annotation.corrections.correcting import correct_texts, preview_corrections
from annotation.corrections.effects import CorrectionSummary
from annotation.projects.access import COORDINATORS
from annotation.projects.api_access import ProjectView
from annotation.projects.models import Correction, Project, Segment


class NewWording(Body):
    document: Name
    segment: Annotated[Id, Field(description="Its position, from 1.")]
    translation: Annotated[Name | None, Field(description="By default the source is corrected.")] = None
    text: str
    replaces: Annotated[str | None, Field(description="If given, the text must still read so.")] = None


class NewWordings(Body):
    corrections: Annotated[list[NewWording], Field(min_length=1, max_length=5000)]
    rate_again: Annotated[bool, Field(description="By default, ratings of the old wordings are kept.")] = (
        False
    )
    dry_run: DryRun = False


def _corrections(project: Project, wordings: list[NewWording]) -> list[TextCorrection]:
    document_called = by_name(project.documents.all(), "document")
    translation_called = by_name(project.translations.all(), "translation")
    documents = [document_called(wording.document) for wording in wordings]
    rows = Segment.objects.filter(document__in=set(documents)).values_list("document", "position", "pk")
    segment_ids = {(document_id, position): pk for document_id, position, pk in rows}
    corrections = []
    for document, wording in zip(documents, wordings, strict=True):
        segment_id = segment_ids.get((document.pk, wording.segment))
        if segment_id is None:
            raise Refused(f"{document.name} has no segment {wording.segment}.")
        translation_id = None if wording.translation is None else translation_called(wording.translation).pk
        corrections.append(TextCorrection(segment_id, translation_id, wording.text, wording.replaces))
    return corrections


class CorrectionJson(TypedDict):
    id: int
    document: str
    segment: int
    translation: str | None
    old: str
    new: str
    rate_again: bool
    actor: str
    at: datetime


def _correction_json(correction: Correction) -> CorrectionJson:
    return {
        "id": correction.pk,
        "document": correction.segment.document.name,
        "segment": correction.segment.position,
        "translation": correction.translation.name if correction.translation else None,
        "old": correction.old,
        "new": correction.new,
        "rate_again": correction.rate_again,
        "actor": correction.actor,
        "at": correction.at,
    }


class CorrectionsView(ProjectView):
    roles = COORDINATORS

    @documented("List every correction of a source or text", paged=CorrectionJson)
    def get(self, request: Request, **_: Any) -> Response:
        corrections = Correction.objects.filter(segment__document__project=self.access.project)
        return self.page(corrections.select_related("segment__document", "translation"), _correction_json)

    @documented("Correct sources and texts, or preview that", NewWordings, answer=CorrectionSummary)
    def post(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        body = self.body(NewWordings)
        corrections = _corrections(project, body.corrections)
        if body.dry_run:
            return Response(preview_corrections(project, corrections, rate_again=body.rate_again))
        return Response(
            correct_texts(project, corrections, rate_again=body.rate_again, actor=self.access.actor)
        )


project_urls = [path("corrections/", CorrectionsView.as_view(), name="api-corrections")]
