"""Parallel plain-text files, a segment per line, with an optional list of documents."""

import math
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import PurePosixPath
from statistics import median
from typing import IO

from annotation.common.cleaning import clean_name, clean_text
from annotation.common.errors import BadInput, Refused
from annotation.common.escaping import as_file_name
from annotation.common.languages import language_name
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileSegment, at, in_file
from annotation.exchange.formats.choices import Choices, ColumnRole, TargetProject
from annotation.exchange.formats.decoding import split_lines
from annotation.exchange.formats.stated_languages import language_in, may_be

FORMAT_NAME = "parallel text"
# All that any reader might take for the end of a line.
LINE_BREAKS = re.compile("\r\n|[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
PAIR = re.compile(r"(?<![a-z0-9])([a-z]{2})-([a-z]{2})(?![a-z0-9])")
WMT_START = re.compile(r"^[^.]+\.[a-z]{2}-[a-z]{2}\.(?=.)")
# Endings that are language codes too, but rarely mean one.
NO_LANGUAGES = ("mt", "ht", "tk", "pe", "id")


@dataclass
class PlainFile:
    name: str
    lines: list[str]
    role: ColumnRole | None = None

    @classmethod
    def of(cls, name: str, text: str) -> "PlainFile":
        lines = split_lines(text)
        for number, line in enumerate(lines):
            try:
                lines[number] = clean_text(line)
            except Refused as refusal:
                raise BadInput(f"line {number + 1}", str(refusal)) from None
        return cls(name, lines)


def _words(name: str) -> set[str]:
    return set(re.split(r"[\W_]+", name.lower()))


def _stem(name: str) -> PurePosixPath:
    return PurePosixPath(re.sub(r"(?i)\.txt$", "", PurePosixPath(name).name) or name)


def _language(name: str) -> str:
    ending = str(_stem(name)).rpartition(".")[2]
    return language_in(ending) if re.fullmatch("[a-z]{2}", ending) and ending not in NO_LANGUAGES else ""


def _role_by_name(name: str) -> ColumnRole | None:
    folder = PurePosixPath(name).parent.name.lower()
    if folder in ("references", "translations", "systems", "system-outputs"):
        return ColumnRole.TRANSLATION
    words = _words(PurePosixPath(name).name) | {folder}
    if words & {"docs", "documents", "docids"}:
        return ColumnRole.DOCUMENT
    return ColumnRole.SOURCE if words & {"src", "source", "sources"} else None


def foreign_to(name: str, project: TargetProject) -> str:
    """Why the file's name shows that it is for another language pair, or empty."""
    ours = project.source_language, project.target_language
    for pair in PAIR.findall(name):
        found = [language_in(each) for each in pair]
        if all(found) and not all(map(may_be, found, ours)) and not _language(name):
            return f"its name says {' to '.join(map(language_name, found))}"
    is_source = _role_by_name(name) == ColumnRole.SOURCE
    wanted = ours[:1] if is_source else ours[1:] if _kind(name) else ours
    if not any(may_be(_language(name), each) for each in wanted):
        return f"its name says {language_name(_language(name))}"
    return ""


def _kind(name: str) -> str | None:
    words = _words(name)
    if PurePosixPath(name).parent.name == "translations":
        return "human"
    if words & {"outputs", "systems"}:
        return "machine"
    if any(re.fullmatch(r"ref(erence)?s?\w?", word) for word in words):
        return "human"
    is_from_wmt = "test" in name and WMT_START.match(PurePosixPath(name).name)
    return "machine" if is_from_wmt or words & {"hyp", "mt", "out", "output", "sys", "system"} else None


def _translation_name(name: str) -> str:
    """Without the ending, and without the test set and languages that WMT puts before a system's name."""
    if PurePosixPath(name).parent.name in ("translations", "systems"):
        return clean_name(str(_stem(name)))
    stem = _stem(name).stem if _language(name) else str(_stem(name))
    return clean_name(WMT_START.sub("", stem))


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


def _assign_roles(files: list[PlainFile], choices: Choices, project: TargetProject) -> None:
    chosen = {name_key(name): role for name, role in choices.roles.items()}
    for file in files:
        file.role = chosen.get(name_key(file.name))
        if file.role is None:
            if reason := foreign_to(file.name, project):
                raise Refused(f"{file.name} is not for this project: {reason}. If it is, say what it holds.")
            file.role = _role_by_name(file.name)
            if file.role == ColumnRole.SOURCE and ColumnRole.SOURCE in chosen.values():
                file.role = ColumnRole.TRANSLATION
    undecided = [file for file in files if file.role is None]
    for file in undecided:
        file.role = ColumnRole.TRANSLATION
    if any(file.role == ColumnRole.SOURCE for file in files):
        return
    languages = [(file, _language(file.name)) for file in undecided]
    likely = [
        file
        for file, own in languages
        if own and project.source_language and may_be(own, project.source_language)
    ]
    likely = (
        likely
        if len(likely) == 1 and not may_be(project.source_language, project.target_language or "-")
        else []
    )
    if project.has_sources:
        # Otherwise they are all translations of the project's text, and must be as long as it is.
        likely = likely or [file for file in undecided if project.has_sources(file.lines)]
    elif not likely:
        likely = [file for file in undecided if not _kind(file.name)]
    for file in likely[:1]:
        file.role = ColumnRole.SOURCE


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
                *domain, name = line.split(None if by_space and line else "\t")
                name = clean_name(name)
                if name in documents and documents[name] is not by_line[-1]:
                    raise Refused(f"The lines of the document {quoted(name)} do not stand together.")
            notes = {"domain": domain[0]} if domain and domain[0] != "all" else {}
            by_line.append(documents.setdefault(name, FileDocument(name, notes=notes)))
    return by_line


def gather(
    bundle: Bundle, source: PlainFile | None, listing: PlainFile | None, translations: dict[str, PlainFile]
) -> list[FileSegment | None]:
    """Fills the bundle's documents. Returns the segment of each line, or None for one blank in every file."""
    line_up([*filter(None, [source, *translations.values(), listing])])
    size = len((source or next(iter(translations.values()))).lines)
    holders = documents_by_line(listing) if listing else [FileDocument(None)] * size
    segments: list[FileSegment | None] = []
    for index, document in enumerate(holders):
        texts = {name: file.lines[index] for name, file in translations.items() if file.lines[index]}
        if source and not source.lines[index]:
            if texts:
                other = translations[next(iter(texts))].name
                raise Refused(
                    f"The files part at line {index + 1:,}: it is blank in {source.name}, but not in {other}."
                )
            segments.append(None)
            continue
        segment = FileSegment(f"line {index + 1}", source.lines[index] if source else "", texts)
        segments.append(segment)
        if not document.segments:
            bundle.documents.append(document)
        document.segments.append(segment)
    last_filled = max((index for index, kept in enumerate(segments) if kept), default=0)
    if None in segments[:last_filled]:
        bundle.remarks.append(
            "Lines that are blank in every file are left out, and the others keep their numbers."
        )
        for number, kept in enumerate(segments, 1):
            if kept:
                kept.notes["line"] = str(number)
    return segments


def _only(files: list[PlainFile], role: ColumnRole) -> PlainFile | None:
    with_role = [file for file in files if file.role == role]
    if len(with_role) > 1:
        raise Refused(f"Only one file can be the {role}, not {listed(file.name for file in with_role)}.")
    return next(iter(with_role), None)


def read_plain(files: list[PlainFile], choices: Choices, project: TargetProject) -> Bundle:
    _assign_roles(files, choices, project)
    source = _only(files, ColumnRole.SOURCE)
    listing = _only(files, ColumnRole.DOCUMENT)
    translations: dict[str, PlainFile] = {}
    for file in files:
        if file.role != ColumnRole.TRANSLATION:
            continue
        name = _translation_name(file.name)
        other = translations.setdefault(name, file)
        if other is not file:
            raise Refused(f"{other.name} and {file.name} would both be called {quoted(name)}. Rename one.")
    if not source and not (translations and project.has_sources):
        raise Refused(
            f"None of {listed(file.name for file in files)} is the source, and the project has none yet."
        )
    kinds = {name: _kind(file.name) for name, file in translations.items()}
    # Beside a file that calls itself a reference, the others are systems.
    usual = "machine" if "human" in kinds.values() else None
    bundle = Bundle(FORMAT_NAME, [], {name: kind or usual for name, kind in kinds.items()})
    targets = {_language(file.name) for file in translations.values()} - {""}
    stated_source = _language(source.name) if source else ""
    stated_target = targets.pop() if len(targets) == 1 else ""
    bundle.languages = (
        "" if project.source_language else stated_source,
        "" if project.target_language else stated_target,
    )
    bundle.remarks += [
        f"Source: {source.name}." if source else "There is no source, so lines follow the project's."
    ]
    if translations:
        bundle.remarks.append(f"Translations: {listed(translations, 30)}.")
    if listing:
        bundle.remarks.append(f"Documents are named by {listing.name}.")
    gather(bundle, source, listing, translations)
    return bundle


def write_lines(archive: zipfile.ZipFile, path: str, texts: Iterable[str]) -> None:
    with archive.open(path, "w", force_zip64=True) as entry:
        entry.write("".join(LINE_BREAKS.sub(" ", text) + "\n" for text in texts).encode())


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


def write_plain(bundle: Bundle, file: IO[bytes]) -> None:
    segments = bundle.segments
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        write_lines(archive, "source.txt", (segment.source for segment in segments))
        write_lines(
            archive,
            "documents.txt",
            (document.name or "" for document in bundle.documents for _ in document.segments),
        )
        for name, safe in file_names(bundle.translations, as_file_name).items():
            folder = "systems" if bundle.translations[name] == "machine" else "translations"
            write_lines(
                archive, f"{folder}/{safe}.txt", (segment.texts.get(name, "") for segment in segments)
            )
