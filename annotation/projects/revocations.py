"""Noting what has been revoked or erased, so that it can be again after a backup is restored."""

from collections.abc import Collection

from django.db.models import QuerySet

from annotation.common.token_hashing import hash_token
from annotation.projects.models import Link, Member, Revocation, Revoked, Token, User


def account_subject(user: User) -> str:
    """The id alone could be someone else's in the backup of another installation."""
    return hash_token(f"{user.pk} {user.username}")


def member_subject(member: Member) -> str:
    return member.outbox_key.hex


def note_secrets(what: Revoked, secrets: QuerySet[Link] | QuerySet[Token]) -> None:
    hashes = secrets.values_list("token_hash", flat=True)
    Revocation.objects.bulk_create(Revocation(what=what, subject=token_hash) for token_hash in hashes)


def note_password(user: User) -> None:
    Revocation.objects.create(what=Revoked.PASSWORD, subject=account_subject(user))


def note_member(what: Revoked, member: Member, kept: Collection[str] = ()) -> None:
    Revocation.objects.create(what=what, subject=member_subject(member), kept=sorted(kept))
