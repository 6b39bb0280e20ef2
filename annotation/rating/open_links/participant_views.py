"""The pages of someone who comes by an open link."""

from urllib.parse import urlsplit

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotation.common.errors import Refused
from annotation.common.refusals import telling_refusals
from annotation.common.site_address import link_address, site_address
from annotation.projects.access import LINKS_IN_SESSION, TRANSLATORS, Access, project_page, sign_in_by_link
from annotation.projects.accounts.views import wrong_link
from annotation.projects.models import Link, Member
from annotation.rating.campaigns.pool import drawing
from annotation.rating.campaigns.pool.summary import seems_to_have_run_out
from annotation.rating.grid.submitting import next_assignment, retractable
from annotation.rating.models import OpenLink, Participant, Purpose
from annotation.rating.open_links import joining, participation
from annotation.rating.open_links.forms import JoiningForm
from annotation.rating.open_links.platforms import MTURK_FRAMERS, MTURK_SITES, Arrival, read_arrival

# A session is signed in by one link a project. These are all that it has joined with, to resume any.
JOINED_IN_SESSION = "joined"


def _about(link: OpenLink, arrival: Arrival) -> dict[str, object]:
    """For open_links/study.html."""
    return {"link": link, "arrival": arrival, "wanted": participation.passages_to_show(link)}


def _mturk_frame(request: HttpRequest, link: OpenLink, arrival: Arrival) -> HttpResponseBase:
    """The one page that may be framed. It can do nothing here but open the link in a tab of its own."""
    query = request.GET.copy()
    del query["turkSubmitTo"]
    context = {**_about(link, arrival), "own_tab": f"{request.path}?{query.urlencode()}"}

    @xframe_options_exempt
    @csp_replace({"frame-ancestors": MTURK_FRAMERS, "form-action": MTURK_SITES})
    def framed(request: HttpRequest) -> HttpResponse:
        return render(request, "open_links/mturk_frame.html", context)

    return framed(request)


def _held_links(request: HttpRequest) -> list[int]:
    return [*request.session.get(JOINED_IN_SESSION, []), *request.session.get(LINKS_IN_SESSION, {}).values()]


def _enter(request: HttpRequest, personal_link: Link) -> HttpResponse:
    member = personal_link.member
    sign_in_by_link(request, personal_link)
    request.session[JOINED_IN_SESSION] = sorted(
        {*request.session.get(JOINED_IN_SESSION, []), personal_link.pk}
    )
    return _next_page(request, member)


def _next_page(request: HttpRequest, member: Member) -> HttpResponse:
    with telling_refusals(request):
        if assignment := participation.go_on(member):
            return redirect("grid", member.project.slug, assignment.key)
    return redirect("participation", member.project.slug)


@never_cache
def arrive(request: HttpRequest, token: str) -> HttpResponseBase:
    """An open link. Fetching it changes nothing, since scanners and previews do that."""
    link = joining.find_open_link(token)
    if link is None:
        return wrong_link(request, "open_links/wrong_link.html")
    arrival = read_arrival(request.GET.dict())
    if arrival.mturk_form_address:
        return _mturk_frame(request, link, arrival)
    is_sent = request.method == "POST" and not arrival.is_preview
    if personal_link := joining.returning_link(link, _held_links(request), arrival.participant_id):
        if is_sent:
            return _enter(request, personal_link)
        return render(request, "open_links/welcome_back.html", {"link": link, "member": personal_link.member})
    form = JoiningForm(link, arrival, request.POST if is_sent else None)
    status = 200
    if form.is_valid():
        try:
            address = request.META.get("REMOTE_ADDR", "")
            return _enter(request, joining.join(link, form.application(), address))
        except Refused as refusal:
            form.add_error(None, str(refusal))
            status = refusal.status
    why_closed = joining.why_closed(link)
    context = {
        **_about(link, arrival),
        "form": form,
        "why_closed": why_closed,
        "lacks_work": not (why_closed or is_sent) and seems_to_have_run_out(link.campaign),
    }
    return render(request, "open_links/welcome.html", context, status=status)


def _own_page(request: HttpRequest, participant: Participant, personal_link: str = "") -> HttpResponse:
    member = participant.member
    submitted = member.assignments.exclude(submitted_at=None).exclude(exercise__purpose=Purpose.PRACTICE)
    return_address = participation.return_address(participant)
    context = {
        "participant": participant,
        "passages": submitted.count(),
        "wanted": participation.passages_to_show(participant.link),
        # First, since it lets idle claims lapse.
        "can_finish": not participant.ending
        and drawing.pool_standing(member, participant.link.campaign).has_run_out,
        "open_work": next_assignment(member),
        "retractable": list(retractable(member).select_related("document")),
        "return_address": return_address,
        "return_site": urlsplit(return_address).hostname,
        "personal_link": personal_link,
    }
    return TemplateResponse(request, "open_links/participation.html", context)


@project_page(TRANSLATORS)
@ensure_csrf_cookie
def own_page(request: HttpRequest, access: Access) -> HttpResponse:
    """What My work is to others. Sending its form makes a personal link, for another browser."""
    participant = participation.with_details(Participant.objects.filter(member=access.rater)).first()
    if participant is None:
        return redirect("my-work", access.project.slug)
    if request.method == "POST":
        with telling_refusals(request):
            token = participation.add_personal_link(participant.member)
            return _own_page(request, participant, link_address(site_address(request), token))
    return _own_page(request, participant)


@project_page(TRANSLATORS)
@require_POST
def go_on(request: HttpRequest, access: Access) -> HttpResponse:
    if not access.rater.is_participant:
        return redirect("my-work", access.project.slug)
    return _next_page(request, access.rater)
