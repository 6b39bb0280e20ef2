"""Changes to a project that work already handed out forbids."""

from collections.abc import Collection
from typing import Any

from annotation.projects.errors import Refused
from annotation.projects.models import Member, Project, Translation
from annotation.rating.models import Assignment, Status


def keep_rubric_in_use(project: Project, **_: Any) -> None:
    if Assignment.objects.filter(member__project=project).exists():
        raise Refused(
            "Work has been handed out, so the categories and the scale are fixed. "
            "You can still reword what a category means."
        )


def keep_authors_from_own_work(translation: Translation, members: Collection[Member], **_: Any) -> None:
    held = Assignment.objects.filter(member__in=members, columns__translation=translation)
    if assignment := held.exclude(status=Status.SUBMITTED).first():
        raise Refused(
            f"{assignment.member.name} has open work with this translation in it. "
            "Take it back under Assignments, name the author, and hand it out again."
        )
