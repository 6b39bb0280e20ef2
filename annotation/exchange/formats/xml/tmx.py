"""Translation memories in TMX. Our own files name documents and translations in properties."""

from collections import Counter
from importlib.metadata import version
from typing import IO, NamedTuple

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.stated_languages import language_in
from annotation.exchange.formats.xml import markup


class _Unit(NamedTuple):
    place: str
    properties: dict[str, str]
    note: str
    # Each with its language in lower case.
    texts: list[tuple[str, str]]


def _read_units(content: bytes) -> tuple[list[_Unit], str]:
    """With the source language that the header states."""
    units, stated = [], ""
    for element in markup.walk(content, ("header", "tu")):
        if markup.name_of(element) == "header":
            stated = element.get("srclang", "").lower().replace("_", "-")
            continue
        texts = [
            (
                (each.get(f"{markup.XML}lang") or each.get("lang") or "").lower().replace("_", "-"),
                markup.text_of(each.find("{*}seg")),
            )
            for each in element.iterfind("{*}tuv")
        ]
        properties = {each.get("type"): markup.text_of(each) for each in element.iterfind("{*}prop")}
        note = "\n".join(map(markup.text_of, element.iterfind("{*}note")))
        units.append(_Unit(markup.place_of(element), properties, note, texts))
    return units, stated


def _variants(wanted: str, present: list[str]) -> list[str]:
    base = wanted.partition("-")[0]
    exact = [each for each in present if each == wanted.lower()]
    return exact or [each for each in present if language_in(each).partition("-")[0] == base]


def _choose_languages(present: list[str], stated: str, project: TargetProject) -> tuple[str, list[str]]:
    has = f"It has {listed(present, 20)}."
    sources = _variants(project.source_language, present) if project.source_language else [stated]
    if stated in sources:
        sources = [stated]
    if len(sources) != 1 or sources[0] not in present:
        wanted = project.source_language or stated
        problem = "several kinds of" if len(sources) > 1 else "no text in"
        raise Refused(
            f"{has} That is {problem} {wanted or 'a stated source language'}; name the source exactly."
        )
    others = [each for each in present if each != sources[0]]
    targets = _variants(project.target_language, others) if project.target_language else others
    if others and not targets:
        raise Refused(f"{has} It has no translation into {project.target_language}.")
    if len(targets) > 1 and not project.target_language:
        raise Refused(f"{has} Give the project's languages, to say which is the translation.")
    return sources[0], targets


def read_tmx(name: str, content: bytes, project: TargetProject) -> Bundle:
    units, stated = _read_units(content)
    present = list(dict.fromkeys(language for unit in units for language, _ in unit.texts))
    if not present:
        raise Refused("It holds no translation unit.")
    source_language, targets = _choose_languages(present, stated, project)
    builder, skipped = BundleBuilder("a TMX memory"), 0
    for number, (place, properties, note, texts) in enumerate(units):
        first = next((at for at, (language, _) in enumerate(texts) if language == source_language), None)
        # With one language on both sides, the first text is the source.
        wanted = targets or [source_language]
        translated = [each for at, each in enumerate(texts) if at != first and each[0] in wanted and each[1]]
        if (
            first is None
            or not texts[first][1]
            or (targets and not translated and "x-segment" not in properties)
        ):
            skipped += 1
            continue
        key = properties.get("x-segment", number)
        segment = builder.segment(place, properties.get("x-document") or None, key, texts[first][1])
        segment.notes.update({"note": note} if note else {})
        seen = Counter[str]()
        for language, text in translated:
            seen[language] += 1
            called = properties.get("x-translation") or (f"{name} {language}" if targets[1:] else name)
            called += f" {seen[language]}" * (seen[language] > 1)
            builder.add(place, segment, called, text, properties.get("x-kind"))
    remarks = builder.bundle.remarks
    remarks.append(f"The source is {source_language}, and the translation {listed(targets) or 'absent'}.")
    if skipped:
        remarks.append(f"{counted(skipped, 'unit lacks', 'units lack')} one of the two, and stay out.")
    builder.bundle.languages = language_in(source_language), language_in(next(iter(targets), ""))
    return builder.finish()


def write_tmx(bundle: Bundle, file: IO[bytes]) -> None:
    """A unit per translation of a segment, which is how other tools expect alternatives."""
    source_language, target_language = bundle.languages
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
                for position, segment in enumerate(document.segments, 1):
                    for name, text in segment.texts.items() or [("", "")]:
                        properties = {
                            "x-document": document.name,
                            "x-segment": str(position),
                            "x-translation": name,
                            "x-kind": bundle.translations.get(name),
                        }
                        with writer.element("tu"):
                            for key, value in properties.items():
                                if value:
                                    writer.text("prop", value, {"type": key})
                            for language, own in ((source_language, segment.source), (target_language, text)):
                                if own:
                                    with writer.element("tuv", {"xml:lang": language}):
                                        writer.text("seg", own)
