"""A segment of TMX or XLIFF as its reader would see it: changes accepted, and placeholders visible."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from annotation.common.cleaning import clean_text
from annotation.common.phrasing import counted
from annotation.exchange.formats.bundle import at
from annotation.exchange.formats.left_out import LeftOut
from annotation.exchange.formats.xml import markup
from annotation.exchange.formats.xml.markup import Element

# Tags that stand for something in the original file, and tags that only start or end formatting.
STANDALONE_CODES = frozenset({"ph", "x", "ut"})
PAIRED_CODES = frozenset({"bpt", "ept", "it", "bx", "ex", "sc", "ec"})
DELETION_TYPES = ("x-sdl-deleted", "x-sdl-feedback-deleted")
# What a code's type or original tag may call it, in HTML, Word and memoQ.
LINE_BREAKS = {"lb", "br", "cr", "p", "pb", "li", "linebreak", "softreturn"}
SPACES = {"tab", "nbsp", "space"}
CHARACTERS = {"nobreakhyphen": "-", "softhyphen": ""}
RTF_CHARACTERS = {
    **{"tab": " ", "emspace": " ", "enspace": " ", "~": "\u00a0", "line": "\n", "par": "\n"},
    **{"emdash": "—", "endash": "–", "_": "-", "-": "", "bullet": "•"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
}
RTF_WORD = re.compile(r"\{?\\([a-z]+|[~_-]) ?\}?")
# A character by its number, and then its stand-in for old readers.
RTF_UNICODE = re.compile(r"\{?\\u(-?[0-9]{1,5}) ?(\?|\\'[0-9a-f]{2})?\}?")
FORMATTING = {
    *("b", "i", "u", "a", "em", "strong", "span", "font", "sub", "sup", "bold", "italic", "underline"),
    *("cf", "rpr", "fmt", "bookmarkstart", "bookmarkend"),
}
ORIGINAL_TAG = re.compile(r"<(/?)(?:\w+:)?([A-Za-z][\w-]*)(.*)>", re.DOTALL)
MEMOQ_VALUE = re.compile(r'<mq:(?:ch|rxt(?:-req)?)\b.*?\bval="([^"]*)"', re.DOTALL)
# RTF, or a tag that does not close.
OTHER_MARKUP = re.compile(r"\{?\\|\{?\}$|<\S")
LONGEST_SHOWN = 40


class _Placeholder(NamedTuple):
    """It stands for something that the file does not spell out."""

    label: str


def _by_name(name: str) -> str | None:
    name = name.lower().removeprefix("x-").rpartition(":")[2]
    if name in LINE_BREAKS:
        return "\n"
    if name in SPACES:
        return " "
    return "" if name in FORMATTING else CHARACTERS.get(name)


def _shown(original: str) -> str | None:
    """What a reader sees of a code from the original file. None if that cannot be told."""
    if memoq := MEMOQ_VALUE.match(original):
        original = html.unescape(memoq[1])
    if rtf := RTF_WORD.fullmatch(original):
        return RTF_CHARACTERS.get(rtf[1])
    if rtf := RTF_UNICODE.fullmatch(original):
        character = chr(int(rtf[1]) % 0x10000)
        return character if character.isprintable() or character.isspace() else None
    if tag := ORIGINAL_TAG.fullmatch(original.strip()):
        shown = _by_name(tag[2])
        return "" if shown is None and tag[1] else shown
    if not original or OTHER_MARKUP.match(original) or len(original) > LONGEST_SHOWN:
        return None
    return html.unescape(original).replace("\t", " ")


def _is_deleted(element: Element) -> bool:
    return element.get("mtype") in DELETION_TYPES or element.get("{MQXliff}tctype") == "del"


class InlineReader:
    """It counts what it changes, for the summary."""

    def __init__(self, left_out: LeftOut) -> None:
        self.left_out = left_out
        self.placeholders = 0

    def _code(self, code: Element, originals: Mapping[str, str]) -> str | _Placeholder:
        for sub_flow in code.iterfind("{*}sub"):
            self.left_out.add("text", "inside an inline code", bool(markup.text_of(sub_flow)))
        stated_type = code.get("ctype") or code.get("subType") or code.get("type") or ""
        is_paired = markup.name_of(code) in PAIRED_CODES
        if _by_name(stated_type) in ("\n", " "):
            return _by_name(stated_type) or ""
        readings = [code.get("equiv-text") or code.get("equiv") or ""]
        if not is_paired:
            reference = code.get("dataRef") or code.get("xid") or code.get("id") or ""
            readings += [code.text or originals.get(reference, ""), code.get("disp") or ""]
        for reading in readings:
            if (shown := _shown(reading)) is not None:
                return shown
        if is_paired or _by_name(stated_type) == "":
            return ""
        return _Placeholder(code.get("x") or code.get("id") or "")

    def _pieces(self, element: Element, originals: Mapping[str, str]) -> Iterator[str | _Placeholder]:
        yield element.text or ""
        for child in element:
            markup.refuse_entity(child)
            name = markup.name_of(child)
            if _is_deleted(child):
                self.left_out.add("tracked deletion", "in the texts, whose changes are accepted")
            elif name == "cp" and re.fullmatch("(0?[0-9a-f]|10)?[0-9a-f]{1,4}", child.get("hex", "").lower()):
                yield chr(int(child.get("hex"), 16))
            elif name in STANDALONE_CODES or name in PAIRED_CODES:
                yield self._code(child, originals)
            else:
                yield from self._pieces(child, originals)
            yield child.tail or ""

    def _joined(self, pieces: list[str | _Placeholder]) -> str:
        """Empty if it has nothing but placeholders."""
        if not any(isinstance(piece, str) and piece.strip() for piece in pieces):
            return ""
        text = ""
        number = 0
        for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
            if isinstance(piece, str):
                text += piece
                continue
            # After the last sentence it stands for no word.
            if following is None and text.endswith((".", "!", "?")):
                continue
            number += 1
            label = f"{{{piece.label if re.fullmatch('[0-9]{1,4}', piece.label) else number}}}"
            parts_words = text[-1:].isalnum() and isinstance(following, str) and following[:1].isalnum()
            text += f" {label} " if parts_words else label
        self.placeholders += number
        return text

    def text(self, element: Element | None, originals: Mapping[str, str] | None = None) -> str:
        """`originals` has the codes that the file keeps apart from its segments, by their ids."""
        if element is None or not len(element):
            return markup.text_of(element)
        with at(markup.place_of(element)):
            return clean_text(self._joined(list(filter(None, self._pieces(element, originals or {})))))

    def remarks(self) -> list[str]:
        if not self.placeholders:
            return []
        return [f"A number in braces, such as {{1}}, stands for {counted(self.placeholders, 'placeholder')}."]
