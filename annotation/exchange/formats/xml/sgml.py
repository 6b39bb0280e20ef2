"""The SGML of WMT and NIST before 2021. It is not XML: tags change case, and & stands bare."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from annotation.common.cleaning import clean_text
from annotation.common.errors import BadInput
from annotation.exchange.formats.bundle import Bundle, at
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.stated_languages import language_in

ROOTS = ("srcset", "refset", "tstset", "mteval")
TAG = re.compile(r"<(/?)(srcset|refset|tstset|doc|seg)\b([^<>]*)>", re.IGNORECASE)
ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")


def _unescaped(text: str) -> str:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _attributes(text: str) -> dict[str, str]:
    return {name.lower(): _unescaped("".join(values)) for name, *values in ATTRIBUTE.findall(text)}


class _SgmlSegment(NamedTuple):
    place: str
    text: str
    # srcset, refset or tstset.
    set_name: str
    set_attributes: dict[str, str]
    document_attributes: dict[str, str]

    @property
    def translation(self) -> str:
        """Empty for the source."""
        if self.set_name == "srcset":
            return ""
        stated = (
            self.document_attributes.get("sysid")
            or self.set_attributes.get("sysid")
            or self.set_attributes.get("refid")
        )
        return stated or self.set_name[:3]


def _segments(text: str) -> Iterator[_SgmlSegment]:
    set_name = ""
    set_attributes: dict[str, str] = {}
    document_attributes: dict[str, str] = {}
    line = 1
    counted_to = 0
    # The place of a seg tag that is open, and where its text starts.
    open_place = ""
    text_start = 0
    for tag in TAG.finditer(text):
        line += text.count("\n", counted_to, tag.start())
        counted_to = tag.start()
        is_end = bool(tag[1])
        name = tag[2].lower()
        if open_place and not (name == "seg" and is_end):
            break
        if name != "seg":
            if not is_end and name == "doc":
                document_attributes = _attributes(tag[3])
            elif not is_end:
                set_name = name
                set_attributes = _attributes(tag[3])
            continue
        if not is_end:
            open_place = f"line {line}"
            text_start = tag.end()
            if not tag[3].endswith("/"):
                continue
        if not open_place or not document_attributes.get("docid"):
            raise BadInput(f"line {line}", "This segment is not inside a seg tag of a doc with a docid.")
        with at(open_place):
            content = clean_text(_unescaped(text[text_start : tag.start()]))
        yield _SgmlSegment(open_place, content, set_name, set_attributes, document_attributes)
        open_place = ""
    if open_place:
        raise BadInput(open_place, "This seg tag is not closed.")


def _new_builder(file_name: str, first: _SgmlSegment) -> BundleBuilder:
    builder = BundleBuilder(f"WMT SGML ({first.set_name})")
    source_language = language_in(first.set_attributes.get("srclang"))
    # As in newstest-src.en.sgm.
    suffix = PurePosixPath(PurePosixPath(file_name).stem).suffix[1:]
    if not source_language and first.set_name == "srcset" and len(suffix) == 2:
        source_language = language_in(suffix)
    builder.bundle.languages = source_language, language_in(first.set_attributes.get("trglang"))
    return builder


def _add(builder: BundleBuilder, read: _SgmlSegment, position: int) -> None:
    attributes = read.document_attributes
    document = attributes["docid"]
    if read.translation:
        segment = builder.segment(read.place, document, position, "")
        kind = "machine" if read.set_name == "tstset" else "human"
        builder.add_delivered(read.place, segment, read.translation, read.text, kind)
        return
    builder.segment(read.place, document, position, read.text)
    if not read.text:
        raise BadInput(read.place, "The source segment is empty.")
    notes = {name: attributes[name] for name in ("genre", "origlang") if attributes.get(name)}
    holder = builder.document(read.place, document)
    holder.notes = notes
    holder.domain = attributes.get("genre", "")


def read_sgml(file_name: str, text: str) -> list[Bundle]:
    """The source and each translation apart. A translation has no source, and is placed by position."""
    builders: dict[tuple[str, str], BundleBuilder] = {}
    lengths: dict[tuple[tuple[str, str], str], int] = defaultdict(int)
    for segment in _segments(text):
        side = (segment.set_name, segment.translation)
        if side not in builders:
            builders[side] = _new_builder(file_name, segment)
        document = segment.document_attributes["docid"]
        lengths[side, document] += 1
        _add(builders[side], segment, lengths[side, document])
    # An empty builder refuses the file when it is finished.
    return [builder.finish() for builder in builders.values() or [BundleBuilder("")]]
