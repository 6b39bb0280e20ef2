"""The page on which a coordinator corrects a segment, and reads its history."""

import hashlib
import json

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.common.refusals import showing_refusals
from annotation.corrections.correcting import correct_texts, preview_corrections
from annotation.corrections.effects import CorrectionSummary, with_names
from annotation.corrections.forms import SegmentForm
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.models import Segment
from annotation.projects.texts.views import ROWS_PER_PAGE
from annotation.rating.models import OutdatedRating


def _row_address(segment: Segment) -> str:
    document = segment.document
    page = 1 + (segment.position - 1) // ROWS_PER_PAGE
    address = reverse("document", args=[document.project.slug, document.pk])
    return f"{address}?page={page}#segment-{segment.position}"


def _digest(preview: CorrectionSummary) -> str:
    return hashlib.sha256(json.dumps(preview).encode()).hexdigest()


def _preview_or_correct(request: HttpRequest, access: Access, form: SegmentForm) -> HttpResponse:
    """Only what has been previewed is done, so a rating that came meanwhile is shown first."""
    corrections = form.corrections()
    preview = preview_corrections(access.project, corrections)
    if not preview["count"]:
        raise Refused("Nothing differs from the present wording.")
    rate_again = request.POST.get("ratings") == "again"
    if request.POST.get("confirm") != _digest(preview):
        context = {
            "form": form,
            "segment": form.segment,
            "corrections": with_names(preview, access.project),
            "digest": _digest(preview),
            "rate_again": rate_again,
            "has_moved_on": "confirm" in request.POST,
        }
        return TemplateResponse(request, "corrections/preview.html", context)
    done = correct_texts(access.project, corrections, rate_again=rate_again, actor=access.actor)
    effects = with_names(done, access.project)["if_rated_again"] if rate_again else done["if_kept"]
    messages.success(request, " ".join([f"Corrected {counted(done['count'], 'text')}.", *effects]))
    return redirect(_row_address(form.segment))


@project_page(COORDINATORS)
def correct_segment(request: HttpRequest, access: Access, segment_id: int) -> HttpResponse:
    project = access.project
    segments = Segment.objects.filter(document__project=project).select_related("document__project")
    segment = get_object_or_404(segments, pk=segment_id)
    form = SegmentForm(request.POST or None, segment)
    if form.is_valid() and "edit" not in request.POST:
        with showing_refusals(form):
            return _preview_or_correct(request, access, form)
    outdated = OutdatedRating.objects.filter(
        column__assignment__document=segment.document_id, position=segment.position
    ).select_related("column__assignment__member", "column__translation")
    context = {
        "form": form,
        "segment": segment,
        "back": _row_address(segment),
        "history": segment.corrections.select_related("translation").order_by("-id"),
        "outdated": [
            (rating, rating.scores.get(project.rubric.overall.key)) for rating in outdated.order_by("id")
        ],
    }
    return TemplateResponse(request, "corrections/segment.html", context)
