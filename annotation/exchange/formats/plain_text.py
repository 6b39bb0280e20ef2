"""Parallel plain-text files, a segment per line, with an optional list of documents."""

import math
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from pathlib import PurePosixPath
from statistics import median
from typing import IO

from annotation.common.cleaning import clean_name, clean_text
from annotation.common.errors import BadInput, Refused
from annotation.common.escaping import as_file_name
from annotation.common.joins import JOINED
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats import plain_names
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileSegment, at, in_file
from annotation.exchange.formats.canary import CANARY, TRANSLATED_CANARY
from annotation.exchange.formats.choices import Choices, ColumnRole, TargetProject
from annotation.exchange.formats.decoding import split_lines
from annotation.exchange.formats.plain_manifest import FileFacts, manifest_of_texts, write_manifest
from annotation.exchange.formats.questions import Answer, Question
from annotation.exchange.formats.stated_languages import may_be

FORMAT_NAME = "parallel text"
# All that any reader might take for the end of a line.
LINE_BREAKS = re.compile("\r\n|[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
CANARY_REMARK = "Left out: the canary line, which is no text to rate. The other lines keep their numbers."
# What mt-metrics-eval writes for an empty output.
NO_TRANSLATION = "[No translation supplied]"
SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”“»)]?$")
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


def _role_question(text: str, *readings: tuple[PlainFile, ColumnRole]) -> Question:
    labels = {
        ColumnRole.SOURCE: "is the source",
        ColumnRole.DOCUMENT: "names the documents",
        ColumnRole.TRANSLATION: "is a translation",
    }
    answers = [
        Answer(label=f"{file.name} {labels[role]}", option="column", value=f"{file.name}={role}")
        for file, role in readings
    ]
    return Question(text, answers)


def _lists_documents(file: PlainFile) -> bool:
    """Of a file whose name hints at it. Names repeat from line to line, and are no sentences."""
    lines = list(filter(None, file.lines))
    repeats = sum(line == before for before, line in pairwise(lines))
    sentences = sum(bool(SENTENCE_END.search(line)) or line.count(" ") > 3 for line in lines)
    if 2 * sentences > len(lines) and 4 * repeats < len(lines):
        return False
    are_identifiers = all(re.fullmatch(r"(\S+\t)?\S*[\d_]\S*", line) for line in lines)
    if not sentences and (repeats or are_identifiers):
        return True
    raise _role_question(
        f"{file.name} may name each line's document, or be a translation.",
        (file, ColumnRole.DOCUMENT),
        (file, ColumnRole.TRANSLATION),
    )


def _in_source_language(files: list[PlainFile], project: TargetProject) -> list[PlainFile]:
    source_language, target_language = project.languages
    if not source_language or (target_language and may_be(source_language, target_language)):
        return []
    languages = [plain_names.language_of(file.name) for file in files]
    return [
        file
        for file, language in zip(files, languages, strict=True)
        if language and may_be(language, source_language)
    ]


def _hinted_sources(files: list[PlainFile]) -> list[PlainFile]:
    return [file for file in files if plain_names.hinted_role(file.name) == ColumnRole.SOURCE]


def _source_for_new_project(files: list[PlainFile]) -> PlainFile | None:
    """The first that does not call itself a translation, unless another one's name claims the role."""
    candidates = [file for file in files if not plain_names.stated_kind(file.name)]
    named = [file for file in candidates if plain_names.is_language_pair(file.name)]
    if len(named) == 1:
        return named[0]
    hinted = _hinted_sources(files)
    first = next(iter(candidates or hinted), None)
    rivals = [file for file in hinted if file is not first]
    if first and rivals:
        readings = [(file, ColumnRole.SOURCE) for file in (first, *rivals)]
        raise _role_question("The files' names leave open which is the source.", *readings)
    return first


def _source_for_known_project(
    files: list[PlainFile], project: TargetProject, *, has_listing: bool
) -> PlainFile | None:
    """None if all of them translate the project's own text."""
    for file in files:
        if project.has_sources and project.has_sources(file.lines):
            return file
    for file in _hinted_sources(files):
        filled_lines = sum(map(bool, file.lines))
        could_translate = filled_lines - 1 <= project.segment_count <= len(file.lines)
        if not could_translate and not has_listing:
            return file
        raise _role_question(
            f"{file.name} may be a new source, or a translation of the project's.",
            (file, ColumnRole.SOURCE),
            (file, ColumnRole.TRANSLATION),
        )
    return None


def _assign_roles(files: list[PlainFile], choices: Choices, project: TargetProject) -> None:
    chosen = {name_key(name): role for name, role in choices.roles.items()}
    taken = {chosen.get(name_key(file.name)) for file in files}
    for file in files:
        file.role = chosen.get(name_key(file.name))
        if file.role is None:
            if reason := plain_names.foreign_to(file.name, project):
                raise Refused(f"{file.name} is not for this project: {reason}. If it is, say what it holds.")
            stated = plain_names.stated_role(file.name)
            file.role = ColumnRole.TRANSLATION if stated and stated in taken else stated
    undecided = [file for file in files if file.role is None]
    for file in undecided:
        file.role = ColumnRole.TRANSLATION
    for file in undecided:
        is_hinted = plain_names.hinted_role(file.name) == ColumnRole.DOCUMENT
        if is_hinted and not _only(files, ColumnRole.DOCUMENT) and _lists_documents(file):
            file.role = ColumnRole.DOCUMENT
    if _only(files, ColumnRole.SOURCE):
        return
    undecided = [file for file in undecided if file.role == ColumnRole.TRANSLATION]
    by_language = _in_source_language(undecided, project)
    source: PlainFile | None
    if len(by_language) == 1:
        source = by_language[0]
    elif project.has_sources:
        has_listing = _only(files, ColumnRole.DOCUMENT) is not None
        source = _source_for_known_project(undecided, project, has_listing=has_listing)
    else:
        source = _source_for_new_project(undecided)
    if source:
        source.role = ColumnRole.SOURCE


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


def _only(files: list[PlainFile], role: ColumnRole) -> PlainFile | None:
    with_role = [file for file in files if file.role == role]
    if len(with_role) > 1:
        raise Refused(f"Only one file can be the {role}, not {listed(file.name for file in with_role)}.")
    return next(iter(with_role), None)


def _kinds(translations: dict[str, PlainFile], files: list[PlainFile]) -> dict[str, str | None]:
    is_own_export = {SOURCE_FILE, DOCUMENTS_FILE} <= {PurePosixPath(file.name).name for file in files}
    kinds = {name: plain_names.stated_kind(file.name) for name, file in translations.items()}
    has_reference = "human" in kinds.values()
    for name, file in translations.items():
        if file.facts:
            kinds[name] = file.facts.kind
        elif is_own_export and plain_names.folder_of(file.name) == "translations":
            kinds[name] = "human"
        elif has_reference:
            # A reference is there to have systems compared with it.
            kinds[name] = kinds[name] or "machine"
    return kinds


def read_plain(files: list[PlainFile], choices: Choices, project: TargetProject) -> Bundle:
    _assign_roles(files, choices, project)
    source = _only(files, ColumnRole.SOURCE)
    listing = _only(files, ColumnRole.DOCUMENT)
    translations: dict[str, PlainFile] = {}
    for file in files:
        if file.role != ColumnRole.TRANSLATION:
            continue
        name = plain_names.translation_name(file.name)
        other = translations.setdefault(name, file)
        if other is not file:
            raise Refused(f"{other.name} and {file.name} would both be called {quoted(name)}. Rename one.")
    if not source and not (translations and project.has_sources):
        raise Refused(
            f"None of {listed(file.name for file in files)} is the source, and the project has none yet."
        )
    bundle = Bundle(FORMAT_NAME, [], _kinds(translations, files))
    targets = {plain_names.language_of(file.name) for file in translations.values()} - {""}
    stated_source = plain_names.language_of(source.name) if source else ""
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
    if systems := [name for name, kind in bundle.translations.items() if kind == "machine"]:
        bundle.remarks.append(f"By the files' names, this is machine output: {listed(systems, 30)}.")
    if listing:
        bundle.remarks.append(f"Documents are named by {listing.name}.")
    gather(bundle, source, listing, translations)
    return bundle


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
