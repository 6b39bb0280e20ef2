"""Reading parallel files and printing results."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from annotation.common.errors import BadInput, Refused
from annotation.common.limits import SEGMENT_CHARACTERS
from annotation.exchange.formats.bundle import in_file
from annotation.exchange.formats.decoding import check_size, decode, split_lines

SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "jsonl"], default="text")


def at_least(lowest: int) -> Any:
    def number(typed: str) -> int:
        if not typed.isdecimal() or not lowest <= int(typed) < 10**9:
            raise argparse.ArgumentTypeError(f"give a whole number from {lowest}")
        return int(typed)

    return number


def read_text(name: str) -> str:
    with in_file(name):
        if name != "-":
            check_size(Path(name).stat().st_size)
        return decode(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes())


def read_lines(name: str) -> list[str]:
    lines = split_lines(read_text(name))
    with in_file(name):
        if not lines:
            raise Refused("The file is empty.")
        for number, line in enumerate(lines, 1):
            if len(line) > SEGMENT_CHARACTERS:
                raise BadInput(
                    f"line {number}", f"It is longer than the limit of {SEGMENT_CHARACTERS:,} characters."
                )
    return lines


def read_parallel(names: Iterable[str | None]) -> dict[str, list[str]]:
    files = {name: read_lines(name) for name in dict.fromkeys(names) if name}
    if len(set(map(len, files.values()))) > 1:
        from annotation.exchange.formats.plain_text import PlainFile, line_up

        line_up(
            [PlainFile(name, lines) for name, lines in sorted(files.items(), key=lambda each: len(each[1]))]
        )
    return files


def short_names(paths: Sequence[str]) -> list[str]:
    names = [Path(each).name for each in paths]
    return names if len(set(names)) == len(names) else list(paths)


def language(typed: str) -> str:
    """The list of languages is slow to load, so it is asked only where a slip would change the tokeniser."""
    if len(typed) <= 2 and typed.lower() not in ("jp", "cn"):
        return typed
    from annotation.common.languages import clean_language

    return clean_language(typed)


@contextmanager
def refusing(name: str = "") -> Iterator[None]:
    """The libraries say what is wrong with their input through these errors."""
    from scoring.metrics import Unavailable

    try:
        yield
    except (ValueError, Unavailable) as error:
        start = name and name + (", " if str(error).startswith("line ") else ": ")
        raise Refused(f"{start}{error}") from None


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def progress(items: Iterable[Any], what: str, total: int | None = None) -> Iterable[Any]:
    """A bar on standard error, if that is a terminal."""
    from tqdm import tqdm

    return tqdm(items, what, total, leave=False, disable=None)  # type: ignore[no-any-return]


def emit(
    results: Iterable[dict[str, Any]], file_format: str, digits: int, *, with_header: bool = False
) -> None:
    for number, result in enumerate(results):
        if file_format == "jsonl":
            print(json.dumps(result, ensure_ascii=False))
            continue
        if with_header and not number:
            print(*result, sep="\t")
        cells = (
            "" if each is None else f"{each:.{digits}f}" if isinstance(each, float) else each
            for each in result.values()
        )
        print(*cells, sep="\t")
