"""The XML of WMT's test sets since 2021."""

from collections import Counter
from typing import IO

from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import counted, listed
from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.stated_languages import language_in, may_be
from annotation.exchange.formats.xml import markup
from annotation.exchange.formats.xml.markup import Element

KEPT_NOTES = ["domain", "origlang", "testsuite"]


def _segments(side: Element) -> dict[str, Element]:
    found: dict[str, Element] = {}
    for number, segment in enumerate(side.iter("seg"), 1):
        if found.setdefault(key := segment.get("id", str(number)), segment) is not segment:
            raise BadInput(markup.place_of(segment), f"The document has two segments with the id {key}.")
    return found


def _language(side: Element) -> str:
    return language_in(side.get("lang") or side.get("language"))


def read_wmt_xml(content: bytes, project: TargetProject) -> Bundle:
    builder, foreign = BundleBuilder("a WMT test set"), Counter[str]()
    sources, targets, seen = set(), set(), set()
    for document in markup.walk(content, ("doc",)):
        name, place, source = document.get("id", ""), markup.place_of(document), document.find("src")
        if source is None:
            raise BadInput(place, "The document has no src element.")
        if not may_be(_language(source), project.source_language):
            foreign[f"from {_language(source)}"] += 1
            continue
        if name in seen:
            raise BadInput(place, f"There are two documents with the id {name}.")
        seen.add(name)
        sources.add(_language(source))
        stated = {key: document.get(key) for key in KEPT_NOTES}
        builder.document(place, name or " ").notes = {key: value for key, value in stated.items() if value}
        segments = {
            key: builder.segment(markup.place_of(each), name, key, text)
            for key, each in _segments(source).items()
            if (text := markup.text_of(each))
        }
        for side in document.iterchildren("ref", "hyp"):
            if not may_be(_language(side), project.target_language):
                foreign[f"into {_language(side)}"] += 1
                continue
            targets.add(_language(side))
            called = side.get("translator") or side.get("system") or side.tag
            for key, each in _segments(side).items():
                if text := markup.text_of(each):
                    if key not in segments:
                        raise BadInput(markup.place_of(each), f"The source of {name} has no segment {key}.")
                    kind = "machine" if side.tag == "hyp" else "human"
                    builder.add(markup.place_of(each), segments[key], called, text, kind)
    if len(sources - {""}) > 1 or len(targets - {""}) > 1:
        raise Refused(f"It has text in {listed(sorted(sources | targets))}. Give the project's languages.")
    if foreign and not targets:
        raise Refused(f"It has only text {listed(foreign)}, which is not the project's language pair.")
    builder.bundle.remarks += [f"Left out: {counted(count, 'text')} {way}." for way, count in foreign.items()]
    builder.bundle.languages = max(sources, default=""), max(targets, default="")
    return builder.finish()


def write_wmt_xml(bundle: Bundle, name: str, file: IO[bytes]) -> None:
    source_language, target_language = bundle.languages
    with markup.writing(file, "dataset", {"id": name}) as writer:

        def write_side(tag: str, attributes: dict[str, str], texts: list[str]) -> None:
            # WMT's own tools count on every segment being there, so a missing one is empty.
            with writer.element(tag, attributes), writer.element("p"):
                for position, text in enumerate(texts, 1):
                    writer.text("seg", text, {"id": str(position)})

        for document in bundle.documents:
            stated = {key: note for key, note in document.notes.items() if key in KEPT_NOTES}
            with writer.element("doc", {"id": document.name or name, "origlang": source_language, **stated}):
                write_side("src", {"lang": source_language}, [each.source for each in document.segments])
                for called, kind in sorted(
                    bundle.translations.items(), key=lambda each: each[1] == "machine"
                ):
                    if any(texts := [each.texts.get(called, "") for each in document.segments]):
                        tag, key = ("hyp", "system") if kind == "machine" else ("ref", "translator")
                        write_side(tag, {"lang": target_language, key: called}, texts)
