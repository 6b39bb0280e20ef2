"""The XML of WMT's test sets since 2021."""

from collections import Counter
from typing import IO

from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import counted, listed
from annotation.exchange.formats.bundle import Bundle, FileSegment
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.stated_languages import language_in, may_be
from annotation.exchange.formats.xml import markup
from annotation.exchange.formats.xml.markup import Element

KEPT_NOTES = ["domain", "origlang", "testsuite"]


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


def _add_source(builder: BundleBuilder, document: Element, name: str) -> dict[str, FileSegment]:
    """Returns the document's segments by their ids."""
    notes = {key: document.get(key) for key in KEPT_NOTES if document.get(key)}
    builder.document(markup.place_of(document), name or " ").notes = notes
    segments = {}
    for segment_id, element in _segments(document.find("src")).items():
        if text := markup.text_of(element):
            segments[segment_id] = builder.segment(markup.place_of(element), name, segment_id, text)
    return segments


def _add_translation(
    builder: BundleBuilder, side: Element, name: str, segments: dict[str, FileSegment]
) -> None:
    translation = side.get("translator") or side.get("system") or side.tag
    kind = "machine" if side.tag == "hyp" else "human"
    for segment_id, element in _segments(side).items():
        if text := markup.text_of(element):
            place = markup.place_of(element)
            if segment_id not in segments:
                raise BadInput(place, f"The source of {name} has no segment {segment_id}.")
            builder.add_text(place, segments[segment_id], translation, text, kind)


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
        if name in names:
            raise BadInput(markup.place_of(document), f"There are two documents with the id {name}.")
        names.add(name)
        sources.add(_language(source))
        segments = _add_source(builder, document, name)
        for side in document.iterchildren("ref", "hyp"):
            if may_be(_language(side), project.target_language):
                targets.add(_language(side))
                _add_translation(builder, side, name, segments)
            else:
                foreign[f"into {_language(side)}"] += 1
    if len(sources - {""}) > 1 or len(targets - {""}) > 1:
        raise Refused(f"It has text in {listed(sorted(sources | targets))}. Give the project's languages.")
    if foreign and not targets:
        raise Refused(f"It has only text {listed(foreign)}, which is not the project's language pair.")
    builder.bundle.remarks += [f"Left out: {counted(count, 'text')} {way}." for way, count in foreign.items()]
    builder.bundle.languages = max(sources, default=""), max(targets, default="")
    return builder.finish()


def _write_side(writer: markup.XmlWriter, tag: str, attributes: dict[str, str], texts: list[str]) -> None:
    # WMT's own tools count on every segment being there, so a missing one is empty.
    with writer.element(tag, attributes), writer.element("p"):
        for position, text in enumerate(texts, 1):
            writer.text("seg", text, {"id": str(position)})


def write_wmt_xml(bundle: Bundle, name: str, file: IO[bytes]) -> None:
    source_language, target_language = bundle.languages
    kinds = bundle.translations
    systems_last = sorted(kinds, key=lambda translation: kinds[translation] == "machine")
    with markup.writing(file, "dataset", {"id": name}) as writer:
        for document in bundle.documents:
            notes = {key: note for key, note in document.notes.items() if key in KEPT_NOTES}
            with writer.element("doc", {"id": document.name or name, "origlang": source_language, **notes}):
                sources = [segment.source for segment in document.segments]
                _write_side(writer, "src", {"lang": source_language}, sources)
                for translation in systems_last:
                    texts = [segment.texts.get(translation, "") for segment in document.segments]
                    if not any(texts):
                        continue
                    if kinds[translation] == "machine":
                        _write_side(writer, "hyp", {"lang": target_language, "system": translation}, texts)
                    else:
                        _write_side(
                            writer, "ref", {"lang": target_language, "translator": translation}, texts
                        )
