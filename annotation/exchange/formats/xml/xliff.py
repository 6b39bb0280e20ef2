"""XLIFF 1.2 and 2. A file element is a document; ours also names its translation."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from sys import intern
from typing import IO, NamedTuple

from annotation.common.limits import NAME_CHARACTERS
from annotation.exchange.formats.bundle import Bundle, FileDocument, at
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.left_out import LeftOut
from annotation.exchange.formats.runs import (
    in_runs,
    joined_in,
    sources_of,
    translated_as_one,
    whole_source,
    write_parts,
)
from annotation.exchange.formats.stated_languages import LanguagePair, language_in, project_pairs
from annotation.exchange.formats.xml import markup
from annotation.exchange.formats.xml.inline_codes import InlineReader
from annotation.exchange.formats.xml.markup import Element

NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
PREFIX = f"{{{NAMESPACE}}}"
OWN = "urn:ortolan"
TRADOS = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
# Tools copy the source into a target that is in one of these states.
UNTRANSLATED = ("needs-translation", "new", "initial")
INDENTATION = re.compile(r"[ \t]*\n[ \t]+")


class _Segment(NamedTuple):
    place: str
    languages: LanguagePair
    document: str | None
    domain: str
    translation: str
    kind: str | None
    source: str
    # None if it is not translated.
    target: str | None
    note: str


def _source_and_target(unit: Element) -> Iterator[tuple[Element, Element | None]]:
    """Of each of the unit's segments."""
    if markup.name_of(unit) == "unit":
        yield from ((part.find("{*}source"), part.find("{*}target")) for part in unit.iterfind("{*}segment"))
        return
    marked = unit.findall("{*}seg-source//{*}mrk[@mtype='seg']")
    if marked:
        targets = {part.get("mid"): part for part in unit.iterfind("{*}target//{*}mrk[@mtype='seg']")}
        if targets or not markup.text_of(unit.find("{*}target")):
            yield from ((part, targets.get(part.get("mid"))) for part in marked)
            return
    yield unit.find("{*}source"), unit.find("{*}target")


def _language(side: Element | None, of_file: str) -> str:
    """A source's or target's own goes before that of its file, unless it is only less exact."""
    own = ""
    while side is not None and not own and markup.name_of(side) not in ("trans-unit", "unit"):
        own = language_in(side.get(f"{markup.XML}lang"))
        side = side.getparent()
    stated = language_in(of_file)
    return stated if not own or stated.startswith(f"{own}-") else own


def _notes(unit: Element) -> str:
    notes = [*unit.iterfind("{*}note"), *unit.iterfind("{*}notes/{*}note"), *unit.iter("{MQXliff}comment")]
    return "\n".join(map(markup.text_of, notes))


def _awaits_translation(target: Element) -> bool:
    return markup.inherited(target, "state") in UNTRANSLATED or (
        markup.inherited(target, "{MQXliff}status") == "NotStarted"
    )


class _XliffReader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.segments: list[_Segment] = []
        self.left_out = LeftOut()
        self.inline = InlineReader(self.left_out)
        # What Trados keeps apart from the segments, by id: the original tags, locked texts and comments.
        self.originals: dict[str, str] = {}
        self.comments: dict[str, str] = {}
        # Every translation repeats the sources, which are kept once.
        self.sources: dict[str, str] = {}

    def take(self, element: Element) -> None:
        name = markup.name_of(element)
        element_id = element.get("id", "")
        if name == "tag":
            self.originals[element_id] = element.findtext("{*}ph") or ""
        elif name == "cmt-def":
            self.comments[element_id] = "\n".join(map(markup.text_of, element.iter("{*}Comment")))
        elif element_id.startswith("lockTU_"):
            self.originals[element_id] = markup.text_of(element.find("{*}source"))
        elif markup.inherited(element, "translate") == "no":
            self.left_out.add("unit", "marked as not to be translated")
        else:
            self._take_unit(element)

    def _text(self, element: Element | None, originals: Mapping[str, str]) -> str:
        text = self.inline.text(element, originals)
        is_preserved = "\n" not in text or markup.inherited(element, f"{markup.XML}space") == "preserve"
        return text if is_preserved else INDENTATION.sub(" ", text)

    def _comments_in(self, element: Element | None) -> list[str]:
        if element is None or not self.comments:
            return []
        return [self.comments.get(mark.get(f"{TRADOS}cid"), "") for mark in element.iter("{*}mrk")]

    def _take_unit(self, unit: Element) -> None:
        file = next(unit.iterancestors("{*}file"), unit)
        # As versions 1.2 or 2 state them.
        source_language = file.get("source-language") or markup.inherited(file, "srcLang")
        target_language = file.get("target-language") or markup.inherited(file, "trgLang")
        own_data = {data.get("id"): data.text or "" for data in unit.iterfind("{*}originalData/{*}data")}
        originals = own_data or self.originals
        note = _notes(unit)
        self.left_out.add("alternative translation", "(alt-trans)", len(unit.findall("{*}alt-trans")))
        for source, target in _source_and_target(unit):
            source_text = self._text(source, originals)
            if not source_text:
                self.left_out.add("unit", "without a source text")
                continue
            text = None if target is None else self._text(target, originals)
            if text == source_text and _awaits_translation(target):
                self.left_out.add("target", "awaiting translation, with only a copy of the source")
                text = None
            notes = [note, *self._comments_in(source), *self._comments_in(target)]
            segment = _Segment(
                place=markup.place_of(source),
                languages=LanguagePair(
                    _language(source, source_language), _language(target, target_language)
                ),
                document=intern(file.get("original", "").strip()[-NAME_CHARACTERS:]) or None,
                domain=intern(file.get(f"{{{OWN}}}domain", "")),
                translation=intern(file.get(f"{{{OWN}}}translation", self.name)),
                kind=intern(file.get(f"{{{OWN}}}kind", "")) or None,
                source=self.sources.setdefault(source_text, source_text),
                target=text,
                note="\n".join(filter(None, notes)),
            )
            self._add(segment, unit.get(f"{{{OWN}}}sources"))

    def _add(self, segment: _Segment, written_sources: str | None) -> None:
        """A unit of ours may translate several segments as one."""
        if not written_sources:
            self.segments.append(segment)
            return
        with at(segment.place):
            sources = sources_of(written_sources, segment.source)
        texts = translated_as_one(segment.target or "", len(sources))
        for source, text in zip(sources, texts, strict=True):
            self.segments.append(segment._replace(source=source, target=text or None))

    def finish(self, project: TargetProject) -> Bundle:
        builder = BundleBuilder("an XLIFF file")
        # An untranslated unit may not state the target's language, so it cannot show that the file fits.
        stated = [segment.languages for segment in self.segments]
        project_pairs([pair for pair in stated if pair.target], project)
        pairs = project_pairs(stated, project)
        # How many segments each document of each translation has so far.
        lengths = Counter[tuple[str | None, str]]()
        for read in self.segments:
            if read.languages not in pairs:
                self.left_out.add("unit", f"for {read.languages}")
                continue
            lengths[read.document, read.translation] += 1
            position = lengths[read.document, read.translation]
            segment = builder.segment(read.place, read.document, position, read.source)
            builder.document(read.place, read.document).domain = read.domain
            if read.note:
                segment.notes["note"] = read.note
            if read.target is not None:
                builder.add_delivered(read.place, segment, read.translation, read.target, read.kind)
        builder.bundle.remarks += self.left_out.remarks() + self.inline.remarks()
        if pairs:
            builder.bundle.languages = pairs[0]
        return builder.finish()


def read_xliff(name: str, content: bytes, project: TargetProject) -> Bundle:
    reader = _XliffReader(name)
    for element in markup.walk(content, ("trans-unit", "unit", "tag", "cmt-def")):
        reader.take(element)
    return reader.finish(project)


def _write_file(writer: markup.XmlWriter, bundle: Bundle, document: FileDocument, translation: str) -> None:
    source_language, target_language = bundle.languages
    attributes = {
        "original": document.name or "",
        "datatype": "plaintext",
        "source-language": source_language,
        "target-language": target_language,
    }
    if document.domain:
        attributes[f"{{{OWN}}}domain"] = document.domain
    if translation:
        attributes[f"{{{OWN}}}translation"] = translation
    if kind := bundle.translations.get(translation):
        attributes[f"{{{OWN}}}kind"] = kind
    with writer.element(f"{PREFIX}file", attributes), writer.element(f"{PREFIX}body"):
        position = 1
        for run in in_runs(document.segments, joined_in(document.segments, [translation])):
            unit = {"id": str(position), "xml:space": "preserve"}
            if len(run) > 1:
                unit[f"{{{OWN}}}sources"] = write_parts(segment.source for segment in run)
            with writer.element(f"{PREFIX}trans-unit", unit):
                writer.text(f"{PREFIX}source", whole_source(run))
                if translation in run[0].texts:
                    writer.text(f"{PREFIX}target", run[0].texts[translation])
            position += len(run)


def write_xliff(bundle: Bundle, file: IO[bytes]) -> None:
    """Version 1.2, with a file element for each translation of each document."""
    namespaces = {None: NAMESPACE, "ortolan": OWN}
    with markup.writing(file, f"{PREFIX}xliff", {"version": "1.2"}, nsmap=namespaces) as writer:
        for document in bundle.documents:
            present = {name for segment in document.segments for name in segment.texts}
            translations = [name for name in bundle.translations if name in present]
            for translation in translations or [""]:
                _write_file(writer, bundle, document, translation)
