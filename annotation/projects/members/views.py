"""The coordinator's pages for inviting and managing people."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.common import mail, site_address
from annotation.common.errors import Refused
from annotation.common.escaping import escape_formula
from annotation.common.refusals import showing_refusals, telling_refusals
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.members import anonymising, inviting
from annotation.projects.members.changing import change_member
from annotation.projects.members.forms import InviteForm, MemberForm, RosterForm
from annotation.projects.members.inviting import invitation
from annotation.projects.members.links import issue_link, revoke_links
from annotation.projects.members.removing_accounts import reset_password
from annotation.projects.models import Link, Member, Role


def _people_page(
    request: HttpRequest, access: Access, form: InviteForm, links: dict[Member, str] | None = None
) -> HttpResponse:
    live_links = Link.objects.filter(member=OuterRef("pk"), revoked_at=None)
    members = access.project.members.annotate(has_link=Exists(live_links), judged=Count("judgements"))
    members = members.order_by("id").prefetch_related("authored")
    rows = [(member.name, member.email, link) for member, link in (links or {}).items()]
    all_links = "\n".join("\t".join(map(escape_formula, row)) for row in rows)
    context = {
        "form": form,
        "people": [member for member in members if member.roles],
        "without_role": [member for member in members if not member.roles],
        "links": links,
        "all_links": all_links,
    }
    return TemplateResponse(request, "projects/people.html", context)


def _show_links(request: HttpRequest, access: Access, tokens: list[tuple[Member, str]]) -> HttpResponse:
    """New links are shown in the answer to the POST itself: a redirect would mean storing them."""
    site = site_address.site_address(request)
    links = {member: site_address.link_address(site, token) for member, token in tokens}
    if settings.SENDS_EMAIL and "send" in request.POST and any(member.email for member in links):
        letters = {member: invitation(member, access.actor, link) for member, link in links.items()}
        delivery = mail.send_letters(f"Your link for {access.project.name}", letters)
        messages.add_message(request, delivery.level, delivery.summary)
    return _people_page(request, access, InviteForm(), links)


@project_page(COORDINATORS)
def people(request: HttpRequest, access: Access) -> HttpResponse:
    form = InviteForm(request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            return _show_links(
                request, access, inviting.invite(access.project, [form.person()], access.actor)
            )
    return _people_page(request, access, form)


@project_page(COORDINATORS)
def invite_many(request: HttpRequest, access: Access) -> HttpResponse:
    form = RosterForm(request.POST or None)
    if form.is_valid():
        with showing_refusals(form, "roster"):
            return _show_links(request, access, inviting.invite(access.project, form.people(), access.actor))
    return TemplateResponse(request, "projects/invite_many.html", {"form": form})


@project_page(COORDINATORS)
def person(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    form = MemberForm.showing(member, request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            if access.would_lock_out(member) and Role.COORDINATOR not in form.cleaned_data["roles"]:
                raise Refused("You would lock yourself out. Ask another coordinator to take your role away.")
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
        "has_link": member.links.filter(revoked_at=None).exists(),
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
        if access.would_lock_out(member):
            raise Refused("You would lock yourself out. To change your password, click your name.")
        return _show_links(request, access, [(member, reset_password(member, access.actor))])
    return redirect("person", access.project.slug, member.pk)


@project_page(COORDINATORS)
@require_POST
def revoke_link(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    revoke_links(member, access.actor)
    messages.success(request, f"The link of {member.name} no longer works. Their work is kept.")
    return redirect("people", access.project.slug)


@project_page(COORDINATORS)
@require_POST
def anonymise(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    with telling_refusals(request):
        if member.user_id and member.user == access.user:
            raise Refused("Ask another coordinator to anonymise you.")
        anonymising.anonymise(member, access.actor)
        messages.success(request, f"They are now only {member.pseudonym}. Their work is kept.")
    return redirect("people", access.project.slug)
