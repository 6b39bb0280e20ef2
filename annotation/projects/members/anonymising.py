"""Erasing who a member is, while their work stays."""

import re
from collections.abc import Callable, Collection

from django.db import transaction

from annotation.projects import signals
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.members.removing_accounts import part_from_account
from annotation.projects.models import Correction, Event, Member, Project


def _replacer(member: Member, names: Collection[str]) -> Callable[[str], str]:
    """The audit log writes a person as “name (pseudonym)”. A typed reason may hold the bare name."""
    own = {f"{name} ({member.pseudonym})" for name in names}
    # A name like “A” or “12” could be anything else.
    own |= {name for name in names if len(name) > 3 and not name.isdecimal()}
    # Other people's names are matched too, so that one which contains this one stays whole.
    others = member.project.members.exclude(pk=member.pk).values_list("name", flat=True)
    longest_first = sorted({*own, *others}, key=len, reverse=True)
    pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])")

    def replacement(match: re.Match[str]) -> str:
        return member.pseudonym if match[0] in own else match[0]

    return lambda text: pattern.sub(replacement, text)


def _erase_from_audit_log(member: Member, names: Collection[str]) -> None:
    replace_names = _replacer(member, names)
    events = list(member.project.events.all())
    for event in events:
        if event.actor in names:
            event.actor = member.pseudonym
        event.text = replace_names(event.text)
    Event.objects.bulk_update(events, ["actor", "text"], 200)


@transaction.atomic
def anonymise(member: Member, actor: str) -> None:
    project = member.project
    lock_project(project)
    member.refresh_from_db()
    user = member.user
    names = {member.name, *member.former_names}
    if user:
        names.add(user.name)
    log_event(project, actor, f"Anonymised {member.pseudonym}.")
    _erase_from_audit_log(member, names)
    corrections = Correction.objects.filter(segment__document__project=project, actor__in=names)
    corrections.update(actor=member.pseudonym)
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
    signals.data_changed.send(Project, project=project, what=[signals.Data.RATINGS, signals.Data.JUDGEMENTS])
