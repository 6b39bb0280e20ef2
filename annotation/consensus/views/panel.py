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
from annotation.consensus.models import ERRORS_SHOWN, RoundText, Stage
from annotation.consensus.reading import history
from annotation.consensus.reading.record import record_of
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
        "characters": limits.SEGMENT_CHARACTERS,
        **project.languages,
    }


@text_page
def text(request: HttpRequest, viewer: Viewer, text: RoundText) -> HttpResponse:
    member = viewer.member
    is_drafting = text.stage == Stage.DRAFTING
    if is_drafting and member and text.drafts.filter(author=member, handed_in_at=None).exists():
        return redirect("draft", viewer.access.project.slug, viewer.round.pk, text.pk)
    data = {
        **_page_data(viewer, text),
        "state": text_state(viewer, text),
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
    sources = text.document.segments.filter(position__lte=text.length).order_by("position")
    data = {
        **_page_data(viewer, text),
        "next": reverse("next-work", args=[viewer.access.project.slug]),
        "sources": list(sources.values_list("source", flat=True)),
        "state": sheet_state(sheet),
    }
    context = {
        "viewer": viewer,
        "text": text,
        "data": data,
        "draft": sheet.draft,
        "notices": history.notices(viewer),
    }
    return TemplateResponse(request, "consensus/draft.html", context)


@text_page
def record(request: HttpRequest, viewer: Viewer, text: RoundText) -> HttpResponse:
    return TemplateResponse(
        request, "consensus/record.html", {"text": text, "record": record_of(viewer, text)}
    )


@text_page
def download_text(request: HttpRequest, viewer: Viewer, text: RoundText) -> HttpResponse:
    if text.is_optimal:
        label = ""
    elif text.stage == Stage.PUBLISHED:
        label = " (not optimal)"
    else:
        label = " (not published)"
    name = as_file_name(f"{text.document.name} - version {text.version}{label}.txt")
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(plain_text(text), "text/plain; charset=utf-8", headers=headers)


@project_page(TRANSLATORS)
@require_POST
def digest(request: HttpRequest, access: Access) -> HttpResponse:
    digests.set_wish(access.rater, "stop" not in request.POST)
    return redirect("my-work", access.project.slug)
