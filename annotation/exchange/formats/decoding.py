"""Turning a file's bytes into text, whatever its encoding."""

import codecs
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import chardet
from chardet.enums import EncodingEra
from chardet.registry import REGISTRY

from annotation.common import limits
from annotation.common.errors import BadInput, Refused
from annotation.common.languages import base_language
from annotation.common.phrasing import quoted

HEAD_CHARACTERS = 1_000_000
# What programs still save in. With all the pages of DOS and mainframes, short files are misjudged.
ERAS = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC
# Excel's “CSV (MS-DOS)” writes these.
DOS_PAGES = {"cp850", "cp852", "cp866"}
# The Central European and Baltic pages write English and German too, with the Western page's bytes.
WIDER_LATIN_PAGES = {"cp1250", "cp1254", "cp1257"}
WRITTEN_BY_ANY_LATIN_PAGE = {"en", "de"}


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise Refused(f"The file is larger than the limit of {limits.UPLOAD_BYTES // limits.MEGABYTE} MB.")


def clean_encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        raise Refused(f"{quoted(name)} is no known encoding. Give one such as utf-8 or cp1250.") from None
    return codecs.lookup(name).name


def _encodings_for(languages: Sequence[str]) -> set[str] | None:
    """Unicode and the code pages of these languages. None, for all, if chardet does not know one of them."""
    usual = [encoding for encoding in REGISTRY.values() if encoding.era & ERAS or encoding.name in DOS_PAGES]
    pages = {
        language: {encoding.name for encoding in usual if language in encoding.languages}
        for language in map(base_language, languages)
    }
    if not pages or not all(pages.values()):
        return None
    if any(names & WIDER_LATIN_PAGES for names in pages.values()):
        pages = {language: pages[language] for language in pages.keys() - WRITTEN_BY_ANY_LATIN_PAGE}
    unicode = {encoding.name for encoding in usual if not encoding.languages}
    return unicode.union(*pages.values())


def _is_damaged_utf8(content: bytes) -> bool:
    """Text in a code page hardly ever forms UTF-8's sequences, so it has far more faults than those."""
    text = content.decode("utf-8", "replace")
    faults = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - faults
    return 0 < faults <= sound


class DecodedFile:
    """A file's text, which can be read without ever being in memory as one string."""

    def __init__(self, content: bytes, languages: Sequence[str] = (), encoding: str = "") -> None:
        if max(content.count(b"\n"), content.count(b"\r")) > limits.ROWS:
            raise Refused(f"It has more than the limit of {limits.ROWS:,} lines.")
        self.content = content
        if encoding:
            self.encoding = clean_encoding(encoding)
            return
        # All of it is examined: a file may be plain ASCII until its last row.
        detected = chardet.detect(
            content,
            max_bytes=len(content) + 1,
            prefer_superset=True,
            include_encodings=_encodings_for(languages),
            no_match_encoding="utf-8",
        )
        self.encoding = clean_encoding(detected["encoding"] or "utf-8")
        if self.encoding == "cp1252" and content.isascii():
            # chardet's name for plain ASCII would puzzle whoever saved the file as UTF-8.
            self.encoding = "utf-8"
        if self.is_in_code_page and _is_damaged_utf8(content):
            raise self._fault("utf-8")

    @property
    def is_in_code_page(self) -> bool:
        return not self.encoding.startswith("utf") and not self.content.isascii()

    def _fault(self, encoding: str) -> Refused:
        cause = f"It cannot be read as {encoding.removesuffix('-sig').upper()}."
        try:
            self.content.decode(encoding)
        except UnicodeDecodeError as error:
            line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
            return BadInput(f"line {line}", f"{cause} Choose another encoding, or mend the line.")
        except UnicodeError:
            pass
        return Refused(f"{cause} Choose another encoding, or save it as UTF-8.")

    @contextmanager
    def open(self) -> Iterator[io.TextIOWrapper]:
        """Unlike str.splitlines, its lines do not break at U+2028 and its kin."""
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        try:
            yield io.TextIOWrapper(io.BytesIO(self.content), encoding, newline="")
        except UnicodeError:
            raise self._fault(self.encoding) from None

    @cached_property
    def head(self) -> str:
        with self.open() as stream:
            return stream.read(HEAD_CHARACTERS)

    def whole(self) -> str:
        with self.open() as stream:
            return stream.read()


def decode(content: bytes, languages: Sequence[str] = (), encoding: str = "") -> str:
    return DecodedFile(content, languages, encoding).whole()


def split_lines(text: str) -> list[str]:
    """Unlike str.splitlines, it keeps U+2028, a form feed or a stray carriage return inside their line."""
    end = "\n" if "\n" in text else "\r"
    return [line.removesuffix("\r") for line in text.removesuffix(end).split(end)] if text else []
