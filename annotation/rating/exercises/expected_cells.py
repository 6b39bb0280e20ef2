"""What a coordinator expects of each text of an exercise, as they state it and as it is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from annotation.common.cleaning import clean_text
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import listed, quoted
from annotation.projects.models import Translation
from annotation.rating.exercises.setting_up import exercise_rows, exercise_texts
from annotation.rating.exercises.typed_spans import read_typed_spans, spans_as_typed
from annotation.rating.models import Exercise, Expectation
from annotation.rating.protocols.protocol import PROTOCOLS
from annotation.rating.protocols.spans import read_spans, spans_as_value


def cell_label(position: int, translation: Translation) -> str:
    return f"Segment {position}, {translation.name}"


@dataclass(frozen=True)
class ExpectedCell:
    """One translation of one segment."""

    position: int
    translation: Translation
    # What raters see: the translation's own text, or one with a fault put in.
    text: str
    # The lowest and the highest acceptable score, by category.
    ranges: Mapping[str, Sequence[float]]
    # As typed_spans.py reads them.
    errors: str
    feedback: str


class ExpectedCells:
    """An exercise as a table of segments by translations."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        project = exercise.document.project
        self.protocol = PROTOCOLS[exercise.protocol]
        self.rubric = self.protocol.rubric(project)
        self.typology = self.protocol.typology(project.campaigns.filter(protocol=exercise.protocol).last())
        self.translations = list(exercise.translations.all())
        self.runs = exercise_rows(exercise)
        self.own_texts = exercise_texts(exercise)
        self._stored = {(row.position, row.translation_id): row for row in exercise.expectations.all()}

    def cell(self, position: int, translation: Translation) -> ExpectedCell:
        stored = self._stored.get((position, translation.pk), Expectation())
        text = stored.planted or self.own_texts[position, translation.pk]
        errors = "" if stored.spans is None else spans_as_typed(read_spans(stored.spans), text)
        return ExpectedCell(position, translation, text, stored.ranges, errors, stored.feedback)

    def in_reading_order(self) -> list[ExpectedCell]:
        return [self.cell(run.start, translation) for run in self.runs for translation in self.translations]

    def _clean_ranges(self, ranges: Mapping[str, Sequence[float]]) -> dict[str, list[float]]:
        for key in ranges:
            if key not in self.rubric.keys:
                raise Refused(f"{quoted(key)} is not scored here. {self._scored_in_words()}")
        return {key: sorted(map(self.rubric.clean_score, ends)) for key, ends in ranges.items()}

    def _scored_in_words(self) -> str:
        keys = self.rubric.keys
        return f"There can be ranges for {listed(keys, len(keys))}." if keys else "Expect errors instead."

    def to_store(self, cell: ExpectedCell) -> Expectation:
        own_text = self.own_texts[cell.position, cell.translation.pk]
        try:
            if cell.errors and not self.protocol.has_spans:
                raise Refused("No errors are marked in this protocol, so none can be expected.")
            text = clean_text(cell.text)
            spans = read_typed_spans(clean_text(cell.errors), text or own_text, self.typology)
            return Expectation(
                exercise=self.exercise,
                position=cell.position,
                translation=cell.translation,
                ranges=self._clean_ranges(cell.ranges),
                spans=None if spans is None else spans_as_value(spans),
                feedback=clean_text(cell.feedback),
                # With errors expected, the exercise keeps its wording even if the translation is corrected.
                planted="" if text == own_text and not spans else text,
            )
        except Refused as refusal:
            raise BadInput(cell_label(cell.position, cell.translation), str(refusal)) from None
