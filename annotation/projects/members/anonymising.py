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
    """The log writes a person as “name (pseudonym)”. A bare name may stand in a reason that someone typed."""
    own = {f"{name} ({old_pseudonym})" for name in names}
    # A name like “A” or “12” could be anything else.
    own |= {name for name in names if len(name) > 3 and not name.isdecimal()}
    # Other people's names are matched too, so that one which contains this one stays whole.
    others = member.project.members.exclude(pk=member.pk).values_list("name", flat=True)
    longest_first = sorted({*own, *others}, key=len, reverse=True)
    pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])")
    return lambda text: pattern.sub(lambda found: member.pseudonym if found[0] in own else found[0], text)


@transaction.atomic
def anonymise(member: Member, actor: str) -> None:
    project = member.project
    lock_project(project)
    member.refresh_from_db()
    user, old_pseudonym = member.user, member.pseudonym
    names = {member.name, *member.former_names, *([user.name] if user else [])}
    # A rater who came with an imported file is known by what the file called them, which may be a name.
    if not re.fullmatch(r"rater-\d+", old_pseudonym):
        names.add(old_pseudonym)
        member.pseudonym, member.imported_as = inviting.next_pseudonym(project), import_digest(old_pseudonym)
    log_event(project, actor, f"Anonymised {member.pseudonym}.")
    replace, events = _replacer(member, names, old_pseudonym), list(project.events.all())
    for event in events:
        event.actor, event.text = (
            member.pseudonym if event.actor in names else event.actor,
            replace(event.text),
        )
    Event.objects.bulk_update(events, ["actor", "text"], 200)
    edits = OutsidePostEdit.objects.filter(translation__project=project)
    for editor in list(edits.values_list("editor", flat=True).distinct()):
        if name_key(editor) in map(name_key, names):
            edits.filter(editor=editor).update(editor=member.pseudonym)
    part_from_account(member)
    if user and user.pk is None:
        Event.objects.filter(project=None, actor=user.name).update(actor="An erased account")
    member.links.all().delete()
    member.name, member.former_names, member.email = member.pseudonym, [], ""
    member.rate, member.roles = None, []
    member.save()
    signals.member_anonymised.send(Member, member=member, names=names)
    signals.data_changed.send(Project, project=project, only_ratings=True)


def known_as(project: Project, names: Collection[str]) -> dict[str, Member]:
    """The anonymised members whom a file calls by these names, so that importing it again adds nothing."""
    found = {each.imported_as: each for each in project.members.exclude(imported_as="")}
    return {name: found[digest] for name in names if (digest := import_digest(name)) in found}
