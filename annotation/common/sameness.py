"""When two texts, two names or two translations are the same."""

import re
import unicodedata
from collections.abc import Hashable, Mapping
from typing import TypeVar

# Independent translations can agree on fewer segments than this by chance.
SEGMENTS_BEYOND_CHANCE = 3
# These have no place in a name, and XML or LaTeX cannot hold them.
CONTROLS = re.compile("[\x01-\x1f\x7f-\x9f\ufffe\uffff]")

SegmentKey = TypeVar("SegmentKey", bound=Hashable)


def comparable(text: str) -> str:
    """Texts that differ only in white space or in how accents are encoded read the same."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def name_key(name: str) -> str:
    return comparable(CONTROLS.sub(" ", name)).casefold()


def is_same_text(one: str, other: str) -> bool:
    return one == other or comparable(one) == comparable(other)


def is_same_translation(one: Mapping[SegmentKey, str], other: Mapping[SegmentKey, str]) -> bool:
    """Whether they agree on every segment that both have, and those segments are enough to tell.

    Enough is all of the shorter translation, or else half of it and more than chance would explain.
    """
    shared = one.keys() & other.keys()
    if not shared:
        return False
    shorter = min(len(one), len(other))
    is_enough = len(shared) == shorter or len(shared) >= max(shorter / 2, SEGMENTS_BEYOND_CHANCE)
    return is_enough and all(is_same_text(one[segment], other[segment]) for segment in shared)
