"""Getting in: the owner's setup link, passwords and personal links."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.common.errors import Refused
from annotation.common.refusals import showing_refusals, telling_refusals
from annotation.common.site_address import site_address
from annotation.projects.access import (
    COORDINATORS,
    TRANSLATORS,
    Access,
    account,
    project_page,
    sign_in_by_link,
)
from annotation.projects.accounts import password_reset, sign_in_limits, sign_up
from annotation.projects.accounts.api_tokens import issue_token, revoke_tokens
from annotation.projects.accounts.forms import AccountForm
from annotation.projects.accounts.sign_up import BACKEND
from annotation.projects.members.links import accept_link, find_link
from annotation.projects.models import Member, Role
from annotation.projects.throttles import is_over, network_of


def _locked(request: HttpRequest) -> HttpResponse:
    return render(request, "errors/locked.html", status=429)


def wrong_link(request: HttpRequest, template: str) -> HttpResponse:
    """Right links are never counted with these, so no one's guesses keep others out."""
    if is_over(sign_in_limits.WRONG_LINKS, "wrong link", network_of(request.META.get("REMOTE_ADDR", ""))):
        return _locked(request)
    return render(request, template, status=404)


def _sign_up(request: HttpRequest, member: Member | None) -> HttpResponse:
    """Creates the member's account or, with no member, the owner's."""
    form = AccountForm(request.POST or None, initial={"name": member.name if member else ""})
    if form.is_valid():
        with showing_refusals(form):
            user = sign_up.create_account(**form.cleaned_data, is_owner=member is None, member=member)
            login(request, user, backend=BACKEND)
            response = redirect("overview", member.project.slug) if member else redirect("home")
            sign_in_limits.remember_device(request, response)
            return response
    return render(request, "accounts/sign_up.html", {"form": form, "member": member})


@never_cache
def setup(request: HttpRequest, token: str) -> HttpResponse:
    expected = sign_up.setup_token()
    if expected is None or not constant_time_compare(token, expected):
        return wrong_link(request, "errors/setup_link.html")
    return _sign_up(request, None)


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """A personal link. Fetching it changes nothing, since mail scanners do that."""
    link = find_link(token)
    if link is None or not link.member.roles:
        return wrong_link(request, "errors/personal_link.html")
    if request.method == "POST" and is_over(sign_in_limits.STARTS_OF_A_LINK, link.token_hash):
        return _locked(request)
    member = link.member
    user = account(request)
    slug = member.project.slug
    if member.needs_account and user is None:
        return _sign_up(request, member)
    if member.user_id:
        page = "next-work" if member.roles == [Role.TRANSLATOR] else "overview"
        if user == member.user:
            return redirect(page, slug)
        messages.info(request, "This link’s owner has a password, so the link does not sign in.")
        return redirect_to_login(reverse(page, args=[slug]))
    if request.method != "POST":
        return render(request, "accounts/join.html", {"member": member})
    if member.needs_account and user:
        try:
            sign_up.claim_membership(member, user)
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect("home")
        return redirect("overview", slug)
    accept_link(link)
    sign_in_by_link(request, link)
    return redirect("next-work", slug)


@project_page(TRANSLATORS)
def protect(request: HttpRequest, access: Access) -> HttpResponse:
    """A translator's choice of a password over their link."""
    member = access.rater
    if member.is_participant:
        # Or anyone who came across an open link could make an account on this server.
        raise PermissionDenied
    user = account(request)
    form = AccountForm(request.POST or None, initial={"name": member.name, "username": member.email})
    if request.method == "POST" and not member.user_id:
        if user:
            with telling_refusals(request):
                if access.coordinates:
                    raise Refused("You are signed in as a coordinator, and cannot take over someone’s link.")
                sign_up.claim_membership(member, user)
        elif form.is_valid():
            with showing_refusals(form):
                new_user = sign_up.create_account(**form.cleaned_data, member=member)
                login(request, new_user, backend=BACKEND)
        member.refresh_from_db()
    if member.user_id:
        messages.success(request, "You have a password. No link signs in as you.")
        return redirect("my-work", access.project.slug)
    return TemplateResponse(request, "accounts/protect.html", {"form": form})


@project_page(COORDINATORS)
@require_POST
def reset_account(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    with telling_refusals(request):
        link = password_reset.reset_account(member, access.user, site_address(request))
        return TemplateResponse(request, "accounts/reset_link.html", {"member": member, "link": link})
    return redirect("person", access.project.slug, member.pk)


@never_cache
@login_required
def api_tokens(request: HttpRequest) -> HttpResponse:
    user = account(request)
    assert user is not None
    tokens = {str(token.pk): token for token in user.tokens.all()}
    new_token = ""
    if revoked := tokens.get(request.POST.get("revoke", "")):
        revoke_tokens(user, user.tokens.filter(pk=revoked.pk))
    elif "name" in request.POST:
        with telling_refusals(request):
            new_token = issue_token(user, request.POST["name"])
    return render(request, "accounts/tokens.html", {"tokens": user.tokens.order_by("id"), "token": new_token})
