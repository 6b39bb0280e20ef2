"""Erasing who a member is, while their work stays."""

import re
from collections.abc import Callable

from django.db import transaction

from annotation.projects import members, signals
from annotation.projects.audit import record
from annotation.projects.models import Event, Member, OutsidePostEdit, Project
from annotation.projects.projects import lock
from annotation.projects.text import name_key


def _replacer(names: set[str], others: set[str], pseudonym: str) -> Callable[[str], str]:
    """Other people's names are matched too, so that one which contains the name stays whole."""
    longest_first = sorted(names | others, key=len, reverse=True)
    pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])")

    def replace(text: str) -> str:
        replaced = pattern.sub(lambda found: pseudonym if found[0] in names else found[0], text)
        return replaced.replace(f"{pseudonym} ({pseudonym})", pseudonym)

    return replace


@transaction.atomic
def anonymise(member: Member, actor: str) -> None:
    project = member.project
    lock(project)
    member.refresh_from_db()
    names = {member.name, *member.former_names, *([member.user.name] if member.user else [])}
    # A rater who came with an imported file is known by what the file called them, which may be a name.
    if not re.fullmatch(r"rater-\d+", member.pseudonym):
        names.add(member.pseudonym)
        member.pseudonym = members.next_pseudonym(project)
    replace = _replacer(
        names, set(project.members.exclude(pk=member.pk).values_list("name", flat=True)), member.pseudonym
    )
    record(project, actor, f"Anonymised {member.pseudonym}.")
    events = list(project.events.all())
    for event in events:
        event.actor, event.text = replace(event.actor), replace(event.text)
    Event.objects.bulk_update(events, ["actor", "text"], 200)
    edits = OutsidePostEdit.objects.filter(translation__project=project)
    for editor in list(edits.values_list("editor", flat=True).distinct()):
        if name_key(editor) in map(name_key, names):
            edits.filter(editor=editor).update(editor=member.pseudonym)
    members.part_from_account(member)
    member.links.all().delete()
    member.name, member.former_names, member.email = member.pseudonym, [], ""
    member.rate, member.roles = None, []
    member.save()
    signals.member_anonymised.send(Member, member=member, replace=replace)
    signals.data_changed.send(Project, project=project, only_ratings=True)
