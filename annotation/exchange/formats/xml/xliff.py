"""XLIFF 1.2 and 2. A file element is a document; ours also names its translation."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import IO

from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.exchange.formats.bundle import Bundle, FileDocument
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.stated_languages import language_in, may_be
from annotation.exchange.formats.xml import markup
from annotation.exchange.formats.xml.markup import Element

NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
PREFIX = f"{{{NAMESPACE}}}"
OWN = "urn:ortolan"
# Tools copy the source into a target that is in one of these states.
UNTRANSLATED = ("needs-translation", "new", "initial")
INDENTATION = re.compile(r"[ \t]*\n[ \t]+")


def _text(element: Element | None) -> str:
    text = markup.text_of(element)
    is_preserved = "\n" not in text or markup.inherited(element, f"{markup.XML}space") == "preserve"
    return text if is_preserved else INDENTATION.sub(" ", text)


def _pairs(unit: Element) -> Iterator[tuple[Element, Element | None]]:
    if markup.name_of(unit) == "unit":
        yield from ((part.find("{*}source"), part.find("{*}target")) for part in unit.iterfind("{*}segment"))
    elif marked := unit.findall("{*}seg-source//{*}mrk[@mtype='seg']"):
        targets = {part.get("mid"): part for part in unit.iterfind("{*}target//{*}mrk[@mtype='seg']")}
        if targets or not markup.text_of(unit.find("{*}target")):
            yield from ((part, targets.get(part.get("mid"))) for part in marked)
        else:
            yield unit.find("{*}source"), unit.find("{*}target")
    else:
        yield unit.find("{*}source"), unit.find("{*}target")


def _languages(unit: Element) -> tuple[str, str]:
    """As versions 1.2 or 2 state them."""
    source = markup.inherited(unit, "source-language") or markup.inherited(unit, "srcLang")
    target = markup.inherited(unit, "target-language") or markup.inherited(unit, "trgLang")
    return source, target


class _XliffReader:
    def __init__(self, name: str, project: TargetProject) -> None:
        self.name = name
        self.project = project
        self.builder = BundleBuilder("an XLIFF file")
        self.language_pairs: set[tuple[str, str]] = set()
        # How many segments each document of each translation has so far.
        self.lengths = Counter[tuple[str | None, str]]()
        # By the reason.
        self.left_out = Counter[str]()
        self.copied_sources = 0

    def take(self, unit: Element) -> None:
        file = next(unit.iterancestors("{*}file"), unit)
        source, target = _languages(unit)
        self.language_pairs.add((source, target))
        if not may_be(language_in(target), self.project.target_language) and file.get("target-language"):
            self.left_out["in another language"] += 1
        elif markup.inherited(unit, "translate") == "no":
            self.left_out["marked as not to be translated"] += 1
        else:
            self.builder.bundle.languages = language_in(source), language_in(target)
            self._take_segments(unit, file)

    def _take_segments(self, unit: Element, file: Element) -> None:
        document = file.get("original", "").strip()[-200:] or None
        translation = file.get(f"{{{OWN}}}translation", self.name)
        kind = file.get(f"{{{OWN}}}kind")
        notes = [*unit.iterfind("{*}note"), *unit.iterfind("{*}notes/{*}note")]
        for source, target in _pairs(unit):
            source_text = _text(source)
            if not source_text:
                self.left_out["without text"] += 1
                continue
            self.lengths[document, translation] += 1
            position = self.lengths[document, translation]
            segment = self.builder.segment(markup.place_of(source), document, position, source_text)
            if notes:
                segment.notes["note"] = "\n".join(map(markup.text_of, notes))
            text = _text(target)
            if text == source_text and markup.inherited(target, "state") in UNTRANSLATED:
                self.copied_sources += 1
            else:
                self.builder.add_text(segment.place, segment, translation, text, kind)

    def finish(self) -> Bundle:
        wanted = self.project.target_language
        pairs = {(language_in(source), language_in(target)) for source, target in self.language_pairs}
        if len(pairs) > 1 and not wanted:
            raise Refused("It has several language pairs. Give the project's languages.")
        remarks = self.builder.bundle.remarks
        if self.copied_sources:
            copies = counted(self.copied_sources, "target")
            remarks.append(f"{copies} only repeat the source and await translation, so they stay missing.")
        remarks += [f"Left out: {counted(count, 'unit')} {why}." for why, count in self.left_out.items()]
        if "in another language" in self.left_out and not self.lengths:
            targets = ", ".join(sorted({target for _, target in self.language_pairs}))
            raise Refused(f"Its translations are into {targets}, not into {wanted}.")
        return self.builder.finish()


def read_xliff(name: str, content: bytes, project: TargetProject) -> Bundle:
    reader = _XliffReader(name, project)
    for unit in markup.walk(content, ("trans-unit", "unit")):
        reader.take(unit)
    return reader.finish()


def _write_file(writer: markup.XmlWriter, bundle: Bundle, document: FileDocument, translation: str) -> None:
    source_language, target_language = bundle.languages
    attributes = {
        "original": document.name or "",
        "datatype": "plaintext",
        "source-language": source_language,
        "target-language": target_language,
    }
    if translation:
        attributes[f"{{{OWN}}}translation"] = translation
    if kind := bundle.translations.get(translation):
        attributes[f"{{{OWN}}}kind"] = kind
    with writer.element(f"{PREFIX}file", attributes), writer.element(f"{PREFIX}body"):
        for position, segment in enumerate(document.segments, 1):
            with writer.element(f"{PREFIX}trans-unit", {"id": str(position), "xml:space": "preserve"}):
                writer.text(f"{PREFIX}source", segment.source)
                if translation in segment.texts:
                    writer.text(f"{PREFIX}target", segment.texts[translation])


def write_xliff(bundle: Bundle, file: IO[bytes]) -> None:
    """Version 1.2, with a file element for each translation of each document."""
    namespaces = {None: NAMESPACE, "ortolan": OWN}
    with markup.writing(file, f"{PREFIX}xliff", {"version": "1.2"}, nsmap=namespaces) as writer:
        for document in bundle.documents:
            present = {name for segment in document.segments for name in segment.texts}
            translations = [name for name in bundle.translations if name in present]
            for translation in translations or [""]:
                _write_file(writer, bundle, document, translation)
