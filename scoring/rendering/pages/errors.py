"""The error report, and its view of one segment word by word."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotation.projects.access import ANALYSTS, Access, project_page
from annotation.projects.models import Segment
from annotation.projects.texts.stored_joins import RunParts
from scoring.models import Report, ReportKind
from scoring.rendering.pages.forms import chosen_document
from scoring.rendering.pages.results import showing
from scoring.rendering.tables import records_of
from scoring.reports import requesting
from scoring.reports.questions import ERROR_CLASSES

WORDS_TABLE = "error-words"
WORDS_TEMPLATE = "scoring/error_words.html"


class ClassedWord(NamedTuple):
    word: str
    error_class: str
    # None for a correct word.
    label: str | None


@dataclass
class AnalysedText:
    translation: str
    # The references, joined by +.
    against: str
    # Whose post-edit it was compared with, or None for the references.
    rater: str | None
    words: list[ClassedWord]
    lacks: str


def _analysed_texts(report: Report, segment: Segment, analyser: str) -> dict[range, list[AnalysedText]]:
    """By the segments that they translate: this one, or a run that begins with it."""
    texts = defaultdict(list)
    for row in records_of(report, WORDS_TABLE, segment.pk):
        run = range(segment.position, (row.get("last_segment") or segment.position) + 1)
        words = []
        if row["tokens"]:
            for word, error_class in zip(row["tokens"].split(" "), row[analyser].split(" "), strict=True):
                words.append(ClassedWord(word, error_class, ERROR_CLASSES.get(error_class)))
        lacks = row[f"{analyser}_lacks"]
        texts[run].append(AnalysedText(row["translation"], row["against"], row["rater"], words, lacks))
    return texts


@project_page(ANALYSTS)
def errors(request: HttpRequest, access: Access) -> HttpResponse:
    report = requesting.for_a_reader(access.project, ReportKind.ERRORS)
    return TemplateResponse(request, "scoring/errors.html", showing(report))


@project_page(ANALYSTS)
def error_words(request: HttpRequest, access: Access) -> HttpResponse:
    report = requesting.for_a_reader(access.project, ReportKind.ERRORS)
    segments = Segment.objects.filter(pk__in=report.parts.filter(table=WORDS_TABLE).values("number"))
    documents = list(access.project.documents.filter(pk__in=segments.values("document")))
    if not documents:
        return TemplateResponse(request, WORDS_TEMPLATE)

    document = chosen_document(request, documents)
    analyser = "addicter" if request.GET.get("by") == "addicter" else "hjerson"
    in_document = segments.filter(document=document).order_by("position")
    page = Paginator(in_document, 1).get_page(request.GET.get("page"))
    segment = page[0]
    by_run = _analysed_texts(report, segment, analyser)
    run = min(by_run, key=len)
    texts = by_run[run]
    parts = RunParts(document.pk, run)
    against_references = [text for text in texts if not text.rater]
    against_post_edits = [text for text in texts if text.rater]
    reference_names = {name for text in against_references for name in text.against.split("+")}
    references = access.project.translations.filter(name__in=reference_names, texts__segment=segment)
    used_classes = {word.error_class for text in texts for word in text.words}
    context = {
        "documents": documents,
        "document": document,
        "analyser": analyser,
        "page": page,
        "run": run,
        "source": parts.whole(None),
        "references": [(reference.name, parts.whole(reference.pk)) for reference in references],
        "groups": [("Against the reference", against_references), ("What raters fixed", against_post_edits)],
        "legend": {name: label for name, label in ERROR_CLASSES.items() if name in used_classes},
    }
    return TemplateResponse(request, WORDS_TEMPLATE, context)
