"""The pages on which a panel works. They act through the API."""

from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotation.common import limits
from annotation.common.escaping import as_file_name
from annotation.consensus import digests
from annotation.consensus.actions.desks import DeskSheet
from annotation.consensus.actions.drafting import DraftSheet
from annotation.consensus.models import ERRORS_SHOWN, PanelRole, RoundText, Stage
from annotation.consensus.reading.past import PRESENT, TextHistory
from annotation.consensus.reading.record import RecordSegment, record_of
from annotation.consensus.reading.state import text_state
from annotation.consensus.reading.viewers import Viewer, viewer_of
from annotation.consensus.reading.working_text import plain_text
from annotation.projects.access import MEMBERS, TRANSLATORS, Access, project_page
from annotation.projects.save_protocol import sheet_state


def text_page(
    view: Callable[[HttpRequest, Viewer, RoundText], HttpResponse],
) -> Callable[..., HttpResponseBase]:
    """Gives a view the viewer and the round text in place of the ids in its address."""

    @project_page(MEMBERS)
    @ensure_csrf_cookie
    @wraps(view)
    def loaded(request: HttpRequest, access: Access, round_id: int, text_id: int) -> HttpResponse:
        try:
            viewer = viewer_of(access, round_id)
            return view(request, viewer, viewer.text(text_id))
        except Http404:
            if access.translator is None:
                raise
            return TemplateResponse(request, "errors/not_your_work.html", status=404)

    return loaded


def _page_data(viewer: Viewer, text: RoundText) -> dict[str, object]:
    """What the scripts of both pages need."""
    project = viewer.access.project
    return {
        "owner": viewer.member.outbox_key.hex if viewer.member else None,
        "title": text.document.name,
        "api": reverse("api-round-text", args=[project.slug, viewer.round.pk, text.pk]),
        "textPage": reverse("round-text", args=[project.slug, viewer.round.pk, text.pk]),
        "draftPage": reverse("draft", args=[project.slug, viewer.round.pk, text.pk]),
        "characters": limits.SEGMENT_CHARACTERS,
        "state": text_state(viewer, text),
        **project.languages,
    }


@text_page
def text(request: HttpRequest, viewer: Viewer, text: RoundText) -> HttpResponse:
    member = viewer.member
    is_drafting = text.stage == Stage.DRAFTING
    may_draft = is_drafting and viewer.part == PanelRole.CREATOR and not text.ending
    if may_draft and text.drafts.filter(author=member, handed_in_at=None, is_passed_on=False).exists():
        return redirect("draft", viewer.access.project.slug, viewer.round.pk, text.pk)
    data = {
        **_page_data(viewer, text),
        "desk": sheet_state(DeskSheet(text, member)) if member else {"closed": "", "values": {}},
    }
    shows_errors = text.history.filter(action=ERRORS_SHOWN).exists()
    context = {"viewer": viewer, "text": text, "data": data, "shows_errors": shows_errors}
    return TemplateResponse(request, "consensus/text.html", context)


@text_page
def draft(request: HttpRequest, viewer: Viewer, text: RoundText) -> HttpResponse:
    if viewer.member is None:
        raise Http404
    sheet = DraftSheet(text, viewer.member)
    data = {**_page_data(viewer, text), "draft": sheet_state(sheet)}
    context = {"viewer": viewer, "text": text, "data": data, "draft": sheet.draft}
    return TemplateResponse(request, "consensus/draft.html", context)


def _publication(request: HttpRequest) -> int | None:
    try:
        return int(request.GET["publication"]) if "publication" in request.GET else None
    except ValueError:
        raise Http404 from None


@text_page
def record(request: HttpRequest, viewer: Viewer, text: RoundText) -> HttpResponse:
    record = record_of(viewer, text, _publication(request))
    # The segments of a join stand together.
    runs: list[list[RecordSegment]] = []
    for segment in record["segments"]:
        if not segment["joined"]:
            runs.append([])
        runs[-1].append(segment)
    context = {
        "text": text,
        "record": record,
        "runs": runs,
        "is_all_met": all(condition["is_met"] for condition in record["conditions"]),
    }
    return TemplateResponse(request, "consensus/record.html", context)


@text_page
def download_text(request: HttpRequest, viewer: Viewer, text: RoundText) -> HttpResponse:
    """The text as it is now, unless a publication is named."""
    text_history = TextHistory(text)
    past = text_history.as_of(text_history.chosen(_publication(request) or PRESENT))
    if past.is_optimal:
        label = ""
    elif past.stage == Stage.PUBLISHED:
        label = " (not optimal)"
    else:
        label = " (not published)"
    name = as_file_name(f"{text.document.name} - version {past.version}{label}.txt")
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(
        plain_text(past.wordings, text.positions), "text/plain; charset=utf-8", headers=headers
    )


@project_page(TRANSLATORS)
@require_POST
def digest(request: HttpRequest, access: Access) -> HttpResponse:
    digests.set_wish(access.rater, "stop" not in request.POST)
    return redirect("my-work", access.project.slug)
