"""JSON Lines, and JSON lists of objects, as tables."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from annotation.common import limits
from annotation.common.errors import BadInput, Refused
from annotation.exchange.formats.bundle import at
from annotation.exchange.formats.decoding import DecodedFile
from annotation.exchange.formats.tabular.table import Null

# JSON allows these inside a string, but many readers would end the line there.
UNUSUAL_LINE_ENDS = ("\x85", "\u2028", "\u2029")
# What such a key holds is named by its own keys alone.
CONTAINERS = ("translation", "translations", "targets", "texts", "systems", "outputs", "refs", "references")


def looks_like_json(head: str) -> bool:
    return re.match(r'\s*(\[\s*[\[{\]]|\{\s*["}])', head) is not None


def parse_json(text: str, line: int = 1, **options: Any) -> Any:
    """`line` is where the text starts in its file."""
    too_deep = Refused(f"The JSON is nested deeper than the limit of {limits.NESTING_DEPTH} levels.")
    try:
        parsed = json.loads(text, **options)
    except json.JSONDecodeError as error:
        place = f"line {line + error.lineno - 1}, column {error.colno}"
        raise BadInput(place, f"This is not valid JSON: {error.msg}.") from None
    except ValueError:
        raise Refused("The JSON holds a number with thousands of digits.") from None
    except RecursionError:
        raise too_deep from None
    level = [parsed] if isinstance(parsed, dict | list) else []
    for _ in range(limits.NESTING_DEPTH):
        children = (parent.values() if isinstance(parent, dict) else parent for parent in level)
        level = [child for group in children for child in group if isinstance(child, dict | list)]
        if not level:
            return parsed
    raise too_deep


def _cells(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _cells(child, key if name in ("", *CONTAINERS) else f"{name} {key}")
    elif isinstance(value, list):
        for number, child in enumerate(value, 1):
            yield from _cells(child, f"{name} {number}")
    else:
        yield name, Null() if value is None else str(value)


def rows_of_objects(objects: Iterable[Any], unit: str) -> list[list[str]]:
    """The keys, and then a row for each object. None stands for a blank line."""
    columns: dict[str, int] = {}
    rows = []
    size = 0
    for number, entry in enumerate(objects, 1):
        if not isinstance(entry, dict | None):
            raise BadInput(f"{unit} {number}", "It is not a JSON object, with a key for each text.")
        cells = [(columns.setdefault(name, len(columns)), text) for name, text in _cells(entry or {})]
        if len(dict(cells)) < len(cells):
            raise BadInput(f"{unit} {number}", "Two of its texts have the same name.")
        size += len(columns)
        if size > limits.CELLS:
            raise Refused(f"It has more than the limit of {limits.CELLS:,} cells.")
        row: list[str] = [Null()] * len(columns)
        rows.append(row)
        for index, text in cells:
            row[index] = text
    return [list(columns), *rows]


def read_jsonl(text: DecodedFile) -> list[list[str]]:
    """Numbers keep their spelling, so that the document 1.10 does not become 1.1."""

    def objects(lines: Iterable[str]) -> Iterator[Any]:
        for number, line in enumerate(lines, 1):
            with at(f"line {number}"):
                yield (
                    parse_json(line.rstrip(), number, parse_float=str, parse_int=str)
                    if line.strip()
                    else None
                )

    with text.open() as stream:
        return rows_of_objects(objects(stream), "line")


def write_jsonl(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    for row in rows:
        line = encode(dict(zip(columns, row, strict=True)))
        for character in UNUSUAL_LINE_ENDS:
            line = line.replace(character, f"\\u{ord(character):04x}")
        yield f"{line}\n".encode()
