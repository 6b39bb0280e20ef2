"""After a restore, revoking and erasing once more what had been since the backup was taken."""

from collections import defaultdict
from dataclasses import dataclass

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from annotation.common.phrasing import counted, listed
from annotation.projects.audit_log import COMMAND
from annotation.projects.members.anonymising import anonymise
from annotation.projects.members.links import has_link, revoke_links
from annotation.projects.members.mentions import find_mentions
from annotation.projects.members.removing_accounts import part_from_account
from annotation.projects.models import Link, Member, Revocation, Revoked, Token, User
from annotation.projects.revocations import account_subject, member_subject


@dataclass(frozen=True)
class BeforeRestore:
    revocations: list[Revocation]
    # Links also say so themselves, from before revocations were noted.
    revoked_links: set[str]
    # Hashed, by the account's subject.
    passwords: dict[str, str]


def before_restore() -> BeforeRestore:
    return BeforeRestore(
        list(Revocation.objects.order_by("pk")),
        set(Link.objects.exclude(revoked_at=None).values_list("token_hash", flat=True)),
        {account_subject(user): user.password for user in User.objects.all()},
    )


def _revoke_links(hashes: set[str]) -> list[str]:
    live_links = Link.objects.filter(revoked_at=None).select_related("member__project")
    links = [link for link in live_links if link.token_hash in hashes]
    for link in links:
        link.revoked_at = timezone.now()
        link.save(update_fields=["revoked_at"])
    for member in {link.member for link in links}:
        if not has_link(member):
            revoke_links(member)
    return [f"Revoked again: {counted(len(links), 'link')}."] if links else []


def _revoke_tokens(hashes: set[str]) -> list[str]:
    tokens = [token for token in Token.objects.all() if token.token_hash in hashes]
    for token in tokens:
        token.delete()
    return [f"Revoked again: {counted(len(tokens), 'API token')}."] if tokens else []


def _replace_passwords(subjects: set[str], passwords: dict[str, str]) -> list[str]:
    users = [user for user in User.objects.all() if account_subject(user) in subjects]
    for user in users:
        user.password = passwords.get(account_subject(user)) or make_password(None)
        user.save(update_fields=["password"])
    return [f"Not set back to an older password: {listed(users)}."] if users else []


def _part_from_accounts(subjects: set[str]) -> list[str]:
    members = [member for member in Member.objects.exclude(user=None) if member_subject(member) in subjects]
    for member in members:
        part_from_account(member)
    return [f"Without a password again, and in need of a new link: {listed(members)}."] if members else []


def _erase_names(revocations: list[Revocation]) -> list[str]:
    members = {member_subject(member): member for member in Member.objects.select_related("project")}
    kept: dict[Member, set[str]] = defaultdict(set)
    for revocation in revocations:
        if revocation.what == Revoked.NAME and revocation.subject in members:
            kept[members[revocation.subject]].update(revocation.kept)
    for member, kept_keys in kept.items():
        choices = {mention.key: mention.key not in kept_keys for mention in find_mentions(member)}
        anonymise(member, COMMAND, choices)
    if not kept:
        return []
    people = listed((f"{member.pseudonym} in {member.project.name}" for member in kept), most=100)
    return [f"Anonymised again: {people}. If a nickname was erased too, search for it again on their page."]


def revoke_again(before: BeforeRestore) -> list[str]:
    """Returns sentences that say what was done."""
    known_to_backup = set(Revocation.objects.values_list("key", flat=True))
    since = [revocation for revocation in before.revocations if revocation.key not in known_to_backup]
    subjects: dict[str, set[str]] = defaultdict(set)
    for revocation in since:
        subjects[revocation.what].add(revocation.subject)
        revocation.pk = None
    Revocation.objects.bulk_create(since)
    return [
        *_erase_names(since),
        *_part_from_accounts(subjects[Revoked.ACCOUNT]),
        *_revoke_links(subjects[Revoked.LINK] | before.revoked_links),
        *_revoke_tokens(subjects[Revoked.TOKEN]),
        *_replace_passwords(subjects[Revoked.PASSWORD], before.passwords),
    ]
