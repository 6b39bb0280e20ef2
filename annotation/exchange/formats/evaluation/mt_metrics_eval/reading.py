"""Reading the folders of mt-metrics-eval, in which WMT publishes its texts too."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from annotation.common.cleaning import clean_name
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.exchange.formats import plain_text
from annotation.exchange.formats.bundle import (
    Bundle,
    FileJudgement,
    FileSegment,
    FileSpan,
    NamedJudgement,
    in_file,
)
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.decoding import decode, split_lines
from annotation.exchange.formats.evaluation.marked_spans import in_cleaned_text
from annotation.exchange.formats.evaluation.mt_metrics_eval.score_files import (
    LANGUAGE_PAIR,
    RATINGS,
    SCORES,
    ScoreFile,
    read_judgements,
)
from annotation.exchange.formats.files import File
from annotation.exchange.formats.left_out import LeftOut
from annotation.exchange.formats.plain_manifest import PLAIN_MANIFEST, facts_of, read_manifest
from annotation.exchange.formats.plain_text import PlainFile
from annotation.exchange.formats.stated_languages import pair_in, project_pairs
from annotation.exchange.formats.tabular.jsonl import parse_json

SOURCE = re.compile(rf"(.*/|)sources/({LANGUAGE_PAIR})\.(?:txt|jsonl)")
FOLDERS = {
    "sources",
    "documents",
    "references",
    "system-outputs",
    "human-scores",
    "metric-scores",
    "metadata",
}
TEXT_ENDINGS = (".txt", ".jsonl")


def is_layout(files: list[File]) -> bool:
    return any(SOURCE.fullmatch(file.name) for file in files)


def is_in_layout(file: File) -> bool:
    return file.path.name == PLAIN_MANIFEST or not FOLDERS.isdisjoint(file.path.parts[-3:-1])


def _choose_source(files: list[File], project: TargetProject) -> re.Match[str]:
    sources = [match for file in files if (match := SOURCE.fullmatch(file.name))]
    pairs = project_pairs((pair_in(*source.group(3, 4)) for source in sources), project)
    fitting = {source[1] + source[2]: source for source in sources if pair_in(*source.group(3, 4)) in pairs}
    if len(fitting) > 1:
        raise Refused(f"It has {listed(fitting, 20)}. Give just one test set, and the project's languages.")
    return next(iter(fitting.values()))


def _jsonl_texts(text: str, key: str) -> Iterator[str]:
    """A null is an empty output."""
    for number, line in enumerate(split_lines(text), 1):
        if not line.strip():
            continue
        entry = parse_json(line, number)
        if not isinstance(entry, dict) or not isinstance(entry.get(key, ...), str | None):
            raise BadInput(f"line {number}", f"It has no text under the key {quoted(key)}.")
        yield entry[key] or ""


class _LayoutReader:
    def __init__(self, files: list[File], project: TargetProject, encoding: str) -> None:
        self.root, self.pair, source_language, target_language = _choose_source(files, project).groups()
        self.languages = pair_in(source_language, target_language)
        self.encoding = encoding
        self.unread = {file.name: file for file in files}
        self.left_out = LeftOut()
        manifest = self.unread.pop(self.root + PLAIN_MANIFEST, None)
        self.manifest = read_manifest(manifest.read()) if manifest else {}
        self.source = self._texts(f"sources/{self.pair}", "source")[""]
        self.references = self._texts(f"references/{self.pair}.", "target")
        self.outputs = self._texts(f"system-outputs/{self.pair}/", "hypothesis")
        self.translations = self.references | self.outputs

    def _take(self, start: str, *endings: str) -> Iterator[tuple[str, str, str]]:
        """Of each file whose name starts and ends so: that name, the part in between, and the text."""
        start = self.root + start
        for ending in endings:
            for name in [name for name in self.unread if name.startswith(start) and name.endswith(ending)]:
                stem = name[len(start) : -len(ending)]
                # Where a whole name is meant, en-pt is not to take en-pt_BR.
                if start.endswith((".", "/")) != bool(stem):
                    continue
                with in_file(name):
                    text = decode(self.unread.pop(name).read(), self.languages, self.encoding)
                yield name, stem, text

    def _texts(self, start: str, jsonl_key: str) -> dict[str, PlainFile]:
        texts: dict[str, PlainFile] = {}
        for name, stem, text in self._take(start, *TEXT_ENDINGS):
            with in_file(name):
                lines = list(_jsonl_texts(text, jsonl_key)) if name.endswith(".jsonl") else split_lines(text)
                file = PlainFile.of_lines(name, lines)
                file.facts = facts_of(name, self.manifest)
                earlier = texts.setdefault(stem and clean_name(stem), file)
                if earlier.lines != file.lines:
                    raise Refused(f"It differs from {earlier.name}, which has the same name. Remove one.")
        return texts

    def _listing(self) -> PlainFile | None:
        for name, _, text in self._take(f"documents/{self.pair}", ".docs"):
            with in_file(name):
                return PlainFile.of(name, text)
        return None

    def _score_files(self) -> list[ScoreFile]:
        human = self._take(f"human-scores/{self.pair}.", SCORES, RATINGS)
        files = [ScoreFile(*file, is_metric=False) for file in human]
        files += [
            ScoreFile(*file, is_metric=True) for file in self._take(f"metric-scores/{self.pair}/", SCORES)
        ]
        return [file._replace(is_penalty=self._stated_penalty(file)) for file in files]

    def _stated_penalty(self, file: ScoreFile) -> bool | None:
        facts = facts_of(file.name, self.manifest)
        return facts.is_penalty if facts else None

    def _span_in_stored_text(self, span: FileSpan, judgement: NamedJudgement) -> FileSpan:
        file = self.source if span.is_in_source else self.translations[judgement.translation]
        as_written = file.as_written.get(judgement.segment - 1)
        return in_cleaned_text(span, as_written) if as_written else span

    def _add_judgement(
        self, bundle: Bundle, judgement: NamedJudgement, segments: list[FileSegment | None]
    ) -> None:
        system = judgement.translation
        scorer = judgement.judgement_set
        for name in (system, *(scorer.references or ())):
            if name not in self.translations:
                raise Refused(f"The scores of {scorer.name} name {quoted(name)}, which has no file of texts.")
        if judgement.of_lines != len(segments):
            scores = counted(judgement.of_lines or 0, "score")
            raise Refused(f"In {scorer.name}, {system} has {scores} for {len(segments):,} lines.")
        segment = segments[judgement.segment - 1]
        if segment is None:
            self.left_out.add("score", "of a line that is left out")
            return
        spans = tuple(self._span_in_stored_text(span, judgement) for span in judgement.spans)
        in_set = bundle.judgements.setdefault(scorer, [])
        facts = self.translations[system].facts
        length = facts.judged_runs.get(judgement.segment, 1) if facts else 1
        in_set.append(FileJudgement(segment, system, judgement.score, judgement.rater, spans, length=length))

    def _unread_remarks(self) -> list[str]:
        own_pair = re.compile(rf"/{re.escape(self.pair)}[./]")
        own = [PurePosixPath(name).name for name in self.unread if own_pair.search(name)]
        self.left_out.add("file", "of other language pairs", len(self.unread) - len(own))
        remarks = self.left_out.remarks()
        if own:
            remarks.append(f"Left out, since only texts and the scores of segments are read: {listed(own)}.")
        return remarks

    def read(self) -> Bundle:
        for name in self.references.keys() & self.outputs.keys():
            plain_text.line_up([self.references[name], self.outputs[name]])
            if self.references[name].lines != self.outputs[name].lines:
                raise Refused(f"The reference and the system that are both called {quoted(name)} differ.")
        kinds: dict[str, str | None] = {
            name: "human" if name in self.references else "machine" for name in self.translations
        }
        kinds |= {name: file.facts.kind for name, file in self.translations.items() if file.facts}
        bundle = Bundle("the layout of mt-metrics-eval", [], kinds, self.languages)
        segments = plain_text.gather(bundle, self.source, self._listing(), self.translations)
        for judgement in read_judgements(self._score_files(), list(self.references), self.left_out):
            self._add_judgement(bundle, judgement, segments)
        bundle.remarks += self._unread_remarks()
        return bundle


def read_layout(files: list[File], project: TargetProject, encoding: str = "") -> Bundle:
    return _LayoutReader(files, project, encoding).read()
