"""The errors that raters marked in a round's drafts, which draws on rating and on rounds."""

from collections import defaultdict
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.common.phrasing import counted
from annotation.common.refusals import telling_refusals
from annotation.consensus.models import ERRORS_SHOWN, RoundText
from annotation.consensus.reading.sealed_drafts import drafts_of
from annotation.consensus.reading.viewers import Viewer, viewer_of
from annotation.consensus.views.panel import text_page
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.models import Segment
from annotation.rating.judgements import marked_texts
from annotation.rating.protocols.marked_text import MarkedText, marked_text
from ortolan.round_marks import show_marks


class MarkedDraft(NamedTuple):
    label: str
    # One for each rater, who is not named.
    marks: list[MarkedText]


class MarkedSegment(NamedTuple):
    position: int
    source: str
    drafts: list[MarkedDraft]


@project_page(COORDINATORS)
@require_POST
def show(request: HttpRequest, access: Access, round_id: int) -> HttpResponse:
    viewer = viewer_of(access, round_id)
    with telling_refusals(request):
        shown = show_marks(viewer.round, viewer.as_coordinator())
        messages.success(request, f"The panel now sees raters' marks in {counted(shown, 'document')}.")
    return redirect("round", access.project.slug, round_id)


def _marked_segments(text: RoundText) -> list[MarkedSegment]:
    marks = defaultdict(list)
    for judged in marked_texts(text.round.project, documents=[text.document_id]):
        marks[judged.position, judged.translation_id].append(
            marked_text(judged.source, judged.text, judged.spans or ())
        )
    rated_drafts = {draft.label: draft.translation.pk for draft in drafts_of(text) if draft.translation}
    segments = []
    sources = Segment.objects.filter(document=text.document, position__lte=text.length).order_by("position")
    for position, source in sources.values_list("position", "source"):
        drafts = [MarkedDraft(label, marks[position, origin]) for label, origin in rated_drafts.items()]
        with_errors = [draft for draft in drafts if any(marked.spans for marked in draft.marks)]
        if with_errors:
            segments.append(MarkedSegment(position, source, with_errors))
    return segments


@text_page
def errors(request: HttpRequest, viewer: Viewer, text: RoundText) -> HttpResponse:
    is_shown = text.history.filter(action=ERRORS_SHOWN).exists()
    # Other raters' marks would sway someone who has yet to rate these texts blind.
    must_rate = (
        viewer.member is not None and viewer.member.assignments.open().filter(document=text.document).exists()
    )
    context = {
        "text": text,
        "must_rate": must_rate,
        "segments": _marked_segments(text) if is_shown and not must_rate else [],
    }
    return TemplateResponse(request, "consensus/marked_errors.html", context)
