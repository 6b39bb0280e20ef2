"""XLIFF 1.2 and 2. A file element is a document; ours also names its translation."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import IO

from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.stated_languages import language_in, may_be
from annotation.exchange.formats.xml import markup
from annotation.exchange.formats.xml.markup import Element

NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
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
        yield from ((each.find("{*}source"), each.find("{*}target")) for each in unit.iterfind("{*}segment"))
    elif marked := unit.findall("{*}seg-source//{*}mrk[@mtype='seg']"):
        targets = {each.get("mid"): each for each in unit.iterfind("{*}target//{*}mrk[@mtype='seg']")}
        if targets or not markup.text_of(unit.find("{*}target")):
            yield from ((each, targets.get(each.get("mid"))) for each in marked)
        else:
            yield unit.find("{*}source"), unit.find("{*}target")
    else:
        yield unit.find("{*}source"), unit.find("{*}target")


def read_xliff(name: str, content: bytes, project: TargetProject) -> Bundle:
    builder, left_out = BundleBuilder("an XLIFF file"), Counter[str]()
    pairs, positions = set(), Counter[tuple[str | None, str]]()
    for unit in markup.walk(content, ("trans-unit", "unit")):
        file = next(unit.iterancestors("{*}file"), unit)
        pair = tuple(
            markup.inherited(unit, old) or markup.inherited(unit, new)
            for old, new in (("source-language", "srcLang"), ("target-language", "trgLang"))
        )
        pairs.add(pair)
        if not may_be(language_in(pair[1]), project.target_language) and file.get("target-language"):
            left_out["in another language"] += 1
            continue
        if markup.inherited(unit, "translate") == "no":
            left_out["marked as not to be translated"] += 1
            continue
        document, called = (
            file.get("original", "").strip()[-200:] or None,
            file.get(f"{{{OWN}}}translation", name),
        )
        builder.bundle.languages = language_in(pair[0]), language_in(pair[1])
        notes = [*unit.iterfind("{*}note"), *unit.iterfind("{*}notes/{*}note")]
        for source, target in _pairs(unit):
            if not (text := _text(source)):
                left_out["without text"] += 1
                continue
            positions[document, called] += 1
            segment = builder.segment(markup.place_of(source), document, positions[document, called], text)
            segment.notes.update({"note": "\n".join(map(markup.text_of, notes))} if notes else {})
            if (translated := _text(target)) == text and markup.inherited(target, "state") in UNTRANSLATED:
                left_out["copied"] += 1
            else:
                builder.add(segment.place, segment, called, translated, file.get(f"{{{OWN}}}kind"))
    if len({tuple(map(language_in, pair)) for pair in pairs}) > 1 and not project.target_language:
        raise Refused("It has several language pairs. Give the project's languages.")
    if copied := left_out.pop("copied", 0):
        builder.bundle.remarks.append(
            f"{counted(copied, 'target')} only repeat the source and await translation, so they stay missing."
        )
    builder.bundle.remarks += [
        f"Left out: {counted(count, 'unit')} {why}." for why, count in left_out.items()
    ]
    if "in another language" in left_out and not positions:
        targets = ", ".join(sorted({pair[1] for pair in pairs}))
        raise Refused(f"Its translations are into {targets}, not into {project.target_language}.")
    return builder.finish()


def write_xliff(bundle: Bundle, file: IO[bytes]) -> None:
    """Version 1.2, with a file element for each translation of each document."""
    tag = f"{{{NAMESPACE}}}"
    languages = dict(zip(("source-language", "target-language"), bundle.languages, strict=True))
    with markup.writing(
        file, f"{tag}xliff", {"version": "1.2"}, nsmap={None: NAMESPACE, "ortolan": OWN}
    ) as writer:
        for document in bundle.documents:
            present = {name for segment in document.segments for name in segment.texts}
            for name in [each for each in bundle.translations if each in present] or [""]:
                own = {f"{{{OWN}}}translation": name, f"{{{OWN}}}kind": bundle.translations.get(name) or ""}
                attributes = {"original": document.name or "", "datatype": "plaintext", **languages}
                attributes |= {key: value for key, value in own.items() if value}
                with writer.element(f"{tag}file", attributes), writer.element(f"{tag}body"):
                    for position, segment in enumerate(document.segments, 1):
                        with writer.element(
                            f"{tag}trans-unit", {"id": str(position), "xml:space": "preserve"}
                        ):
                            writer.text(f"{tag}source", segment.source)
                            if name in segment.texts:
                                writer.text(f"{tag}target", segment.texts[name])
