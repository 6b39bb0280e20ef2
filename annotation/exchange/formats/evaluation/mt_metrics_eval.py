"""The folder layout of mt-metrics-eval, in an archive."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import IO

from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.escaping import as_file_name
from annotation.common.phrasing import counted, listed, quoted
from annotation.exchange.formats import plain_text
from annotation.exchange.formats.bundle import (
    Bundle,
    FileJudgement,
    FileJudgementSet,
    FileSegment,
    NamedJudgement,
    at,
    in_file,
)
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.decoding import decode
from annotation.exchange.formats.files import File
from annotation.exchange.formats.plain_text import PlainFile
from annotation.exchange.formats.stated_languages import language_in, may_be
from annotation.exchange.formats.tabular.numbers import read_score

SOURCE = re.compile(r"(.*/|)sources/(([a-z]{2,3}(?:_\w+)?)-([a-z]{2,3}(?:_\w+)?))\.txt")
SEGMENT_SCORES = ".seg.score"
OTHER_SCORES = re.compile(r"\.(sys|doc|domain)\.score$")


def is_layout(files: list[File]) -> bool:
    return any(SOURCE.fullmatch(file.name) for file in files)


def _plain_file(file: File) -> PlainFile:
    with in_file(file.name):
        return PlainFile.of(file.name, decode(file.read()))


def _scores_by_system(file: PlainFile) -> dict[str, list[tuple[str, float | None]]]:
    scores = defaultdict(list)
    for number, line in enumerate(file.lines, 1):
        if line:
            place = f"line {number}"
            with at(place):
                *system, score = line.rsplit(None, 1)
                if not system:
                    raise Refused("A line must have a system and a score.")
                scores[system[0]].append((place, read_score(score)))
    return scores


def _metric(stem: str, references: list[str]) -> FileJudgementSet:
    name, _, used = stem.rpartition("-")
    if not name:
        raise Refused("A metric's file is called NAME-REF.seg.score, and this one names no reference.")
    if used == "src":
        return FileJudgementSet(clean_name(name), ())
    return FileJudgementSet(clean_name(name), tuple(references if used == "all" else used.split(".")))


def read_score_file(file: PlainFile) -> Bundle:
    """One such file on its own, for texts that the project has."""
    stem = file.name.rpartition("/")[2].removesuffix(SEGMENT_SCORES)
    human = re.fullmatch(r"[a-z]{2,3}-[a-z]{2,3}(?:_\w+)?\.(.+)", stem)
    if stem.endswith("-all") and not human:
        raise Refused("Its name does not say which references “all” are. Name them, as in NAME-refA.refB.")
    judgement_set = FileJudgementSet(clean_name(human[1])) if human else _metric(stem, [])
    bundle = Bundle("segment scores of mt-metrics-eval", [], {})
    for system, scores in _scores_by_system(file).items():
        bundle.named_judgements += [
            NamedJudgement(place, judgement_set, None, number, system, score, of_lines=len(scores))
            for number, (place, score) in enumerate(scores, 1)
            if score is not None
        ]
    return bundle


def _choose_pair(files: list[File], project: TargetProject) -> re.Match[str]:
    sources = [match for file in files if (match := SOURCE.fullmatch(file.name))]
    wanted = project.source_language, project.target_language
    fitting = [source for source in sources if all(map(may_be, map(language_in, source.group(3, 4)), wanted))]
    if len(fitting) != 1:
        advice = (
            "Give just one test set, and the project's languages." if fitting else "None is the project's."
        )
        raise Refused(
            f"It has {listed((source[1] + source[2] for source in fitting or sources), 20)}. {advice}"
        )
    return fitting[0]


def _files_between(files: list[File], start: str, end: str) -> Iterator[tuple[str, PlainFile]]:
    """The files whose names start and end so, each with the part of its name in between."""
    for file in files:
        if file.name.startswith(start) and file.name.endswith(end):
            yield file.name[len(start) : -len(end)], _plain_file(file)


def _file_called(files: list[File], name: str) -> PlainFile | None:
    return next((_plain_file(file) for file in files if file.name == name), None)


def _add_scores(
    bundle: Bundle, judgement_set: FileJudgementSet, file: PlainFile, segments: list[FileSegment | None]
) -> None:
    if unknown := set(judgement_set.references or ()) - bundle.translations.keys():
        raise Refused(f"There is no reference {listed(map(quoted, sorted(unknown)))}.")
    for system, scores in _scores_by_system(file).items():
        first_place, _ = scores[0]
        with at(first_place):
            if system not in bundle.translations:
                raise Refused(f"There is no system {quoted(system)}.")
            if len(scores) != len(segments):
                raise Refused(f"{system} has {counted(len(scores), 'score')} for {len(segments):,} lines.")
        bundle.judgements.setdefault(judgement_set, []).extend(
            FileJudgement(segment, system, score)
            for segment, (_, score) in zip(segments, scores, strict=True)
            if segment and score is not None
        )


def read_layout(files: list[File], project: TargetProject) -> Bundle:
    root, pair, source_language, target_language = _choose_pair(files, project).groups()
    references = {
        clean_name(name): file for name, file in _files_between(files, f"{root}references/{pair}.", ".txt")
    }
    outputs = {
        clean_name(name): file
        for name, file in _files_between(files, f"{root}system-outputs/{pair}/", ".txt")
    }
    for name in references.keys() & outputs.keys():
        plain_text.line_up([references[name], outputs[name]])
        if references[name].lines != outputs[name].lines:
            raise Refused(f"The reference and the system that are both called {quoted(name)} differ.")
    bundle = Bundle(
        "the layout of mt-metrics-eval",
        documents=[],
        translations={name: "human" if name in references else "machine" for name in references | outputs},
        languages=(language_in(source_language), language_in(target_language)),
    )
    source = _file_called(files, f"{root}sources/{pair}.txt")
    listing = _file_called(files, f"{root}documents/{pair}.docs")
    segments = plain_text.gather(bundle, source, listing, references | outputs)
    for stem, file in _files_between(files, f"{root}human-scores/{pair}.", SEGMENT_SCORES):
        with in_file(file.name):
            _add_scores(bundle, FileJudgementSet(clean_name(stem)), file, segments)
    for stem, file in _files_between(files, f"{root}metric-scores/{pair}/", SEGMENT_SCORES):
        with in_file(file.name):
            _add_scores(bundle, _metric(stem, list(references)), file, segments)
    unread = [file for file in files if pair in file.name and OTHER_SCORES.search(file.name)]
    if unread:
        bundle.remarks.append(
            f"Only scores of segments are read, and not {counted(len(unread), 'file')} of other levels."
        )
    return bundle


def _layout_name(name: str, *, is_strict: bool = False) -> str:
    """The layout's names can hold no space. A reference's can hold no dot or dash, and two are reserved."""
    word = as_file_name(name).replace(" ", "_")
    return re.sub(r"[.-]|(?<=^all)$|(?<=^src)$", "_", word) if is_strict else word


def _document_lines(bundle: Bundle, default_name: str) -> Iterator[str]:
    """For each segment, its domain and its document."""
    names = [document.name or default_name for document in bundle.documents]
    safe_names = plain_text.file_names(names, lambda name: name.replace(" ", "_"))
    for name, document in zip(names, bundle.documents, strict=True):
        domain = "_".join(document.notes.get("domain", "").split()) or "all"
        for _ in document.segments:
            yield f"{domain}\t{safe_names[name]}"


def _score_file_stem(judgement_set: FileJudgementSet, pair: str, safe_names: dict[str, str]) -> str:
    name = _layout_name(judgement_set.name)
    if judgement_set.references is None:
        return f"human-scores/{pair}.{name.replace('.', '_')}"
    references = ".".join(safe_names[reference] for reference in judgement_set.references)
    return f"metric-scores/{pair}/{name}-{references or 'src'}"


def _score_lines(
    judgements: list[FileJudgement], segments: list[FileSegment], safe_names: dict[str, str]
) -> Iterator[str]:
    """Several scores of a text are averaged."""
    by_translation: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for judgement in judgements:
        by_translation[judgement.translation][id(judgement.segment)].append(judgement.score)
    for translation, by_segment in by_translation.items():
        for segment in segments:
            scores = by_segment.get(id(segment))
            yield f"{safe_names[translation]}\t{fmean(scores) if scores else None}"


def write_layout(bundle: Bundle, name: str, file: IO[bytes]) -> None:
    pair = "-".join(language.replace("-", "_") for language in bundle.languages)
    segments = bundle.segments
    references = {translation for translation, kind in bundle.translations.items() if kind != "machine"}
    safe_names = plain_text.file_names(
        bundle.translations,
        lambda translation: _layout_name(translation, is_strict=translation in references),
    )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        plain_text.write_lines(archive, f"sources/{pair}.txt", (segment.source for segment in segments))
        plain_text.write_lines(archive, f"documents/{pair}.docs", _document_lines(bundle, name))
        for translation, safe_name in safe_names.items():
            texts = [segment.texts.get(translation, "") for segment in segments]
            plain_text.write_lines(archive, f"system-outputs/{pair}/{safe_name}.txt", texts)
            if translation in references:
                plain_text.write_lines(archive, f"references/{pair}.{safe_name}.txt", texts)
        for judgement_set, judgements in bundle.judgements.items():
            stem = _score_file_stem(judgement_set, pair, safe_names)
            while stem + SEGMENT_SCORES in archive.NameToInfo:
                stem += "_"
            lines = _score_lines(judgements, segments, safe_names)
            plain_text.write_lines(archive, stem + SEGMENT_SCORES, lines)
