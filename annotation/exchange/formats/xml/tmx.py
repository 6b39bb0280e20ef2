"""Translation memories in TMX. Our own files name documents and translations in properties."""

import re
from collections import Counter
from importlib.metadata import version
from sys import intern
from typing import IO, NamedTuple

from annotation.common.errors import Refused
from annotation.common.joins import JOINED, run_at
from annotation.common.phrasing import listed
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileSegment, at
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.left_out import LeftOut
from annotation.exchange.formats.runs import (
    joined_in,
    sources_of,
    translated_as_one,
    whole_source,
    write_parts,
)
from annotation.exchange.formats.stated_languages import language_in, may_be
from annotation.exchange.formats.xml import markup
from annotation.exchange.formats.xml.inline_codes import InlineReader
from annotation.exchange.formats.xml.markup import Element, XmlWriter

ANY_LANGUAGE = "*all*"


class _Unit(NamedTuple):
    place: str
    properties: dict[str, str]
    note: str
    # Each with its language in lower case.
    texts: list[tuple[str, str]]


def _normalised(language: str) -> str:
    return language.lower().replace("_", "-")


def _unit(element: Element, inline: InlineReader) -> _Unit:
    """Its strings are interned, since a unit for each translation repeats the source and the properties."""
    texts = []
    for variant in element.iterfind("{*}tuv"):
        language = variant.get(f"{markup.XML}lang") or variant.get("lang") or ""
        texts.append((intern(_normalised(language)), intern(inline.text(variant.find("{*}seg")))))
    properties = {
        intern(prop.get("type", "")): intern(markup.text_of(prop)) for prop in element.iterfind("{*}prop")
    }
    note = "\n".join(map(markup.text_of, element.iter("{*}note")))
    return _Unit(markup.place_of(element), properties, note, texts)


def _read_units(content: bytes, inline: InlineReader) -> tuple[list[_Unit], str]:
    """With the source language that the header states."""
    units = []
    stated = ""
    for element in markup.walk(content, ("header", "tu")):
        if markup.name_of(element) == "header":
            stated = _normalised(element.get("srclang", ""))
        else:
            units.append(_unit(element, inline))
    return units, stated


def _variants(wanted: str, present: list[str]) -> list[str]:
    """The exact language if it is there. Otherwise `en` covers `en-US`, and `no` covers `nb`."""
    if wanted.lower() in present:
        return [wanted.lower()]
    tag = language_in(wanted)
    return [
        language
        for language in present
        if tag and language_in(language) and may_be(language_in(language), tag)
    ]


def _source_languages(present: list[str], stated: str, project: TargetProject) -> list[str]:
    if project.source_language:
        sources = _variants(project.source_language, present)
        return [stated] if stated in sources else sources
    if stated not in ("", ANY_LANGUAGE):
        # A header that names one variant does not mean another.
        variants = _variants(stated, present)
        return [language for language in variants if language == stated or "-" not in stated]
    targets = _variants(project.target_language, present)
    others = [language for language in present if language not in targets]
    return others[:1] if len(present) <= 2 else others


def _choose_languages(present: list[str], stated: str, project: TargetProject) -> tuple[str, list[str]]:
    has = f"It has {listed(present, 20)}."
    sources = _source_languages(present, stated, project)
    if len(sources) != 1:
        wanted = project.source_language or stated
        if wanted in ("", ANY_LANGUAGE):
            raise Refused(f"{has} Give the project's languages, to say which is the source.")
        problem = "several kinds of" if sources else "no text in"
        raise Refused(f"{has} That is {problem} {wanted}; name the source exactly.")
    others = [language for language in present if language != sources[0]]
    targets = _variants(project.target_language, others) if project.target_language else others
    if others and not targets:
        raise Refused(f"{has} It has no translation into {project.target_language}.")
    if len(targets) > 1 and not project.target_language:
        raise Refused(f"{has} Give the project's languages, to say which is the translation.")
    return sources[0], targets


def _source_and_translations(
    texts: list[tuple[str, str]], source_language: str, targets: list[str]
) -> tuple[str, list[tuple[str, str]]]:
    """With one language on both sides, the first text is the source."""
    languages = [language for language, _ in texts]
    if source_language not in languages:
        return "", []
    others = list(texts)
    _, source = others.pop(languages.index(source_language))
    wanted = targets or [source_language]
    return source, [(language, text) for language, text in others if language in wanted]


def _add_segments(
    builder: BundleBuilder, place: str, properties: dict[str, str], key: str | int, source: str
) -> list[FileSegment]:
    """One, unless it is a unit of ours that translates several as one."""
    document = properties.get("x-document") or None
    if "x-sources" not in properties or not re.fullmatch("[0-9]{1,9}", properties.get("x-segment", "")):
        return [builder.segment(place, document, key, source)]
    with at(place):
        sources = sources_of(properties["x-sources"], source)
    return [
        builder.segment(place, document, str(number), part) for number, part in enumerate(sources, int(key))
    ]


def read_tmx(name: str, content: bytes, project: TargetProject) -> Bundle:
    left_out = LeftOut()
    inline = InlineReader(left_out)
    units, stated = _read_units(content, inline)
    present = list(dict.fromkeys(language for unit in units for language, _ in unit.texts))
    if not present:
        raise Refused("It holds no translation unit.")
    source_language, targets = _choose_languages(present, stated, project)
    builder = BundleBuilder("a TMX memory")
    for number, (place, properties, note, texts) in enumerate(units):
        source, translated = _source_and_translations(texts, source_language, targets)
        is_translated = any(text for _, text in translated)
        if not source or (targets and not is_translated and "x-segment" not in properties):
            left_out.add("unit", "without a text in both languages")
            continue
        key = properties.get("x-segment", number)
        segment, *joined = _add_segments(builder, place, properties, key, source)
        if "x-document" in properties and (domain := properties.get("x-domain")):
            builder.document(place, properties["x-document"] or None).domain = domain
        if note:
            segment.notes["note"] = note
        seen = Counter[str]()
        for language, text in translated:
            seen[language] += 1
            translation = properties.get("x-translation") or (
                f"{name} {language}" if len(targets) > 1 else name
            )
            if seen[language] > 1:
                translation += f" {seen[language]}"
            for own, part in zip([segment, *joined], translated_as_one(text, 1 + len(joined)), strict=True):
                builder.add_delivered(place, own, translation, part, properties.get("x-kind"))
    remarks = builder.bundle.remarks
    remarks.append(f"The source is {source_language}, and the translation {listed(targets) or 'absent'}.")
    if foreign := [language for language in present if language not in (source_language, *targets)]:
        remarks.append(f"Left out: the texts in {listed(foreign, 20)}.")
    remarks += left_out.remarks() + inline.remarks()
    builder.bundle.languages = language_in(source_language), language_in(next(iter(targets), ""))
    return builder.finish()


def _write_unit(writer: XmlWriter, properties: dict[str, str | None], texts: list[tuple[str, str]]) -> None:
    with writer.element("tu"):
        for name, value in properties.items():
            if value:
                writer.text("prop", value, {"type": name})
        for language, text in texts:
            with writer.element("tuv", {"xml:lang": language}):
                writer.text("seg", text)


def _write_document(writer: XmlWriter, bundle: Bundle, document: FileDocument) -> None:
    source_language, target_language = bundle.languages
    joined = {name: joined_in(document.segments, [name]) for name in ("", *bundle.translations)}
    for index, segment in enumerate(document.segments):
        for name, text in segment.texts.items() or [("", "")]:
            if text == JOINED:
                continue
            run = document.segments[index : run_at(index, joined[name]).stop]
            properties = {
                "x-document": document.name,
                "x-domain": document.domain,
                "x-segment": str(index + 1),
                "x-sources": write_parts(part.source for part in run) if len(run) > 1 else None,
                "x-translation": name,
                "x-kind": bundle.translations.get(name),
            }
            texts = [(source_language, whole_source(run))]
            if name:
                texts.append((target_language, text))
            _write_unit(writer, properties, texts)


def write_tmx(bundle: Bundle, file: IO[bytes]) -> None:
    """A unit per translation of a segment, which is how other tools expect alternatives."""
    source_language, _ = bundle.languages
    header = {
        "creationtool": "Ortolan",
        "creationtoolversion": version("ortolan"),
        "segtype": "sentence",
        "o-tmf": "Ortolan",
        "adminlang": "en",
        "srclang": source_language,
        "datatype": "plaintext",
    }
    with markup.writing(file, "tmx", {"version": "1.4"}) as writer:
        writer.text("header", "", header)
        with writer.element("body"):
            for document in bundle.documents:
                _write_document(writer, bundle, document)
