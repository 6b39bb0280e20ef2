"""The faults that a new exercise comes with, and what raters should make of them. They fit any language."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from annotation.rating.exercises.damaging import (
    Damage,
    with_doubled_word,
    with_foreign_words,
    without_its_end,
)
from annotation.rating.models import Exercise, Expectation, Purpose
from annotation.rating.protocols.protocol import PROTOCOLS
from annotation.rating.protocols.spans import Span, spans_as_value


class Fault(NamedTuple):
    damage: Callable[[str, Sequence[str], random.Random], Damage | None]
    severity: str
    # In WMT's typology.
    category: str
    # The highest overall score that it should get, as a share of the scale.
    ceiling: float
    # For practice: what was done, and what to learn from it.
    feedback: str


FOREIGN_WORDS = Fault(
    with_foreign_words,
    "major",
    "Accuracy/Mistranslation",
    0.75,
    "We put words from another sentence into this text. They change its meaning, so this is a major error.",
)
DOUBLED_WORD = Fault(
    with_doubled_word,
    "minor",
    "Fluency/Grammar",
    0.99,
    "We doubled a word. A reader notices and still understands, so this is a minor error: it costs a little.",
)
MISSING_END = Fault(
    without_its_end,
    "major",
    "Accuracy/Omission",
    0.6,
    "We cut off the end. What is left may read well, so only the source shows this omission. It is major.",
)
FAULTS: dict[str, tuple[Fault, ...]] = {
    Purpose.CHECK: (FOREIGN_WORDS,) * 3,
    Purpose.PRACTICE: (FOREIGN_WORDS, DOUBLED_WORD, MISSING_END),
}


def _expectation(exercise: Exercise, fault: Fault, damage: Damage) -> Expectation:
    protocol = PROTOCOLS[exercise.protocol]
    rubric = protocol.rubric(exercise.document.project)
    expectation = Expectation(exercise=exercise, planted=damage.text)
    if rubric.categories:
        ceiling = round(rubric.lowest + (rubric.highest - rubric.lowest) * fault.ceiling, 2)
        expectation.ranges = {rubric.overall.key: [rubric.lowest, ceiling]}
    if protocol.has_spans:
        span = Span(
            start=damage.start,
            end=damage.end,
            text="" if damage.start is None else damage.text[damage.start : damage.end],
            severity=fault.severity,
            category=fault.category if protocol.has_typology else "",
        )
        expectation.spans = spans_as_value([span])
    if exercise.purpose == Purpose.PRACTICE:
        expectation.feedback = fault.feedback
    return expectation


def _candidates(texts: Mapping[tuple[int, int], str], generator: random.Random) -> list[tuple[int, int]]:
    """A text of each segment, the longest segments first, and then a second text of each, and so on."""
    by_position = defaultdict(list)
    for position, translation_id in generator.sample(sorted(texts), len(texts)):
        by_position[position].append((position, translation_id))
    longest_first = sorted(by_position.values(), key=lambda cells: -max(len(texts[cell]) for cell in cells))
    return [cell for one_of_each in zip(*longest_first, strict=True) for cell in one_of_each]


def add_faults(exercise: Exercise, texts: Mapping[tuple[int, int], str], generator: random.Random) -> None:
    """Each goes in the next text that is long enough for it. `texts` are by position and translation."""
    candidates = iter(_candidates(texts, generator))
    for fault in FAULTS[exercise.purpose]:
        for position, translation_id in candidates:
            elsewhere = [text for (other_position, _), text in texts.items() if other_position != position]
            if damage := fault.damage(texts[position, translation_id], elsewhere, generator):
                expectation = _expectation(exercise, fault, damage)
                expectation.position = position
                expectation.translation_id = translation_id
                expectation.save()
                break
