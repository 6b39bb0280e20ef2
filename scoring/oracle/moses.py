"""Moses's phrase tables, traces and n-best lists. Faults raise ValueError with their line."""

import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, NamedTuple

SEPARATOR = "|||"
LONGEST_LINE = 100_000
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile)
SPAN_MARK = re.compile(r"\|(\d+)-(\d+)(?:,[^|\s]*)?\|")
SPAN_PAIR = re.compile(r"(\d+)(?:-(\d+))?=(\d+)(?:-(\d+))?")
# Moses's regression tests keep n-best lists under such keys.
KEYED_ENTRY = re.compile(r"TRANSLATION_(\d+)_NBEST_\d+=")

Words = tuple[str, ...]


class PhraseEntry(NamedTuple):
    source: str
    target: str
    # p(source | target) and p(target | source).
    inverse: float
    direct: float
    line: str


class Biphrase(NamedTuple):
    # The span of the source, with its end left out.
    start: int
    end: int
    source: str
    target: Words
    is_rewritten: bool = False


Hypothesis = tuple[Biphrase, ...]


def composed(text: str) -> str:
    """An accent matches however it is encoded."""
    return unicodedata.normalize("NFC", text)


def words_of(hypothesis: Hypothesis) -> list[str]:
    return [word for each in hypothesis for word in each.target]


def _from_the_start(file: IO[bytes]) -> IO[bytes] | gzip.GzipFile:
    file.seek(0)
    is_packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    return gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file


def unpacked_size(file: IO[bytes], most: int) -> int:
    """Counting stops once it is past `most`."""
    stream, size = _from_the_start(file), 0
    try:
        while size <= most and (block := stream.read(2**20)):
            size += len(block)
    except DAMAGE:
        raise ValueError("The compressed file is damaged or cut off.") from None
    return size


def read_entries(file: IO[bytes]) -> Iterator[PhraseEntry]:
    """From the start of a plain or gzipped table."""
    # Bad bytes are let through, and fail when they are encoded again, by which time their line is known.
    stream, number = io.TextIOWrapper(_from_the_start(file), "utf-8", "surrogateescape"), 0
    try:
        for raw in iter(lambda: stream.readline(LONGEST_LINE), ""):
            number += 1
            raw.encode()
            if not (line := composed(raw.strip("\ufeff \t\n"))):
                continue
            source, target, scores = line.split(SEPARATOR, 3)[:3]
            inverse, _, direct = scores.split(None, 3)[:3]
            entry = PhraseEntry(
                " ".join(source.split()), " ".join(target.split()), float(inverse), float(direct), line
            )
            if (
                not entry.source
                or not 0 <= entry.inverse <= 1.001
                or not 0 <= entry.direct <= 1.001
                or "\0" in line
            ):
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


def _from_trace(text: str) -> Iterator[tuple[int, int, Words]]:
    *pieces, rest = SPAN_MARK.split(text)
    if rest.strip():
        raise ValueError("Every phrase must be followed by its span, as in “on both |4-5|”.")
    for target, first, last in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        yield int(first), int(last) + 1, tuple(target.split())


def _from_pairs(text: str, field: str) -> Iterator[tuple[int, int, Words]]:
    words, done = tuple(text.split()), 0
    for first, last, start, end in sorted(SPAN_PAIR.findall(field), key=lambda each: int(each[2])):
        if int(start) != done:
            break
        yield int(first), int(last or first) + 1, words[done : (done := int(end or start) + 1)]
    if done != len(words):
        raise ValueError("Its spans do not cover the translation exactly once.")


def _seed(fields: list[str], source: Words) -> Hypothesis:
    pairs = next(
        (each for each in fields[1:] if each.split() and all(map(SPAN_PAIR.fullmatch, each.split()))), ""
    )
    spans = list(
        _from_pairs(fields[0], pairs) if pairs and not SPAN_MARK.search(fields[0]) else _from_trace(fields[0])
    )
    ordered = sorted(each[:2] for each in spans)
    if [0, *(end for _, end in ordered)] != [*(start for start, _ in ordered), len(source)] or any(
        start >= end for start, end in ordered
    ):
        raise ValueError(f"Its spans do not cover the {len(source)} words of the source exactly once.")
    return tuple(Biphrase(start, end, " ".join(source[start:end]), target) for start, end, target in spans)


def read_seeds(lines: Sequence[str], sources: Sequence[Words]) -> list[Hypothesis]:
    """From a trace with a line per sentence, or from the first entries of an n-best list."""
    seeds: dict[int, Hypothesis] = {}
    is_list = any(SEPARATOR in line for line in lines)
    for number, line in enumerate(lines, 1):
        is_passed_over = is_list and (
            not line.strip() or (SEPARATOR not in line and re.match(r"[A-Z][A-Z_\d]* ?[=~]", line))
        )
        if is_passed_over or (not is_list and number > len(sources) and not line.strip()):
            continue
        key, *fields = (
            KEYED_ENTRY.sub(rf"\1{SEPARATOR}", line).split(SEPARATOR) if is_list else (str(number - 1), line)
        )
        try:
            if not fields or not key.strip().isdecimal():
                raise ValueError("An n-best entry starts with its sentence's number and “|||”.")
            if int(key) >= len(sources):
                raise ValueError(f"It is for sentence {int(key) + 1}, and the source has {len(sources)}.")
            if int(key) not in seeds:
                seeds[int(key)] = _seed(fields, sources[int(key)])
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    if missing := [at + 1 for at, source in enumerate(sources) if source and at not in seeds]:
        raise ValueError(f"It has no translation of sentence {missing[0]}.")
    return [seeds.get(at, ()) for at in range(len(sources))]


def write_entries(entries: Iterable[PhraseEntry], file: IO[bytes], *, packed: bool) -> int:
    count, stream = 0, gzip.GzipFile(fileobj=file, mode="wb", compresslevel=3) if packed else file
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
