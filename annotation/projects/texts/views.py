"""The coordinator's pages for documents, translations and imported scores."""

from collections import defaultdict
from typing import NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.common.joins import widened
from annotation.common.phrasing import counted
from annotation.common.refusals import showing_refusals, telling_refusals
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.models import (
    STATED_KINDS,
    Correction,
    Document,
    JudgementSet,
    Kind,
    Segment,
    TranslatedSegment,
    Translation,
)
from annotation.projects.texts import documents as document_changes
from annotation.projects.texts.authors import effects_of_naming, effects_of_unnaming
from annotation.projects.texts.forms import TranslationForm
from annotation.projects.texts.stored_joins import ProjectJoins
from annotation.projects.texts.translations import describe_translation, remove_text, state_kind

ROWS_PER_PAGE = 100
CORRECTIONS_SHOWN = 50


@project_page(COORDINATORS)
def texts(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    documents = project.documents.annotate(length=Count("segments")).order_by("position")
    page = Paginator(documents, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    starts = Segment.objects.filter(document__in=[document.pk for document in page], position=1)
    openings = dict(starts.values_list("document", "source"))
    translations = project.translations.annotate(
        length=Count("texts"),
        empty_outputs=Count("texts", filter=Q(texts__text="", texts__is_joined=False)),
        joined=Count("texts", filter=Q(texts__is_joined=True)),
    )
    translations = translations.order_by("id").prefetch_related("authors")
    judgement_sets = project.judgement_sets.annotate(
        size=Count("judgements", distinct=True),
        rater_count=Count("judgements__rater", distinct=True),
        span_count=Count("judgements__spans"),
    ).order_by("id")
    context = {
        "page": page,
        "documents": [(document, openings.get(document.pk, "")) for document in page],
        "translations": translations,
        "unstated": [translation for translation in translations if translation.kind == Kind.NOT_STATED],
        "kinds": STATED_KINDS,
        "has_domains": any(document.domain for document in page),
        "judgement_sets": judgement_sets.prefetch_related("references"),
        "segment_count": Segment.objects.filter(document__project=project).count(),
    }
    return TemplateResponse(request, "projects/texts.html", context)


class TextCell(NamedTuple):
    # None is a gap.
    text: str | None
    is_corrected: bool
    # The segments that it translates, and how many of them are on this page.
    run: range
    height: int


@project_page(COORDINATORS)
def document(request: HttpRequest, access: Access, document_id: int) -> HttpResponse:
    document = get_object_or_404(access.project.documents, pk=document_id)
    page = Paginator(document.segments.order_by("position"), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    on_page = range(page.start_index(), page.end_index() + 1)
    joins = ProjectJoins(access.project)
    # A run may begin on the page before.
    shown = widened(on_page, joins.among(joins.by_document.get(document.pk, ()), document.pk))
    stored = TranslatedSegment.objects.filter(
        segment__document=document, segment__position__range=(shown[0], shown[-1])
    )
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    for translation_id, position, text in stored.values_list("translation", "segment__position", "text"):
        texts[translation_id][position] = text
    translations = list(access.project.translations.filter(pk__in=texts))
    corrections = Correction.objects.filter(segment__in=[segment.pk for segment in page]).order_by("-id")
    history = list(corrections.select_related("segment", "translation"))
    corrected = {(correction.segment_id, correction.translation_id) for correction in history}
    rows = []
    for segment in page:
        cells = []
        for translation in translations:
            run = joins.own_run(translation.pk, document.pk, segment.position)
            # Otherwise the cell above reaches down to here.
            if segment.position == max(run.start, on_page.start):
                whole = texts[translation.pk].get(run.start)
                height = min(run.stop, on_page.stop) - segment.position
                cells.append(TextCell(whole, (segment.pk, translation.pk) in corrected, run, height))
        rows.append((segment, (segment.pk, None) in corrected, cells))
    context = {
        "document": document,
        "page": page,
        "translations": translations,
        "rows": rows,
        "history": history[:CORRECTIONS_SHOWN],
        "is_history_cut": len(history) > CORRECTIONS_SHOWN,
    }
    return TemplateResponse(request, "projects/document.html", context)


@project_page(COORDINATORS)
@require_POST
def rename_document(request: HttpRequest, access: Access, document_id: int) -> HttpResponse:
    document = get_object_or_404(access.project.documents, pk=document_id)
    with telling_refusals(request):
        document_changes.rename_document(document, request.POST.get("name", ""), access.actor)
        messages.success(request, f"It is called {document.name}. Files with its old name still find it.")
    return redirect("document", access.project.slug, document.pk)


@project_page(COORDINATORS)
def retire_document(request: HttpRequest, access: Access, document_id: int) -> HttpResponse:
    document = get_object_or_404(access.project.documents, pk=document_id)
    if request.method != "POST" and not document.is_retired:
        context = {"document": document, "effects": document_changes.effects_of_retiring(document)}
        return TemplateResponse(request, "projects/retire_document.html", context)
    if request.method == "POST":
        with telling_refusals(request):
            document_changes.set_retired(document, True, access.actor)
    return redirect("document", access.project.slug, document.pk)


@project_page(COORDINATORS)
@require_POST
def bring_back_document(request: HttpRequest, access: Access, document_id: int) -> HttpResponse:
    document = get_object_or_404(access.project.documents, pk=document_id)
    with telling_refusals(request):
        document_changes.set_retired(document, False, access.actor)
        messages.success(
            request, f"{document.name} is back. Its ratings count again, and it can be handed out."
        )
    return redirect("document", access.project.slug, document.pk)


@project_page(COORDINATORS)
def translation(request: HttpRequest, access: Access, translation_id: int) -> HttpResponse:
    translation = get_object_or_404(access.project.translations, pk=translation_id)
    form = TranslationForm(request.POST or None, translation)
    effects = effects_of_naming(translation, form.cleaned_data["authors"]) if form.is_valid() else []
    if form.is_valid() and (not effects or request.POST.get("confirmed") == " ".join(effects)):
        with showing_refusals(form):
            restored = effects_of_unnaming(translation, form.cleaned_data["authors"])
            describe_translation(translation, **form.cleaned_data, actor=access.actor)
            messages.success(request, " ".join([f"Saved {translation.name}.", *effects, *restored]))
            return redirect("texts", access.project.slug)
    context = {"form": form, "translation": translation, "effects": effects, "confirmed": " ".join(effects)}
    return TemplateResponse(request, "projects/translation.html", context)


@project_page(COORDINATORS)
@require_POST
def state_kinds(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    ticked = request.POST.getlist("translation")
    translations = [
        translation for translation in project.translations.all() if str(translation.pk) in ticked
    ]
    with telling_refusals(request):
        empty_outputs = state_kind(project, translations, request.POST.get("kind", ""), access.actor)
        message = f"Saved the kind of {counted(len(translations), 'translation')}."
        if empty_outputs:
            blanks_are = counted(
                empty_outputs, "blank line is an empty output", "blank lines are empty outputs"
            )
            message += f" {blanks_are} now."
        messages.success(request, message)
    return redirect("texts", project.slug)


def _remove(
    request: HttpRequest, access: Access, text: Translation | Document | JudgementSet
) -> HttpResponse:
    with telling_refusals(request):
        remove_text(text, access.actor)
        messages.success(request, f"Removed {text.name}.")
    return redirect("texts", access.project.slug)


@project_page(COORDINATORS)
@require_POST
def remove_document(request: HttpRequest, access: Access, document_id: int) -> HttpResponse:
    return _remove(request, access, get_object_or_404(access.project.documents, pk=document_id))


@project_page(COORDINATORS)
@require_POST
def remove_translation(request: HttpRequest, access: Access, translation_id: int) -> HttpResponse:
    return _remove(request, access, get_object_or_404(access.project.translations, pk=translation_id))


@project_page(COORDINATORS)
@require_POST
def remove_scores(request: HttpRequest, access: Access, set_id: int) -> HttpResponse:
    return _remove(request, access, get_object_or_404(access.project.judgement_sets, pk=set_id))
