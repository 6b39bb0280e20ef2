"""Giving pseudonyms to the raters and editors whom format 1 knew by the names in imported files.

A migration runs this too, so it takes its models from a registry and uses none of their methods.
"""

from itertools import count
from typing import Any

from django.apps.registry import Apps
from django.db.models import Value
from django.db.models.functions import Replace

from annotation.projects.members.imported_raters import PSEUDONYM, import_digest, remember_names


def _give_pseudonym(project: Any, member: Any) -> None:
    taken = set(project.members.values_list("pseudonym", flat=True))
    numbers = count(project.members_ever + 1)
    project.members_ever = next(number for number in numbers if f"rater-{number:02}" not in taken)
    member.pseudonym = f"rater-{project.members_ever:02}"
    member.save()


def give_pseudonyms(apps: Apps, project_id: int) -> bool:
    """Returns whether results may have named anyone."""
    project = apps.get_model("projects", "Project").objects.get(pk=project_id)
    members_before = project.members_ever
    for member in list(project.members.order_by("id")):
        old_pseudonym = member.pseudonym
        if PSEUDONYM.fullmatch(old_pseudonym):
            continue
        member.imported_as = import_digest(old_pseudonym)
        _give_pseudonym(project, member)
        # Anonymising finds a member in the audit log by their pseudonym.
        project.events.update(
            text=Replace("text", Value(f" ({old_pseudonym})"), Value(f" ({member.pseudonym})"))
        )
    by_digest = {}
    for member in project.members.all():
        for digest in (import_digest(member.name), member.imported_as, import_digest(member.pseudonym)):
            by_digest[digest] = member
    edits = apps.get_model("projects", "OutsidePostEdit").objects.filter(translation__project=project)
    for editor, expertise in dict(edits.order_by("id").values_list("editor", "expertise")).items():
        digest = import_digest(editor)
        if digest not in by_digest:
            by_digest[digest] = project.members.model(
                project=project, name=editor, expertise=expertise, imported_as=digest
            )
            _give_pseudonym(project, by_digest[digest])
        remember_names({editor: by_digest[digest]})
        edits.filter(editor=editor).update(editor=by_digest[digest].pseudonym)
    project.save(update_fields=["members_ever"])
    return bool(project.members_ever > members_before or edits.exists())
