"""Parallel plain-text files, a segment per line, with an optional list of documents."""

import math
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from statistics import median
from typing import IO

from annotation.common.cleaning import clean_name, clean_text
from annotation.common.errors import BadInput, Refused
from annotation.common.escaping import as_file_name
from annotation.common.joins import JOINED
from annotation.common.phrasing import counted, quoted
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileSegment, at, in_file
from annotation.exchange.formats.canary import CANARY, TRANSLATED_CANARY
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.decoding import split_lines
from annotation.exchange.formats.plain_manifest import FileFacts, manifest_of_texts, write_manifest

# All that any reader might take for the end of a line.
LINE_BREAKS = re.compile("\r\n|[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
CANARY_REMARK = "Left out: the canary line, which is no text to rate. The other lines keep their numbers."
# What mt-metrics-eval writes for an empty output.
NO_TRANSLATION = "[No translation supplied]"
# The files of our own export, beside its folders of translations.
SOURCE_FILE = "source.txt"
DOCUMENTS_FILE = "documents.txt"


@dataclass
class PlainFile:
    name: str
    lines: list[str]
    role: ColumnRole | None = None
    # By index, the lines in which cleaning has moved the words. Error spans count in these.
    as_written: dict[int, str] = field(default_factory=dict)
    # If it is from one of our exports.
    facts: FileFacts | None = None

    @classmethod
    def of(cls, name: str, text: str) -> "PlainFile":
        return cls.of_lines(name, split_lines(text))

    def is_missing(self, index: int) -> bool:
        """Whether the line is a gap. Any other blank line of a system is an empty output."""
        return self.facts is not None and not self.lines[index] and index + 1 in self.facts.missing_lines

    def text(self, index: int) -> str:
        is_joined = self.facts is not None and index + 1 in self.facts.joined_lines
        return self.lines[index] or (JOINED if is_joined else "")

    @classmethod
    def of_lines(cls, name: str, lines: list[str]) -> "PlainFile":
        file = cls(name, lines)
        for index, line in enumerate(lines):
            try:
                cleaned = clean_text(line)
            except Refused as refusal:
                raise BadInput(f"line {index + 1}", str(refusal)) from None
            if not line.startswith(cleaned):
                file.as_written[index] = line
            lines[index] = "" if cleaned == NO_TRANSLATION else cleaned
        return file


def _length_ratios(lines: Sequence[str], others: Sequence[str]) -> list[float]:
    return [math.log((len(line) + 5) / (len(other) + 5)) for line, other in zip(lines, others, strict=False)]


def _parting(longer: Sequence[str], shorter: Sequence[str]) -> int:
    """The index from which the lengths of the lines fit better if the longer file is taken to be ahead."""
    in_step = _length_ratios(longer, shorter)
    shifted = _length_ratios(longer[len(longer) - len(shorter) :], shorter)
    usual = median([*in_step, *shifted] or [0])
    line_costs = (
        abs(ratio - usual) - abs(shifted_ratio - usual)
        for ratio, shifted_ratio in zip(in_step, shifted, strict=True)
    )
    costs = list(accumulate(line_costs, initial=0))
    return min(reversed(range(len(costs))), key=costs.__getitem__)


def _where_they_part(file: PlainFile, other: PlainFile) -> str:
    if ColumnRole.DOCUMENT in (file.role, other.role):
        return ""
    shorter, longer = sorted((file.lines, other.lines), key=len)
    index = _parting(longer, shorter)

    def line_in(lines: list[str]) -> str:
        return quoted(lines[index]) if index < len(lines) else "the end"

    return f" They seem to part at line {index + 1:,}: {line_in(file.lines)} against {line_in(other.lines)}."


def line_up(files: Sequence[PlainFile]) -> None:
    """Blank lines at the end are dropped only where that makes the files agree."""
    ends_in_blank = files[0].lines[-1:] == [""]
    size = min(len(file.lines) for file in files) if ends_in_blank else len(files[0].lines)
    for file in files:
        if len(file.lines) < size or any(file.lines[size:]):
            other = next(other for other in files if len(other.lines) == size)
            raise Refused(
                f"{file.name} has {counted(len(file.lines), 'line')}, but {other.name} has {size:,}."
                + _where_they_part(file, other)
            )
    for file in files:
        del file.lines[size:]


def documents_by_line(listing: PlainFile) -> list[FileDocument]:
    """A line is a name, or a domain and a name."""
    by_space = listing.name.endswith(".docs") and all(
        len(line.split()) == 2 for line in listing.lines if line
    )
    documents: dict[str, FileDocument] = {}
    by_line: list[FileDocument] = []
    with in_file(listing.name):
        for number, line in enumerate(listing.lines, 1):
            if by_line and line in ("", listing.lines[number - 2]):
                by_line.append(by_line[-1])
                continue
            with at(f"line {number}"):
                *domains, name = line.split(None if by_space and line else "\t")
                name = clean_name(name)
                if name in documents and documents[name] is not by_line[-1]:
                    raise Refused(f"The lines of the document {quoted(name)} do not stand together.")
                domain = clean_name(domains[0]) if domains and domains[0] not in ("", "all") else ""
            by_line.append(documents.setdefault(name, FileDocument(name, domain=domain)))
    return by_line


def _starts_with_canary(source: PlainFile | None, translations: Iterable[PlainFile]) -> bool:
    if source:
        return any(CANARY.match(line) for line in source.lines[:1])
    return any(TRANSLATED_CANARY.match(line) for file in translations for line in file.lines[:1])


def _number_lines(segments: list[FileSegment | None]) -> None:
    for number, segment in enumerate(segments, 1):
        if segment:
            segment.notes["line"] = str(number)


def gather(
    bundle: Bundle, source: PlainFile | None, listing: PlainFile | None, translations: dict[str, PlainFile]
) -> list[FileSegment | None]:
    """Fills the bundle's documents. Returns the segment of each line, or None for one that has none."""
    line_up([*filter(None, [source, *translations.values(), listing])])
    size = len((source or next(iter(translations.values()))).lines)
    holders = documents_by_line(listing) if listing else [FileDocument(None)] * size
    has_canary = _starts_with_canary(source, translations.values())
    segments: list[FileSegment | None] = []
    for index, document in enumerate(holders):
        texts = {name: file.text(index) for name, file in translations.items() if not file.is_missing(index)}
        if has_canary and index == 0:
            bundle.remarks.append(CANARY_REMARK)
            if source or listing:
                segments.append(None)
                continue
            # With nothing but its lines to place a file by, this one has to hold its place.
            texts = {}
        if source and not source.lines[index]:
            if filled := [file.name for file in translations.values() if file.lines[index]]:
                raise Refused(
                    f"The files part at line {index + 1:,}: "
                    f"it is blank in {source.name}, but not in {filled[0]}."
                )
            segments.append(None)
            continue
        segment = FileSegment(f"line {index + 1}", source.lines[index] if source else "", texts)
        segments.append(segment)
        if not document.segments:
            bundle.documents.append(document)
        document.segments.append(segment)
    last_filled = max((index for index, segment in enumerate(segments) if segment), default=0)
    first_text = 1 if has_canary else 0
    if None in segments[first_text:last_filled]:
        bundle.remarks.append(
            "Lines that are blank in every file are left out, and the others keep their numbers."
        )
    if None in segments[:last_filled]:
        _number_lines(segments)
    if not bundle.documents:
        raise Refused("The files hold no text to import.")
    return segments


def write_lines(archive: zipfile.ZipFile, path: str, texts: Iterable[str]) -> None:
    with archive.open(path, "w", force_zip64=True) as entry:
        entry.write("".join(LINE_BREAKS.sub(" ", text) + "\n" for text in texts).encode())


def lines_of(segments: Iterable[FileSegment], translation: str) -> Iterator[str]:
    """A gap and a joined segment are blank."""
    texts = (segment.texts.get(translation, "") for segment in segments)
    return ("" if text == JOINED else text for text in texts)


def file_names(names: Iterable[str], make_safe: Callable[[str], str]) -> dict[str, str]:
    """A different one for each, even on a file system that ignores case."""
    safe_names: dict[str, str] = {}
    taken: set[str] = set()
    for name in names:
        safe_names[name] = make_safe(name)
        while safe_names[name].casefold() in taken:
            safe_names[name] += "_"
        taken.add(safe_names[name].casefold())
    return safe_names


def _document_line(document: FileDocument) -> str:
    return "\t".join(filter(None, [document.domain, document.name]))


def write_plain(bundle: Bundle, file: IO[bytes]) -> None:
    segments = bundle.segments
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        write_lines(archive, SOURCE_FILE, (segment.source for segment in segments))
        write_lines(
            archive,
            DOCUMENTS_FILE,
            (_document_line(document) for document in bundle.documents for _ in document.segments),
        )
        paths = {}
        for name, safe in file_names(bundle.translations, as_file_name).items():
            folder = "systems" if bundle.translations[name] == "machine" else "translations"
            paths[name] = f"{folder}/{safe}.txt"
            write_lines(archive, paths[name], lines_of(segments, name))
        write_manifest(archive, manifest_of_texts(bundle, paths))
