"""Signing in with a password, changing it and resetting it."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import LoginView, PasswordChangeView, PasswordResetConfirmView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy

from annotation.common.phrasing import counted
from annotation.projects.accounts import password_reset, sign_in_limits
from annotation.projects.accounts.forms import AccountForm
from annotation.projects.accounts.sign_up import BACKEND
from annotation.projects.audit_log import log_event


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        sign_in_limits.remember_device(self.request, response)
        return response


class _NewPassword:
    template_name: str | None = "accounts/password.html"
    success_url: Any = reverse_lazy("home")
    request: HttpRequest

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)  # type: ignore[misc]
        # The stock help is a list in HTML.
        form.fields["new_password1"].help_text = AccountForm.base_fields["password"].help_text
        return form

    def form_valid(self, form: Any) -> Any:
        user = form.user
        with transaction.atomic():
            response = super().form_valid(form)  # type: ignore[misc]
            log_event(None, user.name, f"Changed the password of account {user.pk}.")
            revoked = password_reset.end_old_password(user, user.name)
        messages.success(self.request, "Your password has been changed.")
        if revoked:
            tokens_were = counted(revoked, "API token was", "API tokens were")
            messages.warning(
                self.request, f"{tokens_were} revoked with the old password. Make new ones under API."
            )
        sign_in_limits.remember_device(self.request, response)
        return response


class ChangePassword(_NewPassword, PasswordChangeView):
    pass


class ResetPassword(_NewPassword, PasswordResetConfirmView):
    post_reset_login = True
    post_reset_login_backend = BACKEND


def forgotten(request: HttpRequest) -> HttpResponse:
    is_asked = settings.SENDS_EMAIL and request.method == "POST"
    if is_asked:
        password_reset.mail_reset_link(request.POST.get("username", "").strip())
    return render(
        request, "accounts/forgotten.html", {"can_email": settings.SENDS_EMAIL, "is_asked": is_asked}
    )
