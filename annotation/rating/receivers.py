"""Refusing changes that work already set up forbids. apps.py connects these to signals."""

from collections.abc import Collection
from typing import Any

from annotation.common.errors import Refused
from annotation.projects.models import Member, Project, Translation
from annotation.rating.campaigns.eligibility import check_may_become_authors
from annotation.rating.models import Assignment, Exercise


def keep_rubric_in_use(project: Project, **_: Any) -> None:
    if Assignment.objects.of(project).exists() or Exercise.objects.filter(document__project=project).exists():
        raise Refused(
            "Work has been set up, so the categories and the scale are fixed. "
            "You can still reword what a category means."
        )


def keep_authors_from_own_work(translation: Translation, members: Collection[Member], **_: Any) -> None:
    check_may_become_authors(translation, members)


def keep_exercise_whole(text: Translation, **_: Any) -> None:
    if text.exercises.exists():
        raise Refused(f"{text.name} is shown for practice or in a check. Delete that first.")
