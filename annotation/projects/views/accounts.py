"""Getting in: the owner's setup link, passwords and personal links."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import PasswordChangeView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from annotation.projects import access, accounts, members
from annotation.projects.errors import Refused
from annotation.projects.forms import AccountForm, showing_refusals
from annotation.projects.models import Member, Role


def _sign_up(request: HttpRequest, member: Member | None) -> HttpResponse:
    """Creates the member's account or, with no member, the owner's."""
    form = AccountForm(request.POST or None, initial={"name": member.name if member else ""})
    if form.is_valid():
        with showing_refusals(form):
            user = accounts.create_account(**form.cleaned_data, is_owner=member is None, member=member)
            login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("overview", member.project.slug) if member else redirect("home")
    return render(request, "accounts/sign_up.html", {"form": form, "member": member})


@never_cache
def setup(request: HttpRequest, token: str) -> HttpResponse:
    expected = accounts.setup_token()
    if expected is None or not constant_time_compare(token, expected):
        return render(request, "errors/setup_link.html", status=404)
    return _sign_up(request, None)


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """A personal link. Fetching it changes nothing, since mail scanners do that."""
    link = members.find_link(token)
    if link is None or not link.member.roles:
        return render(request, "errors/personal_link.html", status=404)
    member, user = link.member, access.account(request)
    slug = member.project.slug
    if member.needs_account and user is None:
        return _sign_up(request, member)
    if not member.needs_account and Role.TRANSLATOR not in member.roles:
        return redirect("home")
    if request.method != "POST":
        return render(request, "accounts/join.html", {"member": member})
    if member.needs_account and user:
        try:
            accounts.claim_membership(member, user)
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect("home")
        return redirect("overview", slug)
    access.sign_in_by_link(request, link)
    return redirect("next-work", slug)


class ChangePassword(PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        # The stock help is a list in HTML.
        form.fields["new_password1"].help_text = AccountForm.base_fields["password"].help_text
        return form

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password has been changed.")
        return super().form_valid(form)
