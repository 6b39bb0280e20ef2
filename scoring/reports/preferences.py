"""A project's choices for the error analysis and the further metrics."""

from collections.abc import Iterable
from importlib.metadata import entry_points
from typing import Any

from django.db import transaction

from annotation.projects.access import Access
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.models import Project
from annotation.rating.models import Assignment
from scoring.models import Preferences
from scoring.reports import requesting

CONLLU = "conllu"


def preferences_of(project: Project) -> Preferences:
    return Preferences.objects.defer("tagged_sentences").filter(project=project).first() or Preferences(
        project=project
    )


def spacy_models() -> list[str]:
    """Only installed ones can be named through the web, since loading a model runs its code."""
    return sorted(entry_points(group="spacy_models").names)


def data_sets(accesses: Iterable[Access]) -> dict[tuple[int, str], tuple[Project, str]]:
    """What the visitor may train on, with its project and label. Empty stands for a project's own ratings."""
    found = {}
    for project in (access.project for access in accesses if access.analyses):
        names = [""] * Assignment.objects.of(project).counted().exists()
        for name in [*names, *project.judgement_sets.filter(is_metric=False).values_list("name", flat=True)]:
            found[project.pk, name] = (
                project,
                f"{name or 'Ratings'} of {project.name} ({project.language_pair})",
            )
    return found


@transaction.atomic
def change_preferences(project: Project, actor: str = COMMAND, **values: Any) -> None:
    log_event(project, actor, "Changed the methods of the analysis.")
    Preferences.objects.update_or_create(project=project, defaults=values)
    requesting.note_change(project, only_ratings=True)
