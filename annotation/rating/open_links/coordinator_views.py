"""Making open links, and watching who comes by them."""

from copy import copy

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.common.refusals import showing_refusals, telling_refusals
from annotation.common.site_address import open_link_address, site_address
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.rating.models import OpenLink, Participant
from annotation.rating.open_links import participation, saved_links
from annotation.rating.open_links.forms import OpenLinkForm
from annotation.rating.open_links.joining import why_closed
from annotation.rating.open_links.platforms import PROLIFIC_QUERY

PARTICIPANTS_PER_PAGE = 100


def _link(access: Access, link_id: int) -> OpenLink:
    return get_object_or_404(saved_links.counted_links(access.project), pk=link_id)


def _new_address(request: HttpRequest, link: OpenLink, token: str) -> HttpResponse:
    address = open_link_address(site_address(request), token)
    context = {"link": link, "address": address, "prolific_address": address + PROLIFIC_QUERY}
    return TemplateResponse(request, "open_links/new_address.html", context)


@project_page(COORDINATORS)
def all_links(request: HttpRequest, access: Access) -> HttpResponse:
    context = {
        "links": [(link, why_closed(link)) for link in saved_links.counted_links(access.project)],
        "has_pool": access.project.campaigns.filter(is_pool=True).exists(),
    }
    return TemplateResponse(request, "open_links/all_links.html", context)


@project_page(COORDINATORS)
def create(request: HttpRequest, access: Access) -> HttpResponse:
    form = OpenLinkForm(access.project, request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            token = saved_links.create_link(form.instance, access.actor)
            return _new_address(request, form.instance, token)
    return TemplateResponse(request, "open_links/terms.html", {"form": form})


@project_page(COORDINATORS)
def change(request: HttpRequest, access: Access, link_id: int) -> HttpResponse:
    # The form changes its own copy, also when it is refused.
    link = _link(access, link_id)
    form = OpenLinkForm(access.project, request.POST or None, copy(link))
    if form.is_valid():
        with showing_refusals(form):
            saved_links.change_link(form.instance, access.actor)
            messages.success(request, "Saved. The address is the same.")
            return redirect("open-link", access.project.slug, link_id)
    return TemplateResponse(request, "open_links/terms.html", {"form": form, "link": link})


@project_page(COORDINATORS)
def watch(request: HttpRequest, access: Access, link_id: int) -> HttpResponse:
    link = _link(access, link_id)
    participants = participation.with_details(link.participants.all())
    page = Paginator(participants, PARTICIPANTS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "link": link,
        "why_closed": why_closed(link),
        "page": page,
        "performances": participation.performances(list(page)),
    }
    return TemplateResponse(request, "open_links/link.html", context)


@project_page(COORDINATORS)
@require_POST
def renew(request: HttpRequest, access: Access, link_id: int) -> HttpResponse:
    link = _link(access, link_id)
    with telling_refusals(request):
        return _new_address(request, link, saved_links.renew_address(link, access.actor))
    return redirect("open-link", access.project.slug, link_id)


@project_page(COORDINATORS)
@require_POST
def revoke(request: HttpRequest, access: Access, link_id: int) -> HttpResponse:
    saved_links.revoke_link(_link(access, link_id), access.actor)
    messages.success(request, "The address no longer works. Those who have joined can go on.")
    return redirect("open-link", access.project.slug, link_id)


@project_page(COORDINATORS)
@require_POST
def delete(request: HttpRequest, access: Access, link_id: int) -> HttpResponse:
    with telling_refusals(request):
        saved_links.delete_link(_link(access, link_id), access.actor)
    return redirect("open-links", access.project.slug)


@project_page(COORDINATORS)
@require_POST
def excuse(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    participant = get_object_or_404(Participant, member__project=access.project, member=member_id)
    with telling_refusals(request):
        participation.excuse(participant, access.actor)
        messages.success(request, f"{participant.member.name} can go on.")
    return redirect("open-link", access.project.slug, participant.link_id)
