"""What a coordinator can ask of the judge, and what it has cost so far."""

from typing import Annotated, Literal

from django.db.models import Sum
from pydantic import Field

from annotation.common.api_bodies import Body, Name, Names
from annotation.projects.models import Project

LONGEST_PROMPT = 10_000
MOST_REFERENCES = 10


class JudgeOrder(Body):
    task: Literal["rubric", "esa", "mqm"]
    prompt: Annotated[
        str, Field(max_length=LONGEST_PROMPT, pattern=r"^[^\x00]*$", description="Empty for ours.")
    ] = ""
    without_reference: bool = True
    references: Annotated[
        list[Name],
        Field(max_length=MOST_REFERENCES, description="Each text is judged once with each of them."),
    ] = []
    translations: Annotated[Names, Field(description="Those to judge. Empty for all.")] = []
    documents: Annotated[Names, Field(description="Empty for all.")] = []
    only_rated: Annotated[bool, Field(description="Only the texts that people have judged.")] = False


def tokens_spent(project: Project) -> int:
    spent: int = project.judge_replies.aggregate(spent=Sum("tokens", default=0))["spent"]
    return spent
