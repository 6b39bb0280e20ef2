"""The JSON Lines of WMT24++ and WMT25: test sets, systems' outputs and human evaluation."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field

from annotation.common.cleaning import clean_name, clean_text
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.exchange.formats.bundle import (
    ID_NOTE,
    Bundle,
    FileJudgement,
    FileJudgementSet,
    FileSegment,
    at,
)
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.canary import CANARY
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.evaluation.json_entries import Entry, Name, Number, WrittenText, validated
from annotation.exchange.formats.evaluation.marked_spans import BrowserSpan, from_appraise, in_cleaned_text
from annotation.exchange.formats.left_out import LeftOut
from annotation.exchange.formats.stated_languages import LanguagePair, pair_in, project_pairs
from annotation.exchange.formats.tabular.headers import kind_by_name

# A WMT25 id is a language pair, a domain, a document and perhaps a segment, with this between them.
ID_SEPARATOR = "_#_"
PARAGRAPH_BREAK = "\n\n"
# These say nothing that is not read from other keys.
BOOKKEEPING_KEYS = {"dataset_id", "collection_id"}
NUMBERED_KEY = re.compile(r"(human|annotator|errors|times)(\d+)")


class _Line(Entry):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)


class _PlusLine(_Line):
    lp: str
    domain: WrittenText = ""
    document_id: Name
    segment_id: Annotated[int, Field(ge=0)]
    is_bad_source: bool = False
    source: WrittenText
    # The reference as first translated, and after a second translator's edit.
    original_target: WrittenText | None = None
    target: WrittenText | None = None
    hypothesis: WrittenText | None = None


class _Answer(Entry):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    score: Number | None = Field(None, validation_alias=AliasChoices("score", "human"))
    annotator: Name | None = None
    errors: list[BrowserSpan] | None = None


def _as_list(answers: object) -> object:
    """Some releases have one object for a text's answers, with keys such as human1 and human2."""
    if not isinstance(answers, dict):
        return answers
    by_round: dict[str, dict[str, object]] = {}
    for key, value in answers.items():
        numbered = NUMBERED_KEY.fullmatch(key)
        name, round_number = numbered.groups() if numbered else (key, "")
        by_round.setdefault(round_number, {})[name] = value
    return list(by_round.values())


class _Reference(Entry):
    ref: str


class _GeneralLine(_Line):
    """A document whose paragraphs are its segments or, if its id ends in a number, one segment."""

    doc_id: str
    domain: WrittenText | None = None
    src_lang: str | None = None
    tgt_lang: str | None = None
    src_text: str | None = None
    refs: dict[Name, _Reference] | None = None
    tgt_text: dict[Name, str | None] = {}
    hypothesis: str | None = None
    scores: dict[Name, Annotated[list[_Answer], BeforeValidator(_as_list)]] = {}


class _Id(NamedTuple):
    languages: LanguagePair
    domain: str
    document: str
    # From 1.
    position: int | None


def _pair_named(name: str) -> LanguagePair:
    source, _, target = name.partition("-")
    return pair_in(source, target)


def _id_of(line: _GeneralLine) -> _Id:
    parts = line.doc_id.split(ID_SEPARATOR)
    stated = pair_in(line.src_lang, line.tgt_lang)
    if len(parts) < 3:
        return _Id(stated, line.domain or "", line.doc_id, None)
    pair, domain, *names = parts
    position = None
    if len(names) > 1 and re.fullmatch("[0-9]{1,9}", names[-1]):
        position = int(names.pop()) + 1
    languages = stated if all(stated) else _pair_named(pair)
    return _Id(languages, line.domain or domain, ID_SEPARATOR.join(names), position)


def is_wmt24pp(first: dict[str, Any]) -> bool:
    return {"lp", "document_id", "segment_id", "source"} <= first.keys() and "system" not in first


def is_wmt25(first: dict[str, Any]) -> bool:
    if "doc_id" not in first:
        return False
    if "src_text" in first and any(isinstance(first.get(key), dict) for key in ("refs", "tgt_text")):
        return True
    return ID_SEPARATOR in str(first["doc_id"]) and not first.keys().isdisjoint({"src_text", "hypothesis"})


class _Reader:
    def __init__(self, format_name: str, file_stem: str) -> None:
        self.builder = BundleBuilder(format_name)
        self.file_stem = file_stem
        self.left_out = LeftOut()
        self.unread_keys: dict[str, None] = {}

    def note_unread(self, line: _Line) -> None:
        filled = (key for key, value in (line.model_extra or {}).items() if value)
        self.unread_keys |= dict.fromkeys(key for key in filled if key not in BOOKKEEPING_KEYS)

    def segment(self, place: str, where: _Id, key: int, source: str) -> FileSegment:
        segment = self.builder.segment(place, where.document, key, clean_text(source))
        if where.domain.strip():
            self.builder.document(place, where.document).domain = clean_name(where.domain)
        return segment

    def add_text(self, segment: FileSegment, name: str, text: str | None, kind: str) -> None:
        if text is not None:
            self.builder.add_delivered(segment.place, segment, name, clean_text(text), kind)

    def finish(self, pairs: list[LanguagePair]) -> Bundle:
        bundle = self.builder.bundle
        bundle.languages = pairs[0]
        bundle.remarks += self.left_out.remarks()
        if self.unread_keys:
            bundle.remarks.append(f"Not read: what stands under {listed(map(quoted, self.unread_keys), 20)}.")
        return self.builder.finish()


def read_wmt24pp(name: str, entries: Iterator[tuple[str, Any]], project: TargetProject) -> Bundle:
    lines = [(place, validated(place, entry, _PlusLine)) for place, entry in entries]
    pairs = project_pairs((_pair_named(line.lp) for _, line in lines), project)
    reader = _Reader("a WMT24++ test set", name)
    lengths = Counter[str]()
    # The ids are WMT24's items, which count the lines that are left out here.
    has_gaps = any(line.is_bad_source or CANARY.match(line.source) for _, line in lines)
    ids = sorted({line.segment_id for _, line in lines})
    is_one_document = len({line.document_id for _, line in lines}) == 1
    ids_are_positions = is_one_document and ids == list(range(1, len(ids) + 1))
    for place, line in sorted(lines, key=lambda placed: placed[1].segment_id):
        languages = _pair_named(line.lp)
        if languages not in pairs:
            reader.left_out.add("line", f"for {languages}")
            continue
        lengths[line.document_id] += 1
        if CANARY.match(line.source):
            reader.left_out.add("line", "with the canary, which is no text to rate")
        elif line.is_bad_source or not line.source.strip():
            reader.left_out.add("line", "whose source is marked as bad, or blank")
        else:
            where = _Id(languages, line.domain, line.document_id, lengths[line.document_id])
            with at(place):
                segment = reader.segment(place, where, line.segment_id, line.source)
                reader.add_text(segment, "target", line.target, "human")
                reader.add_text(segment, "original_target", line.original_target, "human")
                reader.add_text(segment, name, line.hypothesis, "machine")
            segment.position = where.position
            if has_gaps:
                segment.notes["line"] = str(line.segment_id + 1)
            if has_gaps or not ids_are_positions:
                segment.notes[ID_NOTE] = str(line.segment_id)
            reader.note_unread(line)
    return reader.finish(pairs)


def _translations(line: _GeneralLine, file_stem: str) -> Iterator[tuple[str, str, str]]:
    """Each one's name, text and kind."""
    for name, reference in (line.refs or {}).items():
        yield name, reference.ref, "human"
    for name, text in line.tgt_text.items():
        if text is not None:
            yield name, text, kind_by_name(name) or "machine"
    if line.hypothesis is not None:
        yield file_stem, line.hypothesis, "machine"


def _paragraphs(text: str) -> list[str]:
    return text.replace("\r\n", "\n").split(PARAGRAPH_BREAK)


def _add_document(reader: _Reader, place: str, line: _GeneralLine, where: _Id) -> None:
    """Without sources, the paragraphs are placed by their positions in the project's document."""
    if line.scores:
        raise Refused("It has scores, but its doc_id does not end in the number of a segment.")
    if not line.src_text and line.hypothesis is None:
        raise Refused("It has no source under “src_text”.")
    translations = list(_translations(line, reader.file_stem))
    sources = _paragraphs(line.src_text.strip("\n")) if line.src_text else []
    for index, source in enumerate(sources):
        if not source.strip():
            raise Refused(f"Paragraph {index + 1} of its source is blank.")
        reader.segment(place, where, index, source)
    for name, text, kind in translations:
        paragraphs = _paragraphs(text)
        if sources and len(paragraphs) != len(sources):
            paragraphs = _paragraphs(text.strip("\n")) if text.strip() else [""] * len(sources)
        if sources and len(paragraphs) != len(sources):
            raise Refused(f"{quoted(name)} has not as many paragraphs as the source's {len(sources)}.")
        for index, paragraph in enumerate(paragraphs):
            segment = reader.segment(place, where, index, sources[index] if sources else "")
            reader.add_text(segment, name, paragraph, kind)


def _add_judged_segment(reader: _Reader, place: str, line: _GeneralLine, where: _Id) -> None:
    if not (line.src_text or "").strip():
        reader.left_out.add("line", "without a source")
        return
    segment = reader.segment(place, where, where.position or 0, line.src_text or "")
    segment.position = where.position
    texts = {}
    for name, text, kind in _translations(line, reader.file_stem):
        reader.add_text(segment, name, text, kind)
        texts[name] = text
    judgement_set = FileJudgementSet(clean_name(reader.file_stem))
    for name, answers in line.scores.items():
        for answer in answers:
            if answer.score is None:
                reader.left_out.add("answer", "without a score")
                continue
            if name not in texts:
                raise Refused(f"It has a score of {quoted(name)}, but no such text.")
            marked = (from_appraise(error.in_utf16(), texts[name]) for error in answer.errors or ())
            spans = tuple(in_cleaned_text(span, texts[name]) for span in marked)
            in_set = reader.builder.bundle.judgements.setdefault(judgement_set, [])
            in_set.append(FileJudgement(segment, name, answer.score, answer.annotator or "", spans))


def read_wmt25(name: str, entries: Iterator[tuple[str, Any]], project: TargetProject) -> Bundle:
    reader = _Reader("WMT25's JSON Lines", name)
    lines = [(place, validated(place, entry, _GeneralLine)) for place, entry in entries]
    ids = [_id_of(line) for _, line in lines]
    pairs = project_pairs((where.languages for where in ids), project)
    for (place, line), where in zip(lines, ids, strict=True):
        if where.languages not in pairs:
            reader.left_out.add("line", f"for {where.languages}")
            continue
        if where.domain == "canary" or CANARY.match(line.src_text or ""):
            reader.left_out.add("line", "with the canary, which is no text to rate")
            continue
        with at(place):
            if where.position is None:
                _add_document(reader, place, line, where)
            else:
                _add_judged_segment(reader, place, line, where)
        reader.note_unread(line)
    for document in reader.builder.bundle.documents:
        document.segments.sort(key=lambda segment: segment.position or 0)
    return reader.finish(pairs)
