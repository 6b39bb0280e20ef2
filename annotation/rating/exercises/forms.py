"""The forms that create an exercise and say what is expected in it."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict

from annotation.common.errors import BadInput, Refused
from annotation.common.joins import as_one, passage_in_words
from annotation.common.phrasing import quoted
from annotation.projects.models import Document, Project, Translation
from annotation.rating.campaigns.design import MOST_COLUMNS
from annotation.rating.exercises.expected_cells import ExpectedCell, ExpectedCells, cell_label
from annotation.rating.exercises.setting_up import USUAL_LENGTH
from annotation.rating.models import Exercise, Expectation, ProtocolName, Purpose

RANGE = re.compile(r"([0-9]{1,3}(?:[.,][0-9]+)?)(?:\s*(?:[-–—]|to)\s*([0-9]{1,3}(?:[.,][0-9]+)?))?")


class ExerciseForm(forms.Form):
    purpose = forms.ChoiceField(
        label="Kind", choices=Purpose.choices, initial=Purpose.PRACTICE, widget=forms.RadioSelect
    )
    protocol = forms.ChoiceField(
        choices=ProtocolName.choices, help_text="It goes to those who have work of this protocol."
    )
    document = forms.ModelChoiceField(
        Document.objects.none(),
        empty_label=None,
        help_text="Nothing changes until you give it out, on the next page.",
    )
    start = forms.IntegerField(label="Start at segment", min_value=1, initial=1)
    length = forms.IntegerField(label="Segments", min_value=1, initial=USUAL_LENGTH)
    translations = forms.ModelMultipleChoiceField(
        Translation.objects.none(),
        help_text="For a check, choose as many translations and segments as the real work has.",
        error_messages={"required": "Choose at least one translation."},
        widget=forms.CheckboxSelectMultiple,
    )
    with_faults = forms.BooleanField(
        label="Start practice with three faults and their feedback",
        help_text="Wrong words, a doubled word and a missing end, each in a text of four words or more.",
        initial=True,
        required=False,
    )

    def __init__(self, data: Any, project: Project) -> None:
        latest = project.campaigns.last()
        initial = {
            "translations": list(project.translations.all()[: MOST_COLUMNS - 2]),
            "protocol": latest.protocol if latest else ProtocolName.GRID,
        }
        super().__init__(data, initial=initial)
        fields: dict[str, Any] = self.fields
        fields["document"].queryset = project.documents.filter(exercise=None, is_retired=False)
        fields["document"].label_from_instance = lambda document: document.name
        fields["translations"].queryset = project.translations.all()


def read_range(text: str) -> list[float]:
    match = RANGE.fullmatch(text.strip())
    if not match:
        raise Refused(f"Write {quoted(text)} as one score or a range, such as 5 or 3-4.5.")
    ends = [match[1], match[2] or match[1]]
    return [float(end.replace(",", ".")) for end in ends]


def range_text(low: float, high: float) -> str:
    return f"{low:g}" if low == high else f"{low:g}–{high:g}"


def _cell_name(position: int, translation: Translation) -> str:
    return f"{position}-{translation.pk}"


class RangeInput(NamedTuple):
    category_key: str
    label: str
    text: str


@dataclass
class ExpectationCell:
    """One translation of one segment in the form, as last typed."""

    position: int
    translation: Translation
    own_text: str
    text: str
    feedback: str
    ranges: list[RangeInput]
    errors: str

    @property
    def name(self) -> str:
        return _cell_name(self.position, self.translation)

    @property
    def label(self) -> str:
        return cell_label(self.position, self.translation)


class ExpectationRow(NamedTuple):
    # Such as “7”, or “7–8” for a run.
    positions: str
    source: str
    cells: list[ExpectationCell]


class ExpectationsForm:
    """A table of segments by translations. It shows what was sent, or else what is stored."""

    def __init__(self, data: QueryDict, exercise: Exercise) -> None:
        self.data = data
        self.stored = ExpectedCells(exercise)
        self.protocol = self.stored.protocol
        self.rubric = self.stored.rubric
        self.translations = self.stored.translations
        segments = exercise.document.segments.filter(position__in=exercise.passage)
        sources = dict(segments.values_list("position", "source"))
        self.rows = []
        for run in self.stored.runs:
            cells = [self._cell(run.start, translation) for translation in self.translations]
            source = as_one(sources[position] for position in run)
            self.rows.append(ExpectationRow(passage_in_words(run), source, cells))

    def _cell(self, position: int, translation: Translation) -> ExpectationCell:
        stored = self.stored.cell(position, translation)
        name = _cell_name(position, translation)
        ranges = []
        for category in self.rubric.categories:
            limits = stored.ranges.get(category.key)
            text = self.data.get(f"range-{name}-{category.key}", range_text(*limits) if limits else "")
            ranges.append(RangeInput(category.key, category.label, text))
        return ExpectationCell(
            position=position,
            translation=translation,
            own_text=self.stored.own_texts[position, translation.pk],
            text=self.data.get(f"text-{name}", stored.text),
            feedback=self.data.get(f"feedback-{name}", stored.feedback),
            ranges=ranges,
            errors=self.data.get(f"errors-{name}", stored.errors) if self.protocol.has_spans else "",
        )

    def _expectation(self, cell: ExpectationCell) -> Expectation:
        try:
            ranges = {
                field.category_key: read_range(field.text) for field in cell.ranges if field.text.strip()
            }
        except Refused as refusal:
            raise BadInput(cell.label, str(refusal)) from None
        stated = ExpectedCell(cell.position, cell.translation, cell.text, ranges, cell.errors, cell.feedback)
        return self.stored.to_store(stated)

    def expectations(self) -> list[Expectation]:
        return [self._expectation(cell) for row in self.rows for cell in row.cells]
