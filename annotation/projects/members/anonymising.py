"""Erasing who a member is, while their work stays."""

import hashlib
import re
from collections.abc import Callable, Collection

from django.db import transaction

from annotation.common.sameness import name_key
from annotation.projects import signals
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.members import inviting
from annotation.projects.members.removing_accounts import part_from_account
from annotation.projects.models import Event, Member, OutsidePostEdit, Project


def import_digest(name: str) -> str:
    return hashlib.sha256(name_key(name).encode()).hexdigest()


def _replacer(member: Member, names: Collection[str], old_pseudonym: str) -> Callable[[str], str]:
    """The audit log writes a person as “name (pseudonym)”. A typed reason may hold the bare name."""
    own = {f"{name} ({old_pseudonym})" for name in names}
    # A name like “A” or “12” could be anything else.
    own |= {name for name in names if len(name) > 3 and not name.isdecimal()}
    # Other people's names are matched too, so that one which contains this one stays whole.
    others = member.project.members.exclude(pk=member.pk).values_list("name", flat=True)
    longest_first = sorted({*own, *others}, key=len, reverse=True)
    pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])")

    def replacement(match: re.Match[str]) -> str:
        return member.pseudonym if match[0] in own else match[0]

    return lambda text: pattern.sub(replacement, text)


def _erase_from_audit_log(member: Member, names: Collection[str], old_pseudonym: str) -> None:
    replace_names = _replacer(member, names, old_pseudonym)
    events = list(member.project.events.all())
    for event in events:
        if event.actor in names:
            event.actor = member.pseudonym
        event.text = replace_names(event.text)
    Event.objects.bulk_update(events, ["actor", "text"], 200)


def _erase_from_post_edits(member: Member, names: Collection[str]) -> None:
    edits = OutsidePostEdit.objects.filter(translation__project=member.project)
    for editor in list(edits.values_list("editor", flat=True).distinct()):
        if name_key(editor) in map(name_key, names):
            edits.filter(editor=editor).update(editor=member.pseudonym)


@transaction.atomic
def anonymise(member: Member, actor: str) -> None:
    project = member.project
    lock_project(project)
    member.refresh_from_db()
    user = member.user
    old_pseudonym = member.pseudonym
    names = {member.name, *member.former_names}
    if user:
        names.add(user.name)
    # A rater who came with an imported file is known by what the file called them, which may be a name.
    if not re.fullmatch(r"rater-\d+", old_pseudonym):
        names.add(old_pseudonym)
        member.pseudonym = inviting.next_pseudonym(project)
        member.imported_as = import_digest(old_pseudonym)
    log_event(project, actor, f"Anonymised {member.pseudonym}.")
    _erase_from_audit_log(member, names, old_pseudonym)
    _erase_from_post_edits(member, names)
    part_from_account(member)
    # An account that has just been deleted has no id.
    if user and user.pk is None:
        Event.objects.filter(project=None, actor=user.name).update(actor="An erased account")
    member.links.all().delete()
    member.name = member.pseudonym
    member.former_names = []
    member.email = ""
    member.rate = None
    member.roles = []
    member.save()
    signals.member_anonymised.send(Member, member=member, names=names)
    signals.data_changed.send(Project, project=project, only_ratings=True)


def known_as(project: Project, names: Collection[str]) -> dict[str, Member]:
    """The anonymised members whom a file calls by these names, so that importing it again adds nothing."""
    by_digest = {member.imported_as: member for member in project.members.exclude(imported_as="")}
    return {name: by_digest[digest] for name in names if (digest := import_digest(name)) in by_digest}
