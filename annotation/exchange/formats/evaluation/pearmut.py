"""Pearmut's campaigns, which hold texts, and its annotations, which repeat the texts beside the answers."""

import re
import zlib
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pydantic import ConfigDict

from annotation.common.cleaning import clean_name, clean_text
from annotation.common.errors import BadInput
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import comparable
from annotation.exchange.formats.bundle import (
    Bundle,
    FileJudgement,
    FileJudgementSet,
    FileSegment,
    FileSpan,
    at,
)
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.evaluation.json_entries import (
    Entry,
    Name,
    Number,
    Text,
    WrittenText,
    validated,
)
from annotation.exchange.formats.evaluation.marked_spans import BrowserSpan, in_cleaned_text, in_code_points
from annotation.exchange.formats.left_out import LeftOut
from annotation.exchange.formats.tabular.headers import kind_by_name

RESET = "__RESET__"
# Documents that stand outside a campaign's own, such as its tutorial.
EXTRA_PARTS = ("welcome", "random", "goodbye")
MEDIA = re.compile(r"\s*<(audio|video|img|iframe)\b")
REFERENCE_NAME = "ref"
NAME_WORDS = 5


class _Item(Entry):
    """A segment or, without `tgt`, a question of a form."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    src: Text | None = None
    ref: Text | None = None
    tgt: dict[Name, WrittenText] | None = None
    item_id: Text | None = None
    doc_id: Text | None = None
    domain: Text | None = None
    validation: object = None


class _Answer(Entry):
    score: Number | None = None
    sliders: dict[Name, Number | None] | None = None
    error_spans: list[BrowserSpan] | None = None
    textfield: Text | None = None


class _Document(Entry):
    item: list[_Item]


class _Answers(Entry):
    annotation: list[dict[Name, _Answer] | None]


class _LogLine(Entry):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    user_id: Name
    item_i: str | None = None
    item: list[_Item] = []
    annotation: list[object] | Literal["__RESET__"]
    comment: Text | None = None


class _Judged(NamedTuple):
    segment: FileSegment
    model: str
    as_written: str
    rater: str
    answer: _Answer


def is_campaign(entry: object) -> bool:
    return isinstance(entry, dict) and {"campaign_id", "info", "data"} <= entry.keys()


def is_log_line(entry: object) -> bool:
    if not isinstance(entry, dict) or not {"user_id", "annotation"} <= entry.keys():
        return False
    return "item" in entry or entry["annotation"] == RESET


def is_download(entry: object) -> bool:
    """The dashboard's download of annotations has the log of each campaign under its id."""
    if not isinstance(entry, dict) or not all(isinstance(log, list) for log in entry.values()):
        return False
    return any(is_log_line(log[0]) for log in entry.values() if log)


def _why_not_read(item: _Item) -> str:
    if item.tgt is None:
        return "of a form"
    if item.validation:
        return "of a tutorial or an attention check"
    if not item.src or MEDIA.match(item.src):
        return "without a written source"
    return ""


def _span(marked: BrowserSpan, as_written: str) -> FileSpan:
    span = in_code_points(marked.in_utf16(), as_written)
    # An omission is marked on a token that Pearmut shows after the text.
    if span.start is not None and span.start >= len(as_written):
        return span._replace(start=None, end=None)
    return in_cleaned_text(span, as_written)


def _document_name(items: list[_Item]) -> str:
    """Documents may have no name. One made of the text is the same in a campaign and its annotations."""
    stated = {item.doc_id for item in items}
    if len(stated) == 1 and (name := stated.pop()):
        return name
    sources = [comparable(item.src or "") for item in items]
    first_words = " ".join(sources[0].split()[:NAME_WORDS])[:60]
    return f"{first_words} ({zlib.crc32(' '.join(sources).encode()):08x})"


def _add_note(notes: dict[str, str], name: str, text: str | None) -> None:
    if text and text not in notes.get(name, "").split("\n\n"):
        notes[name] = "\n\n".join(filter(None, [notes.get(name), text]))


class _Reader:
    def __init__(self, format_name: str) -> None:
        self.builder = BundleBuilder(format_name)
        self.left_out = LeftOut()
        self.unread_keys: dict[str, None] = {}

    def add_document(
        self, place: str, items: list[_Item], comment: str | None = None
    ) -> dict[int, FileSegment]:
        """Returns the segments by their items' indexes."""
        kept = {}
        for index, item in enumerate(items):
            if reason := _why_not_read(item):
                self.left_out.add("item", reason)
            else:
                kept[index] = item
        if not kept:
            return {}
        name = _document_name(list(kept.values()))
        document = self.builder.document(place, name)
        _add_note(document.notes, "comment", comment)
        segments = {}
        # Passages of one named document share its name, so a segment is known by its source.
        sources = [item.src or "" for item in kept.values()]
        for position, (index, item) in enumerate(kept.items()):
            source = sources[position]
            key = (source, sources[:position].count(source))
            segments[index] = self.builder.segment(place, name, key, source)
            with at(place):
                self._add_texts(place, segments[index], item)
                document.domain = clean_name(item.domain) if item.domain else document.domain
        return segments

    def _add_texts(self, place: str, segment: FileSegment, item: _Item) -> None:
        self.builder.add_text(place, segment, REFERENCE_NAME, item.ref or "", "human")
        for model, text in (item.tgt or {}).items():
            self.builder.add_delivered(
                place, segment, model, clean_text(text), kind_by_name(model) or "machine"
            )
        if item.item_id:
            segment.notes.setdefault("item_id", item.item_id)
        self.unread_keys |= dict.fromkeys(key for key, value in (item.model_extra or {}).items() if value)

    def _active_lines(self, log: list[tuple[str, Any]]) -> Iterator[tuple[str, _LogLine]]:
        lines = [(place, validated(place, entry, _LogLine)) for place, entry in log]
        last_resets = {
            line.user_id: index for index, (_, line) in enumerate(lines) if line.annotation == RESET
        }
        for index, (place, line) in enumerate(lines):
            if line.annotation == RESET:
                continue
            if index < last_resets.get(line.user_id, 0):
                self.left_out.add("submission", "from before a reset")
            elif (line.item_i or "").startswith(EXTRA_PARTS):
                self.left_out.add("submission", "of a welcome, goodbye or random item")
            else:
                yield place, line

    def add_log(self, campaign: str, log: list[tuple[str, Any]]) -> None:
        latest: dict[tuple[int, str, str], _Judged] = {}
        for place, line in self._active_lines(log):
            segments = self.add_document(place, line.item, line.comment)
            if not segments:
                continue
            answers = validated(place, {"annotation": line.annotation}, _Answers).annotation
            if len(answers) != len(line.item):
                raise BadInput(place, "It has not as many annotations as items.")
            for index, segment in segments.items():
                texts = line.item[index].tgt or {}
                for model, answer in (answers[index] or {}).items():
                    if model not in texts:
                        raise BadInput(place, f"It has an annotation of {quoted(model)}, but no such text.")
                    question = (id(segment), model, line.user_id)
                    self.left_out.add("answer", "that the same rater gave again", question in latest)
                    latest[question] = _Judged(segment, model, texts[model], line.user_id, answer)
        for judged in latest.values():
            self._add_judgements(campaign, judged)

    def _add_judgements(self, campaign: str, judged: _Judged) -> None:
        """Each slider is a set of its own. The spans go with the first score."""
        answer = judged.answer
        _add_note(judged.segment.notes, f"text field of {judged.model}", answer.textfield)
        by_set = {campaign: answer.score}
        by_set |= {f"{campaign} {slider}": score for slider, score in (answer.sliders or {}).items()}
        scores = {name: score for name, score in by_set.items() if score is not None}
        spans = tuple(_span(marked, judged.as_written) for marked in answer.error_spans or ())
        if not scores:
            self.left_out.add("answer", "without a score")
            self.left_out.add("error span", "without a score", len(spans))
        for name, score in scores.items():
            in_set = self.builder.bundle.judgements.setdefault(FileJudgementSet(clean_name(name)), [])
            in_set.append(FileJudgement(judged.segment, judged.model, score, judged.rater, spans))
            spans = ()

    def finish(self) -> Bundle:
        remarks = self.builder.bundle.remarks
        remarks += self.left_out.remarks()
        if self.unread_keys:
            remarks.append(f"Not read: what items have under {listed(map(quoted, self.unread_keys), 20)}.")
        return self.builder.finish()


def _documents(data: object) -> Iterator[object]:
    """They stand in one list, in a list for each user or, once Pearmut has loaded them, under users' ids."""
    if isinstance(data, list) and data and isinstance(data[0], dict):
        yield data
    elif isinstance(data, list | dict):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _documents(part)
    else:
        # Validation says what is wrong with it.
        yield data


def read_campaigns(campaigns: list[dict[str, Any]]) -> Bundle:
    reader = _Reader("a Pearmut campaign")
    for campaign in campaigns:
        for number, items in enumerate(_documents(campaign["data"]), 1):
            place = f"{campaign['campaign_id']}, document {number}"
            reader.add_document(place, validated(place, {"item": items}, _Document).item)
        for part in EXTRA_PARTS:
            reader.left_out.add(
                "document", f"of data_{part}", len(list(_documents(campaign.get(f"data_{part}", []))))
            )
    reader.builder.bundle.remarks.append("Its texts are read, and not its users or settings.")
    return reader.finish()


def read_logs(logs: dict[str, list[tuple[str, Any]]]) -> Bundle:
    """By campaign, each line with its place."""
    reader = _Reader("Pearmut's annotations")
    for campaign, log in logs.items():
        reader.add_log(campaign, log)
    return reader.finish()
