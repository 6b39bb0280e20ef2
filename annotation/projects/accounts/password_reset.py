"""Resetting a forgotten password."""

import logging
import threading

from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.core.validators import validate_email
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotation.common import site_address
from annotation.common.sameness import name_key
from annotation.common.throttles import is_over
from annotation.projects.accounts import sign_in_limits
from annotation.projects.models import User

logger = logging.getLogger(__name__)


def reset_link(user: User) -> str:
    """It works once, for a day. Its host never comes from a request, which anyone can word."""
    encoded_id = urlsafe_base64_encode(str(user.pk).encode())
    token = default_token_generator.make_token(user)
    return site_address.site_address() + reverse("reset", args=[encoded_id, token])


def _send(address: str, letter: str) -> None:
    try:
        send_mail("Your password for Ortolan", letter, None, [address])
    except OSError as error:
        logger.warning("The e-mail for a new password was not sent: %s", type(error).__name__)


def mail_reset_link(username: str) -> None:
    """Only to a user name that is an address. A member's address will not do: coordinators can change it."""
    try:
        validate_email(username)
    except ValidationError:
        return
    user = User.objects.filter(username=name_key(username)).first()
    if user and not is_over(sign_in_limits.RESET_LETTERS, "reset", user.pk):
        letter = (
            f"Hello {user.name},\n\nThis link lets you choose a new password. It works once, for a day:\n\n"
            f"{reset_link(user)}\n\nIf you did not ask for it, you need do nothing.\n"
        )
        # Apart from the request, whose time would otherwise tell who has an account.
        threading.Thread(target=_send, args=[user.username, letter]).start()
