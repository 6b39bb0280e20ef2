"""Reading and writing Moses's phrase tables. Faults raise ValueError with their line."""

import gzip
import io
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

SEPARATOR = "|||"
LONGEST_LINE = 100_000
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile)


class PhraseEntry(NamedTuple):
    source: str
    target: str
    # p(source | target) and p(target | source).
    inverse: float
    direct: float
    line: str


def composed(text: str) -> str:
    """An accent matches however it is encoded."""
    return unicodedata.normalize("NFC", text)


def _from_the_start(file: IO[bytes]) -> IO[bytes] | gzip.GzipFile:
    file.seek(0)
    is_packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    return gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file


def unpacked_size(file: IO[bytes], most: int) -> int:
    """Counting stops once it is past `most`."""
    stream = _from_the_start(file)
    size = 0
    try:
        while size <= most and (block := stream.read(2**20)):
            size += len(block)
    except DAMAGE:
        raise ValueError("The compressed file is damaged or cut off.") from None
    return size


def read_entries(file: IO[bytes]) -> Iterator[PhraseEntry]:
    """From the start of a plain or gzipped table."""
    # Bad bytes are let through, and fail when they are encoded again, by which time their line is known.
    stream = io.TextIOWrapper(_from_the_start(file), "utf-8", "surrogateescape")
    number = 0
    try:
        for raw in iter(lambda: stream.readline(LONGEST_LINE), ""):
            number += 1
            raw.encode()
            line = composed(raw.strip("\ufeff \t\n"))
            if not line:
                continue
            source, target, scores = line.split(SEPARATOR, 3)[:3]
            inverse, _, direct = scores.split(None, 3)[:3]
            entry = PhraseEntry(
                " ".join(source.split()), " ".join(target.split()), float(inverse), float(direct), line
            )
            are_probabilities = 0 <= entry.inverse <= 1.001 and 0 <= entry.direct <= 1.001
            if not entry.source or not are_probabilities or "\0" in line:
                raise ValueError
            yield entry
    except UnicodeEncodeError:
        raise ValueError(f"line {number}: It is not UTF-8.") from None
    except ValueError:
        raise ValueError(
            f"line {number}: A table's line is “source ||| target ||| scores”, of which the first "
            "and the third are probabilities from 0 to 1."
        ) from None
    except DAMAGE:
        raise ValueError(f"line {number + 1}: The compressed file is damaged or cut off here.") from None
    finally:
        # Or it would close the file, which is read more than once.
        if not stream.closed:
            stream.detach()


def write_entries(entries: Iterable[PhraseEntry], file: IO[bytes], *, packed: bool) -> int:
    """Returns how many there were."""
    count = 0
    stream = gzip.GzipFile(fileobj=file, mode="wb", compresslevel=3) if packed else file
    lines = []
    for count, entry in enumerate(entries, 1):
        lines.append(entry.line + "\n")
        if count % 10_000 == 0:
            stream.write("".join(lines).encode())
            lines.clear()
    stream.write("".join(lines).encode())
    if packed:
        stream.close()
    return count
