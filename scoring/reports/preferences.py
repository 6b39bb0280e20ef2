"""A project's choices for the error analysis and the further metrics."""

from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import entry_points
from typing import Any, NamedTuple

from django.db import transaction

from annotation.projects.access import Access
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.models import JudgementSet, Project
from annotation.projects.signals import Data
from annotation.rating.models import Column
from scoring.models import Preferences
from scoring.reports.freshness import note_change

CONLLU = "conllu"


class DataSet(NamedTuple):
    """What TerrorCat can train on: a project's own ratings, or a set of its imported judgements."""

    project: Project
    # Empty for the project's own ratings.
    name: str

    @property
    def key(self) -> str:
        return f"{self.project.pk}:{self.name}"

    @property
    def label(self) -> str:
        return f"{self.name or 'Ratings'} of {self.project.name} ({self.project.language_pair})"


def preferences_of(project: Project) -> Preferences:
    stored = Preferences.objects.defer("tagged_sentences").filter(project=project).first()
    return stored or Preferences(project=project)


def spacy_models() -> list[str]:
    """Only installed ones can be named through the web, since loading a model runs its code."""
    return sorted(entry_points(group="spacy_models").names)


def data_sets(accesses: Iterable[Access]) -> list[DataSet]:
    """Those of the projects whose results the visitor may read."""
    projects = [access.project for access in accesses if access.analyses]
    counted = Column.objects.filter(translation__project__in=projects).counted().by_rubric()
    names = defaultdict(list)
    for project_id in counted.order_by().values_list("translation__project", flat=True).distinct():
        names[project_id].append("")
    imported = JudgementSet.objects.filter(project__in=projects, is_metric=False)
    for project_id, name in imported.values_list("project", "name"):
        names[project_id].append(name)
    return [DataSet(project, name) for project in projects for name in names[project.pk]]


@transaction.atomic
def change_preferences(project: Project, actor: str = COMMAND, **values: Any) -> None:
    log_event(project, actor, "Changed the methods of the analysis.")
    Preferences.objects.update_or_create(project=project, defaults=values)
    note_change(project, [Data.METHODS])
