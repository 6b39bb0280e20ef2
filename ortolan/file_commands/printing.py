"""Results go to standard output, and everything else to standard error."""

import json
import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")
# One line of output, by column.
Row = dict[str, object]


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    """A bar on standard error, if that is a terminal."""
    from tqdm import tqdm

    return tqdm(items, what, total, leave=False, disable=None)  # type: ignore[no-any-return]


def _cell(value: object, digits: int) -> object:
    if value is None:
        return ""
    return f"{value:.{digits}f}" if isinstance(value, float) else value


def print_rows(rows: Iterable[Row], file_format: str, digits: int, *, with_header: bool = False) -> None:
    """As JSON lines, or between tabs and rounded to `digits`."""
    for number, row in enumerate(rows):
        if file_format == "jsonl":
            print(json.dumps(row, ensure_ascii=False))
            continue
        if with_header and number == 0:
            print(*row, sep="\t")
        print(*(_cell(value, digits) for value in row.values()), sep="\t")
