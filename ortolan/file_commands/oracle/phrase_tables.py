"""`oracle extract` and `oracle prune`, and reading the files that tables are made from."""

import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from annotation.common.phrasing import counted
from ortolan.file_commands.printing import progress, tell
from ortolan.file_commands.reading import read_parallel, refusing
from scoring.oracle import extraction, pruning
from scoring.oracle.extraction import AlignedPair
from scoring.oracle.hypotheses import Words
from scoring.oracle.moses_tables import PhraseEntry, composed, read_entries, write_entries


def tokenised(lines: list[str]) -> list[Words]:
    return [tuple(composed(line).split()) for line in lines]


def table_entries(name: str) -> Iterator[PhraseEntry]:
    with refusing(name), Path(name).open("rb") as file:
        yield from read_entries(file)


def read_corpus(source: str, target: str, alignment: str) -> list[AlignedPair]:
    files = read_parallel([source, target, alignment])
    composed_lines = {name: list(map(composed, lines)) for name, lines in files.items()}
    with refusing(alignment):
        return extraction.read_corpus(
            composed_lines[source], composed_lines[target], composed_lines[alignment]
        )


def _write(entries: Iterable[PhraseEntry], name: str | None) -> int:
    """The file is written only when all is there, so it may be the very table that is being read."""
    with tempfile.TemporaryFile() as complete:
        count = write_entries(entries, complete, packed=(name or "").endswith(".gz"))
        complete.seek(0)
        with Path(name).open("wb") if name else nullcontext(sys.stdout.buffer) as file:
            shutil.copyfileobj(complete, file)
    return count


def extract(options: Namespace) -> None:
    pairs = read_corpus(options.source, options.target, options.alignment)
    entries = extraction.extract(pairs, options.longest, partial(progress, what="Extracting"))
    count = _write(entries, options.output)
    tell(f"Extracted {counted(count, 'entry', 'entries')}.")


def prune(options: Namespace) -> None:
    files = read_parallel([options.source, options.target])
    entries = pruning.prune(
        partial(table_entries, options.table),
        tokenised(files[options.source]),
        tokenised(files[options.target]),
        options.threshold,
        options.top,
        partial(progress, what="Pruning"),
    )
    count = _write(entries, options.output)
    tell(f"Kept {counted(count, 'entry', 'entries')}.")
