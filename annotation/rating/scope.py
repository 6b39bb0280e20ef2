"""Which ratings a table or a report is made from."""

from typing import Annotated, Literal

from pydantic import Field

from annotation.common.api_bodies import Body, Names
from annotation.projects.models import Project
from annotation.rating.models import Column, Columns

ExpertiseName = Literal["professional", "student", "layman"]


class Scope(Body):
    """An empty list stands for all."""

    expertise: list[ExpertiseName] = []
    raters: Annotated[Names, Field(description="Pseudonyms.")] = []
    documents: Names = []
    unfinished: bool = False

    def columns(self, project: Project, *, left_out: bool = False) -> Columns:
        filters = {
            "assignment__member__expertise__in": self.expertise,
            "assignment__member__pseudonym__in": self.raters,
            "assignment__document__name__in": self.documents,
        }
        counted = (
            Column.objects.of(project).counted(unfinished=self.unfinished, left_out=left_out).by_rubric()
        )
        return counted.filter(**{lookup: names for lookup, names in filters.items() if names})
