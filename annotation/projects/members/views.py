"""The coordinator's pages for inviting and managing people."""

import hashlib

from django.conf import settings
from django.contrib import messages
from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.common import site_address
from annotation.common.cleaning import UNSTORABLE
from annotation.common.errors import Refused
from annotation.common.escaping import escape_formula
from annotation.common.refusals import showing_refusals, telling_refusals
from annotation.projects.access import COORDINATORS, Access, may_reset_account, project_page
from annotation.projects.members import anonymising, inviting, lock_out
from annotation.projects.members.changing import change_member
from annotation.projects.members.forms import InviteForm, MemberForm, RosterForm
from annotation.projects.members.links import has_link, issue_link, revoke_links
from annotation.projects.members.mentions import find_mentions
from annotation.projects.members.removing_accounts import is_used_elsewhere, reset_password, revoke_access
from annotation.projects.models import Link, Member

MOST_SPELLING_CHARACTERS = 500


def _people_page(
    request: HttpRequest, access: Access, form: InviteForm, links: dict[Member, str] | None = None
) -> HttpResponse:
    live_links = Link.objects.filter(member=OuterRef("pk"), revoked_at=None)
    members = access.project.members.annotate(has_link=Exists(live_links), judged=Count("judgements"))
    members = members.order_by("id").prefetch_related("authored")
    rows = [(member.name, member.email, link) for member, link in (links or {}).items()]
    all_links = "\n".join("\t".join(map(escape_formula, row)) for row in rows)
    without_role = [member for member in members if not member.roles]
    anonymised = anonymising.anonymised_among(without_role)
    context = {
        "form": form,
        "people": [member for member in members if member.roles],
        "without_role": [member for member in without_role if member not in anonymised],
        "anonymised": anonymised,
        "links": links,
        "all_links": all_links,
    }
    return TemplateResponse(request, "projects/people.html", context)


def _show_links(request: HttpRequest, access: Access, tokens: list[tuple[Member, str]]) -> HttpResponse:
    """New links are shown in the answer to the POST itself: a redirect would mean storing them."""
    site = site_address.site_address(request)
    links = {member: site_address.link_address(site, token) for member, token in tokens}
    if settings.SENDS_EMAIL and "send" in request.POST and any(member.email for member in links):
        delivery = inviting.send_links(access.project, links, access.actor)
        messages.add_message(request, delivery.level, delivery.summary)
    return _people_page(request, access, InviteForm(access.project), links)


@project_page(COORDINATORS)
def people(request: HttpRequest, access: Access) -> HttpResponse:
    form = InviteForm(access.project, request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            return _show_links(
                request, access, inviting.invite(access.project, [form.person()], access.actor)
            )
    return _people_page(request, access, form)


@project_page(COORDINATORS)
def invite_many(request: HttpRequest, access: Access) -> HttpResponse:
    form = RosterForm(access.project, request.POST or None)
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        with showing_refusals(form, "roster"):
            remarks: list[str] = []
            people = form.people(remarks)
            inviting.check_names_free(access.project, people)
            digest = hashlib.sha256(repr(people).encode()).hexdigest()
            # A list that was edited after its preview gets another.
            if "preview" not in request.POST and request.POST.get("previewed", digest) == digest:
                return _show_links(request, access, inviting.invite(access.project, people, access.actor))
            context |= {
                "people": people,
                "remarks": remarks,
                "digest": digest,
                "is_edited": "preview" not in request.POST,
            }
    return TemplateResponse(request, "projects/invite_many.html", context)


@project_page(COORDINATORS)
def person(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    form = MemberForm.showing(member, request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            lock_out.check_may_set_roles(access, member, form.cleaned_data["roles"])
            if change_member(member, form.person(), access.actor):
                messages.warning(
                    request, f"{member.name} needs a new link for the new role; the old one is revoked."
                )
            else:
                messages.success(request, f"Saved {member.name}.")
            return redirect("people", access.project.slug)
    context = {
        "form": form,
        "member": member,
        "has_link": has_link(member),
        "is_shared": member.user and is_used_elsewhere(member.user, member),
        "may_reset": member.user and may_reset_account(access.user, member.user),
        "can_email": settings.SENDS_EMAIL and member.email,
    }
    return TemplateResponse(request, "projects/person.html", context)


@project_page(COORDINATORS)
@require_POST
def new_link(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    with telling_refusals(request):
        if "reset" not in request.POST:
            return _show_links(request, access, [(member, issue_link(member, access.actor))])
        lock_out.check_may_remove_password(access, member)
        return _show_links(request, access, [(member, reset_password(member, access.actor))])
    return redirect("person", access.project.slug, member.pk)


@project_page(COORDINATORS)
@require_POST
def revoke_link(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    with telling_refusals(request):
        lock_out.check_may_revoke(access, member)
        if member.user_id and "account" in request.POST:
            revoke_access(member, access.actor)
            messages.success(request, f"{member.name} can no longer enter this project. Their work is kept.")
        else:
            revoke_links(member, access.actor)
            messages.success(request, f"The link of {member.name} no longer works. Their work is kept.")
    return redirect("people", access.project.slug)


@project_page(COORDINATORS)
def anonymise(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    try:
        lock_out.check_may_anonymise(access, member)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("people", access.project.slug)
    typed = UNSTORABLE.sub("", request.POST.get("spellings", ""))[:MOST_SPELLING_CHARACTERS]
    spellings = [spelling.strip() for spelling in typed.split(",") if spelling.strip()]
    ticked = set(request.POST.getlist("erase"))
    choices = {key: key in ticked for key in request.POST.get("shown", "").split()}
    # What a new spelling finds is shown before it is erased.
    is_previewed = typed == request.POST.get("searched", "")
    if request.method == "POST" and "search" not in request.POST and is_previewed:
        with telling_refusals(request):
            anonymising.anonymise(member, access.actor, choices, spellings)
            messages.success(request, f"They are now only {member.pseudonym}. Their work is kept.")
            return redirect("people", access.project.slug)
    mentions = find_mentions(member, spellings)
    context = {
        "member": member,
        "spellings": typed,
        "mentions": mentions,
        "clear": [mention for mention in mentions if mention.is_clear],
        "doubtful": [mention for mention in mentions if not mention.is_clear],
        "ticked": {mention.key for mention in mentions if choices.get(mention.key, mention.is_clear)},
    }
    return TemplateResponse(request, "projects/anonymise.html", context)
