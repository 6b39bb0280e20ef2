"""Practice and attention checks in the REST API."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, TypedDict

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name
from annotation.common.api_bodies import Body, DryRun, Id, MayBeDryRun, Name, Names
from annotation.common.api_safeguards import Effects, documented_deletion, undone_if
from annotation.common.api_schema import documented
from annotation.common.errors import Refused
from annotation.common.phrasing import quoted
from annotation.projects.access import COORDINATORS
from annotation.projects.api_access import ProjectView
from annotation.rating.campaigns.api_assignments import deletion_of_work
from annotation.rating.exercises import giving_out, setting_up
from annotation.rating.exercises.expected_cells import ExpectedCell, ExpectedCells
from annotation.rating.models import Exercise, Expectation, ProtocolName, Purpose

Positive = Annotated[int, Field(ge=1, lt=2**31)]
ScoreRange = Annotated[list[float], Field(min_length=2, max_length=2)]


class NewExercise(Body):
    purpose: Purpose
    protocol: Annotated[ProtocolName, Field(description="It goes to those who have such work.")] = (
        ProtocolName.GRID
    )
    document: Name
    start: Positive = 1
    segments: Positive = setting_up.USUAL_LENGTH
    translations: Names
    with_faults: Annotated[bool, Field(description="Start practice with faults. A check always does.")] = True


class ExpectationChange(Body):
    """What is not given stays as it is."""

    segment: Id
    translation: Name
    text: Annotated[str, Field(description="What raters see. Empty for the translation's own text.")] = ""
    ranges: Annotated[dict[Name, ScoreRange], Field(description="Acceptable scores, by category.")] = {}
    errors: Annotated[str, Field(description="One a line, as `major: the wrong words`, or `none`.")] = ""
    feedback: str = ""


class ExerciseChange(Body):
    expectations: Annotated[list[ExpectationChange], Field(max_length=1000)]
    dry_run: DryRun = False


class ExerciseJson(TypedDict):
    id: int
    purpose: str
    protocol: str
    document: str
    first_segment: int
    last_segment: int
    translations: list[str]
    is_draft: bool
    given: int
    submitted: int


class ExpectationJson(TypedDict):
    segment: int
    translation: str
    text: str
    ranges: dict[str, list[float]]
    errors: str
    feedback: str


class WholeExerciseJson(ExerciseJson):
    expectations: list[ExpectationJson]


class GivenOutJson(Effects):
    # How many more have it now.
    raters: int


def _exercise_json(exercise: Any) -> ExerciseJson:
    """`exercise` is one of `counted_exercises`."""
    return {
        "id": exercise.pk,
        "purpose": exercise.purpose,
        "protocol": exercise.protocol,
        "document": exercise.document.name,
        "first_segment": exercise.first_segment,
        "last_segment": exercise.last_segment,
        "translations": [translation.name for translation in exercise.translations.all()],
        "is_draft": exercise.is_draft,
        "given": exercise.given,
        "submitted": exercise.submitted,
    }


def _expectation_json(cell: ExpectedCell) -> ExpectationJson:
    return {
        "segment": cell.position,
        "translation": cell.translation.name,
        "text": cell.text,
        "ranges": {key: list(ends) for key, ends in cell.ranges.items()},
        "errors": cell.errors,
        "feedback": cell.feedback,
    }


def _changed_expectations(exercise: Exercise, changes: Iterable[ExpectationChange]) -> list[Expectation]:
    stored = ExpectedCells(exercise)
    translation_called = by_name(exercise.document.project.translations.all(), "translation")
    cells = {(cell.position, cell.translation): cell for cell in stored.in_reading_order()}
    for change in changes:
        place = (change.segment, translation_called(change.translation))
        if place not in cells:
            raise Refused(f"The exercise has no segment {change.segment} of {quoted(change.translation)}.")
        cells[place] = replace(cells[place], **change.given("text", "ranges", "errors", "feedback"))
    return list(map(stored.to_store, cells.values()))


class ExerciseView(ProjectView):
    roles = COORDINATORS

    def exercises(self) -> QuerySet[Exercise]:
        return setting_up.counted_exercises(self.access.project).prefetch_related("translations")

    def exercise(self, exercise_id: int) -> Exercise:
        return get_object_or_404(self.exercises(), pk=exercise_id)

    def whole_json(self, exercise_id: int) -> WholeExerciseJson:
        exercise = self.exercise(exercise_id)
        cells = ExpectedCells(exercise).in_reading_order()
        return {**_exercise_json(exercise), "expectations": list(map(_expectation_json, cells))}


class ExercisesView(ExerciseView):
    @documented("List the practice and the attention checks", paged=ExerciseJson, name="exercises_list")
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.exercises(), _exercise_json)

    @documented(
        "Draft practice or a check. No one gets it yet", NewExercise, answer=WholeExerciseJson, status=201
    )
    def post(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        body = self.body(NewExercise)
        document = by_name(project.documents.all(), "document")(body.document)
        translation_called = by_name(project.translations.all(), "translation")
        exercise = setting_up.create_exercise(
            document,
            body.purpose,
            setting_up.passage_from(document, body.start, body.segments),
            list(dict.fromkeys(map(translation_called, body.translations))),
            actor=self.access.actor,
            protocol=body.protocol,
            with_faults=body.with_faults,
        )
        return Response(self.whole_json(exercise.pk), 201)


class OneExerciseView(ExerciseView):
    @documented("An exercise, with what is expected of each text", answer=WholeExerciseJson)
    def get(self, request: Request, exercise_id: int, **_: Any) -> Response:
        return Response(self.whole_json(exercise_id))

    @documented("Change what is expected of some texts", ExerciseChange, answer=WholeExerciseJson)
    def patch(self, request: Request, exercise_id: int, **_: Any) -> Response:
        exercise = self.exercise(exercise_id)
        change = self.body(ExerciseChange)
        expectations = _changed_expectations(exercise, change.expectations)
        with undone_if(change.dry_run):
            setting_up.set_expectations(exercise, expectations, self.access.actor)
            if not exercise.is_draft:
                # It refuses a check that no one could fail any more.
                giving_out.give_exercise(exercise, self.access.actor)
            return Response(self.whole_json(exercise_id))

    @documented_deletion("Delete an exercise with the work done in it", is_confirmed=True)
    def delete(self, request: Request, exercise_id: int, **_: Any) -> Response:
        exercise = self.exercise(exercise_id)
        return deletion_of_work(
            request,
            setting_up.describe_exercise(exercise),
            exercise.assignments.all(),
            lambda confirmed: setting_up.delete_exercise(exercise, confirmed, self.access.actor),
        )


class GiveOutView(ExerciseView):
    @documented(
        "Give an exercise out. `effects` says what that does to real work", MayBeDryRun, answer=GivenOutJson
    )
    def post(self, request: Request, exercise_id: int, **_: Any) -> Response:
        exercise = self.exercise(exercise_id)
        with undone_if(self.body(MayBeDryRun).dry_run):
            given = giving_out.give_exercise(exercise, self.access.actor)
        return Response(GivenOutJson(raters=given.raters, effects=given.displacement.sentences))


project_urls = [
    path("exercises/", ExercisesView.as_view(), name="api-exercises"),
    path("exercises/<int:exercise_id>/", OneExerciseView.as_view(), name="api-exercise"),
    path("exercises/<int:exercise_id>/give-out/", GiveOutView.as_view(), name="api-give-exercise"),
]
