"""All raters' marks on the texts of one segment."""

from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotation.projects.access import ANALYSTS, Access, project_page
from annotation.projects.models import Document, Judgement, Project
from annotation.rating.judgements import JudgedText, campaign_judgements, marked_texts, sets_with_spans
from annotation.rating.protocols.marked_text import MarkedText, marked_text
from annotation.rating.protocols.protocol import PROTOCOLS
from scoring.rendering.pages.forms import chosen_document

TEMPLATE = "scoring/marks.html"


class RatersMarks(NamedTuple):
    judged: JudgedText
    marked: MarkedText

    @property
    def penalty(self) -> float:
        return 0 - (self.judged.score or 0)


def _documents_by_judgement(project: Project) -> dict[str, QuerySet[Document]]:
    documents = {}
    for imported in sets_with_spans(project):
        judged = Judgement.objects.filter(judgement_set=imported).counted()
        documents[imported.name] = project.documents.filter(pk__in=judged.values("segment__document"))
    for own in campaign_judgements(project):
        if PROTOCOLS[own.campaign.protocol].has_spans:
            documents[own.name] = project.documents.filter(
                pk__in=own.campaign.assignments.counted().values("document")
            )
    return documents


@project_page(ANALYSTS)
def marks(request: HttpRequest, access: Access) -> HttpResponse:
    by_judgement = _documents_by_judgement(access.project)
    judgement = request.GET.get("judgement", "")
    if judgement not in by_judgement:
        judgement = next(iter(by_judgement), "")
    context: dict[str, object] = {"tabs": list(by_judgement), "tab": judgement}
    documents = list(by_judgement.get(judgement, ()))
    if not documents:
        return TemplateResponse(request, TEMPLATE, context)
    document = chosen_document(request, documents)
    in_document = [
        judged
        for judged in marked_texts(access.project, documents=[document.pk])
        if judged.judgement == judgement
    ]
    place = attrgetter("position", "last_position")
    by_segment = [list(judged_texts) for _, judged_texts in groupby(sorted(in_document, key=place), place)]
    page = Paginator(by_segment, 1).get_page(request.GET.get("page"))
    judged_texts = page[0] if by_segment else []
    context |= {
        "documents": documents,
        "document": document,
        "page": page,
        "first": next(iter(judged_texts), None),
        "rows": [
            RatersMarks(judged, marked_text(judged.source, judged.text, judged.spans or ()))
            for judged in judged_texts
        ],
    }
    return TemplateResponse(request, TEMPLATE, context)
