"""The XML of WMT's test sets since 2021."""

from collections import Counter
from collections.abc import Sequence
from typing import IO

from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import counted, listed
from annotation.exchange.formats.bundle import Bundle, FileSegment, at
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.canary import CANARY
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.runs import (
    are_parts_of,
    in_runs,
    joined_in,
    read_parts,
    sources_of,
    translated_as_one,
    whole_text,
    write_parts,
)
from annotation.exchange.formats.stated_languages import language_in, may_be
from annotation.exchange.formats.xml import markup
from annotation.exchange.formats.xml.markup import Element

KEPT_NOTES = ["origlang", "testsuite"]
# The segments that are written as one. Most often that is one alone.
Run = Sequence[FileSegment]


def _segments(side: Element) -> dict[str, Element]:
    by_id: dict[str, Element] = {}
    for number, segment in enumerate(side.iter("seg"), 1):
        segment_id = segment.get("id", str(number))
        if segment_id in by_id:
            raise BadInput(
                markup.place_of(segment), f"The document has two segments with the id {segment_id}."
            )
        by_id[segment_id] = segment
    return by_id


def _language(side: Element) -> str:
    return language_in(side.get("lang") or side.get("language"))


def _add_source(builder: BundleBuilder, document: Element, name: str) -> dict[str, Run]:
    """Returns the document's segments by their ids."""
    notes = {key: document.get(key) for key in KEPT_NOTES if document.get(key)}
    holder = builder.document(markup.place_of(document), name or " ")
    holder.notes = notes
    holder.domain = document.get("domain", "")
    segments: dict[str, Run] = {}
    for segment_id, element in _segments(document.find("src")).items():
        if text := markup.text_of(element):
            place = markup.place_of(element)
            with at(place):
                sources = sources_of(element.get("parts"), text)
            segments[segment_id] = [
                builder.segment(place, name, (segment_id, index), source)
                for index, source in enumerate(sources)
            ]
    return segments


def _translation_name(side: Element, source: Element) -> str:
    """In a document first written in the target language, the reference is the original.

    Its translator made the source, and is named there.
    """
    if side.tag == "hyp":
        return str(side.get("system") or side.get("translator") or side.tag)
    return str(side.get("translator") or side.get("system") or source.get("translator") or side.tag)


def _parts(element: Element, text: str, length: int) -> Sequence[str | None]:
    """A text by the segments of its run. Whoever was given the run as one has translated it as one."""
    if length > 1 and (written := element.get("parts")):
        with at(markup.place_of(element)):
            parts = read_parts(written)
        if len(parts) == length and are_parts_of(parts, text):
            return parts
    return [None] * length if not text and element.get("missing") else translated_as_one(text, length)


def _add_translation(
    builder: BundleBuilder, side: Element, name: str, segments: dict[str, Run], source: Element
) -> None:
    translation = _translation_name(side, source)
    kind = side.get("kind") or ("machine" if side.tag == "hyp" else "human")
    for segment_id, element in _segments(side).items():
        place = markup.place_of(element)
        text = markup.text_of(element)
        if segment_id not in segments:
            if text:
                raise BadInput(place, f"The source of {name} has no segment {segment_id}.")
            continue
        run = segments[segment_id]
        for segment, part in zip(run, _parts(element, text, len(run)), strict=True):
            if part is not None:
                builder.add_delivered(place, segment, translation, part, kind)


def read_wmt_xml(content: bytes, project: TargetProject) -> Bundle:
    builder = BundleBuilder("a WMT test set")
    foreign = Counter[str]()
    sources = set()
    targets = set()
    names = set()
    for document in markup.walk(content, ("doc",)):
        name = document.get("id", "")
        source = document.find("src")
        if source is None:
            raise BadInput(markup.place_of(document), "The document has no src element.")
        if not may_be(_language(source), project.source_language):
            foreign[f"from {_language(source)}"] += 1
            continue
        if CANARY.match(markup.text_of(source)):
            builder.bundle.remarks.append("Left out: the canary, which is no text to rate.")
            continue
        if name in names:
            raise BadInput(markup.place_of(document), f"There are two documents with the id {name}.")
        names.add(name)
        sources.add(_language(source))
        segments = _add_source(builder, document, name)
        for side in document.iterchildren("ref", "hyp"):
            if may_be(_language(side), project.target_language):
                targets.add(_language(side))
                _add_translation(builder, side, name, segments, source)
            else:
                foreign[f"into {_language(side)}"] += 1
    if len(sources - {""}) > 1 or len(targets - {""}) > 1:
        raise Refused(f"It has text in {listed(sorted(sources | targets))}. Give the project's languages.")
    if foreign and not targets:
        raise Refused(f"It has only text {listed(foreign)}, which is not the project's language pair.")
    builder.bundle.remarks += [f"Left out: {counted(count, 'text')} {way}." for way, count in foreign.items()]
    builder.bundle.languages = max(sources, default=""), max(targets, default="")
    return builder.finish()


def _write_side(
    writer: markup.XmlWriter, tag: str, attributes: dict[str, str], texts: Sequence[Sequence[str | None]]
) -> None:
    """`texts` has the parts of each run."""
    # WMT's own tools count on every segment being there, so a missing one is empty.
    with writer.element(tag, attributes), writer.element("p"):
        for number, parts in enumerate(texts, 1):
            text = whole_text(parts)
            segment_attributes = {"id": str(number)}
            if len(parts) > 1:
                segment_attributes["parts"] = write_parts(parts)
            if text is None and tag == "hyp":
                segment_attributes["missing"] = "true"
            writer.text("seg", text or "", segment_attributes)


def _write_translation(writer: markup.XmlWriter, bundle: Bundle, runs: list[Run], name: str) -> None:
    texts = [[segment.texts.get(name) for segment in run] for run in runs]
    if all(part is None for parts in texts for part in parts):
        return
    _, language = bundle.languages
    kind = bundle.translations[name] or "not-stated"
    if kind == "machine":
        _write_side(writer, "hyp", {"lang": language, "system": name}, texts)
        return
    attributes = {"lang": language, "translator": name}
    if kind != "human":
        attributes["kind"] = kind
    _write_side(writer, "ref", attributes, texts)


def write_wmt_xml(bundle: Bundle, name: str, file: IO[bytes]) -> None:
    source_language, _ = bundle.languages
    kinds = bundle.translations
    systems_last = sorted(kinds, key=lambda translation: kinds[translation] == "machine")
    with markup.writing(file, "dataset", {"id": name}) as writer:
        for document in bundle.documents:
            notes = {key: note for key, note in document.notes.items() if key in KEPT_NOTES}
            if document.domain:
                notes["domain"] = document.domain
            with writer.element("doc", {"id": document.name or name, "origlang": source_language, **notes}):
                # Tools score segment against segment, so what any translation joins is one in all.
                runs = in_runs(document.segments, joined_in(document.segments, kinds))
                sources = [[segment.source for segment in run] for run in runs]
                _write_side(writer, "src", {"lang": source_language}, sources)
                for translation in systems_last:
                    _write_translation(writer, bundle, runs, translation)
