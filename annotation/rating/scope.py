"""Which ratings a table or a report is made from."""

from typing import Annotated, Literal

from pydantic import Field

from annotation.common.api_bodies import Body, Names
from annotation.rating.models import Assignments

ExpertiseName = Literal["professional", "student", "layman"]


class Scope(Body):
    """An empty list stands for all."""

    expertise: list[ExpertiseName] = []
    raters: Annotated[Names, Field(description="Pseudonyms.")] = []
    documents: Names = []
    unfinished: bool = False

    def narrow(self, assignments: Assignments, *, left_out: bool = False) -> Assignments:
        filters = {
            "member__expertise__in": self.expertise,
            "member__pseudonym__in": self.raters,
            "document__name__in": self.documents,
        }
        counted = assignments.counted(unfinished=self.unfinished, left_out=left_out)
        return counted.filter(**{lookup: names for lookup, names in filters.items() if names})
