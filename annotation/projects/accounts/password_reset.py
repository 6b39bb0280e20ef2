"""Resetting a forgotten password, and what follows any change of one."""

import logging
import threading

from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.core.validators import validate_email
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotation.common import site_address
from annotation.common.errors import Forbidden, Refused
from annotation.common.sameness import name_key
from annotation.projects import revocations, signals
from annotation.projects.access import may_reset_account
from annotation.projects.accounts import sign_in_limits
from annotation.projects.accounts.api_tokens import revoke_tokens
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.models import Member, User
from annotation.projects.throttles import is_over

logger = logging.getLogger(__name__)


def reset_link(user: User, site: str = "") -> str:
    """It works once, for a day. For a letter, `site` must not come from a request, which anyone can word."""
    encoded_id = urlsafe_base64_encode(str(user.pk).encode())
    token = default_token_generator.make_token(user)
    return (site or site_address.site_address()) + reverse("reset", args=[encoded_id, token])


def end_old_password(user: User, actor: str) -> int:
    """Call it in the transaction that changes the password. Returns how many API tokens it has revoked.

    Whoever knew the old password may have made them.
    """
    revocations.note_password(user)
    return revoke_tokens(user, user.tokens.all(), actor)


@transaction.atomic
def reset_account(member: Member, coordinator: User | None, site: str) -> str:
    """Ends the password in all the account's projects, and returns a link that sets a new one."""
    user = member.user
    if user is None:
        raise Refused(f"{member.name} has no password.")
    if user == coordinator:
        raise Refused("To change your own password, click your name.")
    if coordinator is None or not may_reset_account(coordinator, user):
        raise Forbidden("Their account is also used in a project that you do not coordinate.")
    for membership in user.memberships.order_by("project"):
        lock_project(membership.project)
        signals.sign_in_changed.send(
            Member, member=membership, change="account-reset", actor=coordinator.name
        )
        text = f"Removed the password of {membership.label}, and made a link that sets a new one."
        log_event(membership.project, coordinator.name, text)
    user.set_unusable_password()
    user.save(update_fields=["password"])
    end_old_password(user, coordinator.name)
    return reset_link(user, site)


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
