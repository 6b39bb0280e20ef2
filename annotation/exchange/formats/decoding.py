"""Turning a file's bytes into text, whatever its encoding."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import chardet

from annotation.common import limits
from annotation.common.errors import Refused

HEAD_CHARACTERS = 1_000_000


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise Refused(f"The file is larger than the limit of {limits.UPLOAD_BYTES // limits.MEGABYTE} MB.")


class DecodedFile:
    """A file's text, which can be read without ever being in memory as one string."""

    def __init__(self, content: bytes) -> None:
        if max(content.count(b"\n"), content.count(b"\r")) > limits.ROWS:
            raise Refused(f"It has more than the limit of {limits.ROWS:,} lines.")
        self.content = content
        # All of it is examined: a file may be plain ASCII until its last row.
        detected = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)
        self.encoding = detected["encoding"] or "utf-8"

    @contextmanager
    def open(self) -> Iterator[io.TextIOWrapper]:
        """Unlike str.splitlines, its lines do not break at U+2028 and its kin."""
        try:
            yield io.TextIOWrapper(io.BytesIO(self.content), self.encoding, newline="")
        except UnicodeDecodeError:
            raise Refused("It cannot be read as text. Save it as UTF-8.") from None

    @cached_property
    def head(self) -> str:
        with self.open() as stream:
            return stream.read(HEAD_CHARACTERS)

    def whole(self) -> str:
        with self.open() as stream:
            return stream.read()


def decode(content: bytes) -> str:
    return DecodedFile(content).whole()


def split_lines(text: str) -> list[str]:
    """Unlike str.splitlines, it keeps U+2028, a form feed or a stray carriage return inside their line."""
    end = "\n" if "\n" in text else "\r"
    return [line.removesuffix("\r") for line in text.removesuffix(end).split(end)] if text else []
