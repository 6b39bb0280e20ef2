"""The keys of a grid's fields. They hold column numbers, never translations.

score/POSITION/COLUMN/CATEGORY    edit/POSITION/COLUMN    comment/POSITION
total/COLUMN/CATEGORY             spans/POSITION/COLUMN   minutes    active (a counter of seconds)
"""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple


class FieldKind(StrEnum):
    SCORE = "score"
    EDIT = "edit"
    SPANS = "spans"
    COMMENT = "comment"
    # A score for a translation of the whole passage.
    TOTAL = "total"
    MINUTES = "minutes"
    ACTIVE = "active"


SCORE_KINDS = (FieldKind.SCORE, FieldKind.TOTAL)
CELL_KINDS = (FieldKind.SCORE, FieldKind.EDIT, FieldKind.SPANS)
MINUTES_KEY = FieldKind.MINUTES.value


def score_key(position: int, column: int, category: str) -> str:
    return f"score/{position}/{column}/{category}"


def edit_key(position: int, column: int) -> str:
    return f"edit/{position}/{column}"


def spans_key(position: int, column: int) -> str:
    return f"spans/{position}/{column}"


def comment_key(position: int) -> str:
    return f"comment/{position}"


def total_key(column: int, category: str) -> str:
    return f"total/{column}/{category}"


class GridField(NamedTuple):
    """Positions and columns count from 1. A part that the kind does not have is 0 or empty."""

    kind: FieldKind
    position: int = 0
    column: int = 0
    category: str = ""

    @property
    def key(self) -> str:
        match self.kind:
            case FieldKind.SCORE:
                return score_key(self.position, self.column, self.category)
            case FieldKind.EDIT:
                return edit_key(self.position, self.column)
            case FieldKind.SPANS:
                return spans_key(self.position, self.column)
            case FieldKind.COMMENT:
                return comment_key(self.position)
            case FieldKind.TOTAL:
                return total_key(self.column, self.category)
        return self.kind.value


# A save looks at each of its keys several times, and all grids have much the same keys.
@lru_cache(4096)
def parse_key(key: str) -> GridField:
    """Raises ValueError if no grid could have such a field."""
    match key.split("/"):
        case ["score", position, column, category]:
            return GridField(FieldKind.SCORE, int(position), int(column), category)
        case ["edit" | "spans" as kind, position, column]:
            return GridField(FieldKind(kind), int(position), int(column))
        case ["comment", position]:
            return GridField(FieldKind.COMMENT, int(position))
        case ["total", column, category]:
            return GridField(FieldKind.TOTAL, column=int(column), category=category)
        case ["minutes" | "active"]:
            return GridField(FieldKind(key))
    raise ValueError(f"{key!r} is no key of a grid's field.")
