"""What can be asked for."""

from typing import Annotated, Literal

from pydantic import Field

from annotation.common.api_bodies import Body, Id, Name, Names
from scoring.inputs.strategies import DEFAULT_ALPHA, DEFAULT_STRATEGY, STRATEGIES
from scoring.oracle import LEAST_OVERLAP, MOST_PARAPHRASES, MOST_TRANSLATIONS, OPERATIONS

MOST_TRANSLATIONS_COMPARED = 20
DEFAULT_SEGMENTS = 500
MOST_SEGMENTS = 5000
WIDEST_BEAM = 20
# Segments in a stored part of the choices, and so on a page of them.
CHOICES_ON_A_PAGE = 25

Translations = Annotated[list[Name], Field(min_length=1, max_length=MOST_TRANSLATIONS_COMPARED)]


class TuningSet(Body):
    inputs: Translations
    strategy: Annotated[Name, Field(description=", ".join(STRATEGIES))] = DEFAULT_STRATEGY
    anchor: Annotated[Name | None, Field(description="A machine translation of the source.")] = None
    by: Literal["bleu", "length"] = "bleu"
    end: Literal["hardest", "easiest"] = "hardest"
    alpha: Annotated[float, Field(ge=0.01, le=1000)] = DEFAULT_ALPHA
    documents: Names = []


class Reachability(Body):
    table: Annotated[Id, Field(description="The id of an uploaded phrase table.")]
    references: Translations
    together: Annotated[bool, Field(description="Also search against all the references at once.")] = False
    operations: Annotated[list[Name], Field(min_length=1, max_length=len(OPERATIONS))] = list(OPERATIONS)
    beam: Annotated[int, Field(ge=1, le=WIDEST_BEAM)] = 1
    translations: Annotated[Id, Field(description="Per phrase; 0 for all.")] = MOST_TRANSLATIONS
    paraphrases: Annotated[Id, Field(description="Per phrase; 0 for all.")] = MOST_PARAPHRASES
    overlap: Annotated[
        float, Field(ge=0, le=1, description="The share of its translations that a paraphrase must share.")
    ] = LEAST_OVERLAP
    segments: Annotated[int, Field(ge=1, le=MOST_SEGMENTS, description="The first so many.")] = (
        DEFAULT_SEGMENTS
    )
    documents: Names = []

    @property
    def most_paraphrases(self) -> int | None:
        """None if the search needs none."""
        return self.paraphrases if "rewrite" in self.operations else None


def output_name(tuned_on: str, run_on: str) -> str:
    """Of the translation that holds one of best-on-tuning's outputs."""
    return f"{tuned_on} on {run_on}"
