"""Accounts with passwords: the owner's, and those of invited coordinators and researchers."""

from django.db import IntegrityError, transaction
from django.utils.crypto import salted_hmac

from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.common.sameness import name_key
from annotation.projects import revocations, signals
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.models import Member, Revoked, User

BACKEND = "django.contrib.auth.backends.ModelBackend"


def setup_token() -> str | None:
    """The token that creates the owner. There is none once the owner exists."""
    if User.objects.filter(is_owner=True).exists():
        return None
    return salted_hmac("ortolan.setup", "owner", algorithm="sha256").hexdigest()


@transaction.atomic
def create_account(
    *, name: str, username: str, password: str, is_owner: bool = False, member: Member | None = None
) -> User:
    user = User(name=clean_name(name), username=name_key(username), is_owner=is_owner)
    user.set_password(password)
    try:
        user.save()
    except IntegrityError:
        raise Refused("That account exists already. Sign in, or choose another user name.") from None
    if is_owner:
        log_event(None, user.name, "Created the owner's account.")
    if member:
        claim_membership(member, user)
    return user


@transaction.atomic
def claim_membership(member: Member, user: User) -> None:
    """From now on no link signs in as the member."""
    lock_project(member.project)
    try:
        claimed = Member.objects.filter(pk=member.pk, user=None).update(user=user)
    except IntegrityError:
        raise Refused("Your account is already in this project, and this link is someone else's.") from None
    if not claimed:
        raise Refused("This invitation has been used.")
    # An older backup would let these links sign in again.
    revocations.note_secrets(Revoked.LINK, member.links.filter(revoked_at=None))
    if member.needs_account:
        text = f"{member.label} accepted the invitation as {listed(member.roles)}, with a password."
    else:
        text = f"{member.label} now signs in with a password."
    log_event(member.project, member.name, text)
    signals.sign_in_changed.send(Member, member=member, change="password-set", actor="")
