"""Reading files that have a segment per line, and refusing those that are at fault."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from annotation.common.errors import BadInput, Refused
from annotation.common.limits import SEGMENT_CHARACTERS
from annotation.common.phrasing import counted
from annotation.exchange.formats.bundle import in_file
from annotation.exchange.formats.decoding import check_size, decode, split_lines
from ortolan.file_commands.printing import tell


def read_text(name: str, languages: Sequence[str] = ()) -> str:
    """A name of - is standard input. The languages, where known, narrow down the encoding."""
    with in_file(name):
        if name == "-":
            return decode(sys.stdin.buffer.read(), languages)
        check_size(Path(name).stat().st_size)
        return decode(Path(name).read_bytes(), languages)


def read_lines(name: str, languages: Sequence[str] = ()) -> list[str]:
    lines = split_lines(read_text(name, languages))
    with in_file(name):
        if not lines:
            raise Refused("The file is empty.")
        for number, line in enumerate(lines, 1):
            if len(line) > SEGMENT_CHARACTERS:
                raise BadInput(
                    f"line {number}", f"It is longer than the limit of {SEGMENT_CHARACTERS:,} characters."
                )
    return lines


def read_parallel(names: Iterable[str | None], languages: Sequence[str] = ()) -> dict[str, list[str]]:
    """Each file's lines by its name. Files of different lengths are refused."""
    files = {name: read_lines(name, languages) for name in dict.fromkeys(names) if name}
    if len(set(map(len, files.values()))) > 1:
        from annotation.exchange.formats.plain_text import PlainFile, line_up

        for lines in files.values():
            lines[:] = ["" if line.isspace() else line for line in lines]
        # The importer words the refusal, with the line at which the files part.
        line_up([PlainFile(name, files[name]) for name in sorted(files, key=lambda name: len(files[name]))])
    return files


def lines_with_a_reference(references: Sequence[Sequence[str]], outcome: str = "score") -> list[int]:
    """From 0. The user is told of the other lines, which get no such outcome."""
    rows = list(zip(*references, strict=True))
    lines = [line for line, texts in enumerate(rows) if any(map(str.strip, texts))]
    if not lines:
        raise Refused("Every line of the references is blank.")
    if others := len(rows) - len(lines):
        tell(f"{counted(others, 'line has', 'lines have')} no reference, and no {outcome}.")
    return lines


def short_names(paths: Sequence[str]) -> list[str]:
    """Without their folders, if they can then still be told apart."""
    names = [Path(path).name for path in paths]
    return names if len(set(names)) == len(names) else list(paths)


@contextmanager
def refusing(file_name: str = "") -> Iterator[None]:
    """Turns the errors by which the libraries say what is wrong with their input into refusals."""
    from scoring.metrics import Unavailable

    try:
        yield
    except (ValueError, Unavailable) as error:
        message = str(error)
        if file_name:
            separator = ", " if message.startswith("line ") else ": "
            message = f"{file_name}{separator}{message}"
        raise Refused(message) from None


def read_json(name: str) -> Any:
    from annotation.exchange.formats.tabular.jsonl import parse_json

    text = read_text(name)
    with in_file(name):
        return parse_json(text)
