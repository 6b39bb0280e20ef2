from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.projects import addresses, members
from annotation.projects.access import COORDINATORS, Access, account, project_page
from annotation.projects.errors import Refused
from annotation.projects.forms import InviteForm, MemberForm, showing_refusals
from annotation.projects.models import Link, Member, Role


def _people_page(
    request: HttpRequest, access: Access, form: InviteForm, linked: Member | None = None, token: str = ""
) -> HttpResponse:
    """A new link is shown in the answer to the POST itself: a redirect would mean storing it."""
    live_links = Link.objects.filter(member=OuterRef("pk"), revoked_at=None)
    context = {
        "form": form,
        "people": access.project.members.annotate(has_link=Exists(live_links)).prefetch_related("authored"),
        "linked": linked,
        "link": token and addresses.link_address(addresses.site_address(request), token),
    }
    return TemplateResponse(request, "projects/people.html", context)


@project_page(COORDINATORS)
def people(request: HttpRequest, access: Access) -> HttpResponse:
    form = InviteForm(request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            member, token = members.invite(access.project, **form.cleaned_data)
            return _people_page(request, access, InviteForm(), member, token)
    return _people_page(request, access, form)


@project_page(COORDINATORS)
def person(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    initial = {"name": member.name, "expertise": member.expertise, "roles": member.roles}
    form = MemberForm(request.POST or None, initial=initial)
    if form.is_valid():
        with showing_refusals(form):
            user = account(request)
            is_self = user is not None and not user.is_owner and member.user_id == user.pk
            if is_self and Role.COORDINATOR not in form.cleaned_data["roles"]:
                raise Refused("You would lock yourself out. Ask another coordinator to take your role away.")
            if members.change_member(member, **form.cleaned_data):
                messages.warning(
                    request, f"{member.name} needs a new link for the new role; the old one is revoked."
                )
            else:
                messages.success(request, f"Saved {member.name}.")
            return redirect("people", access.project.slug)
    has_link = member.links.filter(revoked_at=None).exists()
    return TemplateResponse(
        request, "projects/person.html", {"form": form, "member": member, "has_link": has_link}
    )


@project_page(COORDINATORS)
@require_POST
def new_link(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    return _people_page(request, access, InviteForm(), member, members.issue_link(member))


@project_page(COORDINATORS)
@require_POST
def revoke_link(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    members.revoke_links(member)
    messages.success(request, f"The link of {member.name} no longer works. Their work is kept.")
    return redirect("people", access.project.slug)
