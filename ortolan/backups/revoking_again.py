"""After a restore, revoking and erasing once more what had been since the backup was taken."""

from collections import defaultdict
from dataclasses import dataclass

from django.contrib.auth.hashers import make_password
from django.db.models import QuerySet
from django.utils import timezone

from annotation.common.phrasing import counted, listed
from annotation.projects.audit_log import COMMAND
from annotation.projects.members.anonymising import anonymise
from annotation.projects.members.links import has_link, revoke_links
from annotation.projects.members.mentions import find_mentions
from annotation.projects.members.removing_accounts import part_from_account
from annotation.projects.models import Link, Member, Revocation, Revoked, Token, User
from annotation.projects.revocations import account_subject, member_subject
from annotation.rating.models import OpenLink
from annotation.rating.open_links import saved_links


@dataclass(frozen=True)
class BeforeRestore:
    revocations: list[Revocation]
    # Links also say so themselves, from before revocations were noted.
    revoked_links: list[Revocation]
    # Hashed, by the account's subject.
    passwords: dict[str, str]


def before_restore() -> BeforeRestore:
    revoked_hashes = Link.objects.exclude(revoked_at=None).values_list("token_hash", flat=True)
    return BeforeRestore(
        list(Revocation.objects.order_by("pk")),
        [Revocation(what=Revoked.LINK, subject=token_hash) for token_hash in revoked_hashes],
        {account_subject(user): user.password for user in User.objects.all()},
    )


def _revoke_links(members: QuerySet[Member], hashes: set[str]) -> list[str]:
    live_links = Link.objects.filter(member__in=members, revoked_at=None).select_related("member__project")
    links = [link for link in live_links if link.token_hash in hashes]
    for link in links:
        link.revoked_at = timezone.now()
        link.save(update_fields=["revoked_at"])
    for member in {link.member for link in links}:
        if not has_link(member):
            revoke_links(member)
    return [f"Revoked again: {counted(len(links), 'link')}."] if links else []


def revoke_open_links(links: QuerySet[OpenLink], since: list[Revocation]) -> list[str]:
    hashes = _subjects(since, Revoked.LINK)
    revoked = [link for link in links if link.token_hash in hashes]
    for link in revoked:
        saved_links.revoke_link(link)
    return [f"Revoked again: {counted(len(revoked), 'open link')}."] if revoked else []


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


def _part_from_accounts(members: QuerySet[Member], subjects: set[str]) -> list[str]:
    parted = [member for member in members.exclude(user=None) if member_subject(member) in subjects]
    for member in parted:
        part_from_account(member)
    return [f"Without a password again, and in need of a new link: {listed(parted)}."] if parted else []


def _erase_names(members: QuerySet[Member], revocations: list[Revocation]) -> list[str]:
    by_subject = {member_subject(member): member for member in members.select_related("project")}
    kept: dict[Member, set[str]] = defaultdict(set)
    for revocation in revocations:
        if revocation.what == Revoked.NAME and revocation.subject in by_subject:
            kept[by_subject[revocation.subject]].update(revocation.kept)
    for member, kept_keys in kept.items():
        choices = {mention.key: mention.key not in kept_keys for mention in find_mentions(member)}
        anonymise(member, COMMAND, choices)
    if not kept:
        return []
    people = listed((f"{member.pseudonym} in {member.project.name}" for member in kept), most=100)
    return [f"Anonymised again: {people}. If a nickname was erased too, search for it again on their page."]


def _subjects(revocations: list[Revocation], what: Revoked) -> set[str]:
    return {revocation.subject for revocation in revocations if revocation.what == what}


def revoke_for_members(members: QuerySet[Member], since: list[Revocation]) -> list[str]:
    """Their names, accounts and links. Returns sentences that say what was done."""
    return [
        *_erase_names(members, since),
        *_part_from_accounts(members, _subjects(since, Revoked.ACCOUNT)),
        *_revoke_links(members, _subjects(since, Revoked.LINK)),
    ]


def revoke_again(before: BeforeRestore) -> list[str]:
    """For the whole installation. Returns sentences that say what was done."""
    known_to_backup = set(Revocation.objects.values_list("key", flat=True))
    since = [revocation for revocation in before.revocations if revocation.key not in known_to_backup]
    for revocation in since:
        revocation.pk = None
    Revocation.objects.bulk_create(since)
    return [
        *revoke_for_members(Member.objects.all(), since + before.revoked_links),
        *revoke_open_links(OpenLink.objects.all(), since),
        *_revoke_tokens(_subjects(since, Revoked.TOKEN)),
        *_replace_passwords(_subjects(since, Revoked.PASSWORD), before.passwords),
    ]
