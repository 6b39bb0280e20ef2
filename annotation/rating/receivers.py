"""What changes elsewhere mean for work that is set up. apps.py connects these to signals."""

from collections.abc import Collection
from typing import Any

from annotation.common.errors import Refused
from annotation.projects.audit_log import log_event
from annotation.projects.models import Document, Member, Project, Translation
from annotation.rating.campaigns.new_assignments import give_exercises_due
from annotation.rating.campaigns.taking_back import end_open_work, remove_unstarted
from annotation.rating.models import BY_RUBRIC, Assignment, Exercise, Participant


def keep_rubric_in_use(project: Project, **_: Any) -> None:
    work = Assignment.objects.of(project).filter(protocol__in=BY_RUBRIC)
    exercises = Exercise.objects.filter(document__project=project, protocol__in=BY_RUBRIC)
    if work.exists() or exercises.exists():
        raise Refused(
            "Work has been set up, so the categories and the scale are fixed. "
            "You can still reword what a category means."
        )


def keep_authors_from_own_work(translation: Translation, members: Collection[Member], **_: Any) -> None:
    """Coverage then shows what is lacking. In work that is begun, only their own column stops counting."""
    with_own_text = Assignment.objects.filter(member__in=members, columns__translation=translation)
    if remove_unstarted(with_own_text):
        give_exercises_due(translation.project)


def end_work_on_retired(document: Document, actor: str, **_: Any) -> None:
    taken = end_open_work(document.assignments.all())
    if any(taken):
        log_event(document.project, actor, f"Took back {taken} of {document.name}.")


def keep_exercise_whole(text: Translation, **_: Any) -> None:
    if text.exercises.exists():
        raise Refused(f"{text.name} is shown for practice or in a check. Delete that first.")


def forget_participant(member: Member, **_: Any) -> None:
    """A platform knows whose submission and code these were. What they consented to stays, as proof."""
    Participant.objects.filter(member=member).update(answers={}, submission={}, code="")
