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


def is_layout(files: list[File]) -> bool:
    return any(SOURCE.fullmatch(file.name) for file in files)


def _lines(file: File) -> PlainFile:
    with in_file(file.name):
        return PlainFile.of(file.name, decode(file.read()))


def _blocks(file: PlainFile) -> dict[str, list[tuple[str, float | None]]]:
    blocks = defaultdict(list)
    for number, line in enumerate(file.lines, 1):
        if line:
            with at(place := f"line {number}"):
                *system, score = line.rsplit(None, 1)
                if not system:
                    raise Refused("A line must have a system and a score.")
                blocks[system[0]].append((place, read_score(score)))
    return blocks


def _metric(stem: str, references: list[str]) -> FileJudgementSet:
    name, _, used = stem.rpartition("-")
    if not name:
        raise Refused("A metric's file is called NAME-REF.seg.score, and this one names no reference.")
    return FileJudgementSet(
        clean_name(name), () if used == "src" else tuple(references if used == "all" else used.split("."))
    )


def read_score_file(file: PlainFile) -> Bundle:
    """One such file on its own, for texts that the project has."""
    stem = file.name.rpartition("/")[2].removesuffix(SEGMENT_SCORES)
    human = re.fullmatch(r"[a-z]{2,3}-[a-z]{2,3}(?:_\w+)?\.(.+)", stem)
    if stem.endswith("-all") and not human:
        raise Refused("Its name does not say which references “all” are. Name them, as in NAME-refA.refB.")
    judgement_set = FileJudgementSet(clean_name(human[1])) if human else _metric(stem, [])
    bundle = Bundle("segment scores of mt-metrics-eval", [], {})
    for system, scores in _blocks(file).items():
        bundle.named_judgements += [
            NamedJudgement(place, judgement_set, None, number, system, score, of_lines=len(scores))
            for number, (place, score) in enumerate(scores, 1)
            if score is not None
        ]
    return bundle


def _choose_pair(files: list[File], project: TargetProject) -> re.Match[str]:
    found = [match for file in files if (match := SOURCE.fullmatch(file.name))]
    wanted = project.source_language, project.target_language
    fitting = [each for each in found if all(map(may_be, map(language_in, each.group(3, 4)), wanted))]
    if len(fitting) != 1:
        advice = (
            "Give just one test set, and the project's languages." if fitting else "None is the project's."
        )
        raise Refused(f"It has {listed((each[1] + each[2] for each in fitting or found), 20)}. {advice}")
    return fitting[0]


def read_layout(files: list[File], project: TargetProject) -> Bundle:
    chosen = _choose_pair(files, project)
    root, pair = chosen.group(1, 2)

    def named(start: str, end: str) -> Iterator[tuple[str, PlainFile]]:
        for file in files:
            if file.name.startswith(root + start) and file.name.endswith(end):
                yield file.name[len(root + start) : -len(end)], _lines(file)

    bundle = Bundle("the layout of mt-metrics-eval", [], {}, (language_in(chosen[3]), language_in(chosen[4])))
    references = {clean_name(name): file for name, file in named(f"references/{pair}.", ".txt")}
    outputs = {clean_name(name): file for name, file in named(f"system-outputs/{pair}/", ".txt")}
    for name in references.keys() & outputs.keys():
        plain_text.line_up([references[name], outputs[name]])
        if references[name].lines != outputs[name].lines:
            raise Refused(f"The reference and the system that are both called {quoted(name)} differ.")
    bundle.translations = {
        name: "human" if name in references else "machine" for name in references | outputs
    }
    source, listing = (
        next((file for rest, file in named(f"{folder}/{pair}", end) if not rest), None)
        for folder, end in (("sources", ".txt"), ("documents", ".docs"))
    )
    segments = plain_text.gather(bundle, source, listing, references | outputs)
    for start in (f"human-scores/{pair}.", f"metric-scores/{pair}/"):
        for stem, file in named(start, SEGMENT_SCORES):
            with in_file(file.name):
                judgement_set = (
                    FileJudgementSet(clean_name(stem))
                    if start.startswith("human")
                    else _metric(stem, list(references))
                )
                if unknown := set(judgement_set.references or ()) - bundle.translations.keys():
                    raise Refused(f"There is no reference {listed(map(quoted, sorted(unknown)))}.")
                for system, scores in _blocks(file).items():
                    with at(scores[0][0]):
                        if system not in bundle.translations:
                            raise Refused(f"There is no system {quoted(system)}.")
                        if len(scores) != len(segments):
                            raise Refused(
                                f"{system} has {counted(len(scores), 'score')} for {len(segments):,} lines."
                            )
                    bundle.judgements.setdefault(judgement_set, []).extend(
                        FileJudgement(segment, system, score)
                        for segment, (_, score) in zip(segments, scores, strict=True)
                        if segment and score is not None
                    )
    if coarse := sum(
        pair in file.name and bool(re.search(r"\.(sys|doc|domain)\.score$", file.name)) for file in files
    ):
        bundle.remarks.append(
            f"Only scores of segments are read, and not {counted(coarse, 'file')} of other levels."
        )
    return bundle


def _word(name: str, *, is_strict: bool = False) -> str:
    """The layout's names can hold no space. A reference's can hold no dot or dash, and two are reserved."""
    word = as_file_name(name).replace(" ", "_")
    return re.sub(r"[.-]|(?<=^all)$|(?<=^src)$", "_", word) if is_strict else word


def write_layout(bundle: Bundle, name: str, file: IO[bytes]) -> None:
    """Several scores of a text are averaged."""
    pair, segments = "-".join(each.replace("-", "_") for each in bundle.languages), bundle.segments
    humans = {each for each, kind in bundle.translations.items() if kind != "machine"}
    names = plain_text.file_names(bundle.translations, lambda each: _word(each, is_strict=each in humans))
    documents = plain_text.file_names(
        (each.name or name for each in bundle.documents), lambda each: each.replace(" ", "_")
    )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        plain_text.write_lines(archive, f"sources/{pair}.txt", (each.source for each in segments))
        listing = (
            f"{'_'.join(each.notes.get('domain', '').split()) or 'all'}\t{documents[each.name or name]}"
            for each in bundle.documents
            for _ in each.segments
        )
        plain_text.write_lines(archive, f"documents/{pair}.docs", listing)
        for called, safe in names.items():
            for path in [
                f"system-outputs/{pair}/{safe}.txt",
                *[f"references/{pair}.{safe}.txt"] * (called in humans),
            ]:
                plain_text.write_lines(archive, path, (each.texts.get(called, "") for each in segments))
        paths = {
            judgement_set: f"human-scores/{pair}.{_word(judgement_set.name).replace('.', '_')}"
            if judgement_set.references is None
            else f"metric-scores/{pair}/{_word(judgement_set.name)}-"
            + (".".join(names[each] for each in judgement_set.references) or "src")
            for judgement_set in bundle.judgements
        }
        for judgement_set, judgements in bundle.judgements.items():
            scores: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
            for each in judgements:
                scores[each.translation][id(each.segment)].append(each.score)
            while f"{paths[judgement_set]}{SEGMENT_SCORES}" in archive.NameToInfo:
                paths[judgement_set] += "_"
            lines = (
                f"{names[called]}\t{fmean(own[id(each)]) if id(each) in own else None}"
                for called, own in scores.items()
                for each in segments
            )
            plain_text.write_lines(archive, paths[judgement_set] + SEGMENT_SCORES, lines)
