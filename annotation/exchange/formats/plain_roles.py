"""Tells which of several plain-text files is the source and which names the documents, and reads them so."""

import re
from itertools import pairwise
from pathlib import PurePosixPath

from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats import plain_names
from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.formats.choices import Choices, ColumnRole, TargetProject
from annotation.exchange.formats.plain_text import DOCUMENTS_FILE, SOURCE_FILE, PlainFile, gather
from annotation.exchange.formats.questions import Answer, Question
from annotation.exchange.formats.stated_languages import may_be

FORMAT_NAME = "parallel text"
SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”“»)]?$")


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
