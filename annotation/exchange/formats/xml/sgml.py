"""The SGML of WMT and NIST before 2021. It is not XML: tags change case, and & stands bare."""

import html
import re
from collections import defaultdict
from pathlib import PurePosixPath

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
    return ENTITY.sub(lambda found: html.unescape(found[0]), text)


def _attributes(text: str) -> dict[str, str]:
    return {name.lower(): _unescaped("".join(values)) for name, *values in ATTRIBUTE.findall(text)}


def read_sgml(file_name: str, text: str) -> list[Bundle]:
    """The source and each translation apart. A translation has no source, and is placed by position."""
    sides: dict[tuple[str, str], BundleBuilder] = {}
    lengths: dict[tuple[str, str, str], int] = defaultdict(int)
    whole: dict[str, str] = {}
    document: dict[str, str] = {}
    kind, line, counted_to = "", 1, 0
    opened: tuple[str, int] | None = None
    for tag in TAG.finditer(text):
        line, counted_to = line + text.count("\n", counted_to, tag.start()), tag.start()
        name, is_end = tag[2].lower(), bool(tag[1])
        if opened and (name, is_end) != ("seg", True):
            break
        if name != "seg":
            if not is_end and name == "doc":
                document = _attributes(tag[3])
            elif not is_end:
                kind, whole = name, _attributes(tag[3])
            continue
        if not is_end:
            opened = f"line {line}", tag.end()
            if not tag[3].endswith("/"):
                continue
        if opened is None or not document.get("docid"):
            raise BadInput(f"line {line}", "This segment is not inside a seg tag of a doc with a docid.")
        (place, start), opened = opened, None
        with at(place):
            content = clean_text(_unescaped(text[start : max(start, tag.start())]))
        called = document.get("sysid") or whole.get("sysid") or whole.get("refid") or kind[:3]
        called = "" if kind == "srcset" else called
        if (kind, called) not in sides:
            sides[kind, called] = BundleBuilder(f"WMT SGML ({kind})")
            suffix = PurePosixPath(PurePosixPath(file_name).stem).suffix[1:]
            by_name = language_in(suffix) if kind == "srcset" and len(suffix) == 2 else ""
            sides[kind, called].bundle.languages = (
                language_in(whole.get("srclang")) or by_name,
                language_in(whole.get("trglang")),
            )
        side, key = sides[kind, called], (kind, called, document["docid"])
        lengths[key] += 1
        segment = side.segment(place, key[2], lengths[key], "" if called else content)
        if called:
            side.add(place, segment, called, content, "machine" if kind == "tstset" else "human")
        elif not content:
            raise BadInput(place, "The source segment is empty.")
        else:
            side.document(place, key[2]).notes = {
                name: document[name] for name in ("genre", "origlang") if document.get(name)
            }
    if opened:
        raise BadInput(opened[0], "This seg tag is not closed.")
    return [side.finish() for side in sides.values()] or [BundleBuilder("").finish()]
