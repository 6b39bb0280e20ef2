"""Putting a fault in a translation, for practice or an attention check. WMT makes its bad references so."""

import random
from collections.abc import Sequence
from typing import NamedTuple

FEWEST_WORDS = 4
FEWEST_CHARACTERS = 12


class Damage(NamedTuple):
    text: str
    # Where the fault is. Both are None if words have been left out.
    start: int | None
    end: int | None


class _Units(NamedTuple):
    """A text's words or, in a script without spaces, its characters."""

    units: list[str]
    separator: str

    def with_fault(self, start: int, stop: int, fault: list[str]) -> Damage:
        before = self.separator.join([*self.units[:start], ""])
        words = self.separator.join(fault)
        text = self.separator.join([*self.units[:start], *fault, *self.units[stop:]])
        return Damage(text, len(before), len(before) + len(words))


def _units(text: str) -> _Units | None:
    """None if the text is too short to damage."""
    if len(text.split()) >= FEWEST_WORDS:
        return _Units(text.split(), " ")
    return None if len(text) < FEWEST_CHARACTERS or text.isascii() else _Units(list(text), "")


def with_foreign_words(text: str, elsewhere: Sequence[str], generator: random.Random) -> Damage | None:
    """Replaces a third of the text with words from another segment."""
    cut = _units(text)
    if cut is None:
        return None
    length = max(2, len(cut.units) // 3)
    # The ends stay, so that a glance at capitals and full stops does not find it.
    start = generator.randint(1, len(cut.units) - length - 1)
    replaced = cut.units[start : start + length]
    middles = [(other.split() if cut.separator else list(other))[1:-1] for other in elsewhere]
    donors = [middle for middle in middles if len(middle) >= length]
    filling = replaced[::-1]
    if donors:
        donor = generator.choice(donors)
        offset = generator.randint(0, len(donor) - length)
        filling = donor[offset : offset + length]
    return None if filling == replaced else cut.with_fault(start, start + length, filling)


def with_doubled_word(text: str, elsewhere: Sequence[str], generator: random.Random) -> Damage | None:
    cut = _units(text)
    words = [place for place, unit in enumerate(cut.units) if place and unit.isalpha()] if cut else []
    if cut is None or not words:
        return None
    place = generator.choice(words)
    return cut.with_fault(place, place + 1, [cut.units[place]] * 2)


def without_its_end(text: str, elsewhere: Sequence[str], generator: random.Random) -> Damage | None:
    cut = _units(text)
    if cut is None:
        return None
    return Damage(cut.separator.join(cut.units[: (len(cut.units) + 1) // 2]).rstrip(), None, None)
