"""Changes to a project that work already handed out forbids."""

from collections.abc import Collection
from typing import Any

from annotation.common.errors import Refused
from annotation.projects.models import Member, Project, Translation
from annotation.rating.models import OPEN_STATUSES, Assignment, Exercise


def keep_rubric_in_use(project: Project, **_: Any) -> None:
    if Assignment.objects.of(project).exists() or Exercise.objects.filter(document__project=project).exists():
        raise Refused(
            "Work has been set up, so the categories and the scale are fixed. "
            "You can still reword what a category means."
        )


def keep_authors_from_own_work(translation: Translation, members: Collection[Member], **_: Any) -> None:
    held = Assignment.objects.filter(member__in=members, columns__translation=translation)
    if assignment := held.filter(status__in=OPEN_STATUSES).first():
        raise Refused(
            f"{assignment.member.name} has open work with this translation in it. "
            "Take it back under Assignments, name the author, and hand it out again."
        )


def keep_exercise_whole(text: Translation, **_: Any) -> None:
    if text.exercises.exists():
        raise Refused(f"{text.name} is shown for practice or in a check. Delete that first.")
