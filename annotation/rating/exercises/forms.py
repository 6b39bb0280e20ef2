import re
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict

from annotation.common.cleaning import clean_text
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import quoted
from annotation.projects.models import Document, Project, Translation
from annotation.projects.rubric import Rubric
from annotation.rating.campaigns.handing_out import MOST_COLUMNS
from annotation.rating.exercises.setting_up import create_exercise, exercise_texts
from annotation.rating.models import Exercise, Expectation, Purpose

RANGE = re.compile(r"([0-9]{1,3}(?:[.,][0-9]+)?)(?:\s*(?:[-–—]|to)\s*([0-9]{1,3}(?:[.,][0-9]+)?))?")


class ExerciseForm(forms.Form):
    purpose = forms.ChoiceField(
        label="Kind", choices=Purpose.choices, initial=Purpose.PRACTICE, widget=forms.RadioSelect
    )
    document = forms.ModelChoiceField(
        Document.objects.none(),
        empty_label=None,
        help_text="It is no longer handed out for real. Ratings that it has already are kept, and count.",
    )
    start = forms.IntegerField(label="Start at segment", min_value=1, initial=1)
    length = forms.IntegerField(label="Segments", min_value=1, initial=4)
    translations = forms.ModelMultipleChoiceField(
        Translation.objects.none(),
        help_text="For a check, choose as many translations and segments as the real work has.",
        error_messages={"required": "Choose at least one translation."},
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, initial={"translations": list(project.translations.all()[: MOST_COLUMNS - 2])})
        fields: dict[str, Any] = self.fields
        fields["document"].queryset = project.documents.filter(exercise=None)
        fields["document"].label_from_instance = lambda document: document.name
        fields["translations"].queryset = project.translations.all()

    def create(self, actor: str) -> Exercise:
        typed = self.cleaned_data
        end = min(typed["start"] + typed["length"], typed["document"].segments.count() + 1)
        return create_exercise(
            typed["document"],
            typed["purpose"],
            range(typed["start"], end),
            list(typed["translations"]),
            actor=actor,
        )


def read_range(typed: str, rubric: Rubric) -> list[float]:
    match = RANGE.fullmatch(typed.strip())
    if not match:
        raise Refused(f"Write {quoted(typed)} as one score or a range, such as 5 or 3-4.5.")
    return sorted(rubric.clean_score(float((each or match[1]).replace(",", "."))) for each in match.groups())


def range_text(low: float, high: float) -> str:
    return f"{low:g}" if low == high else f"{low:g}–{high:g}"


@dataclass
class ExpectationCell:
    """One translation of one segment in the form, as last typed."""

    position: int
    translation: Translation
    own_text: str
    text: str
    feedback: str
    # The category's key and label, and the range.
    ranges: list[tuple[str, str, str]]

    @property
    def name(self) -> str:
        return f"{self.position}-{self.translation.pk}"

    @property
    def label(self) -> str:
        return f"Segment {self.position}, {self.translation.name}"


class ExpectationsForm:
    def __init__(self, data: QueryDict, exercise: Exercise) -> None:
        self.exercise, self.rubric = exercise, exercise.document.project.rubric
        self.translations = list(exercise.translations.all())
        texts = exercise_texts(exercise)
        stored = {(each.position, each.translation_id): each for each in exercise.expectations.all()}
        sources = dict(
            exercise.document.segments.filter(position__in=exercise.passage).values_list("position", "source")
        )

        def cell(position: int, translation: Translation) -> ExpectationCell:
            key, name = (position, translation.pk), f"{position}-{translation.pk}"
            known = stored.get(key, Expectation())
            shown = {category: range_text(*limits) for category, limits in known.ranges.items()}
            return ExpectationCell(
                position,
                translation,
                texts[key],
                data.get(f"text-{name}", known.planted or texts[key]),
                data.get(f"feedback-{name}", known.feedback),
                [
                    (each.key, each.label, data.get(f"range-{name}-{each.key}", shown.get(each.key, "")))
                    for each in self.rubric.categories
                ],
            )

        self.rows = [
            (at, sources[at], [cell(at, each) for each in self.translations]) for at in exercise.passage
        ]

    def _expectation(self, cell: ExpectationCell) -> Expectation:
        try:
            text = clean_text(cell.text)
            return Expectation(
                exercise=self.exercise,
                position=cell.position,
                translation=cell.translation,
                ranges={
                    key: read_range(typed, self.rubric) for key, _, typed in cell.ranges if typed.strip()
                },
                feedback=clean_text(cell.feedback),
                planted="" if text == cell.own_text else text,
            )
        except Refused as refusal:
            raise BadInput(cell.label, str(refusal)) from None

    def expectations(self) -> list[Expectation]:
        return [self._expectation(cell) for _, _, cells in self.rows for cell in cells]
