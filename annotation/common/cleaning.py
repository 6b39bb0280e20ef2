"""What may be stored as a text or a name."""

import re

from annotation.common import limits
from annotation.common.errors import Refused
from annotation.common.phrasing import quoted
from annotation.common.sameness import CONTROLS, comparable

# PostgreSQL rejects NUL and UTF-8 cannot hold a lone surrogate, so either would break a later export.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def check_text(text: str) -> str:
    if len(text) > limits.SEGMENT_CHARACTERS:
        raise Refused(f"A text has {len(text):,} characters, and the limit is {limits.SEGMENT_CHARACTERS:,}.")
    if match := UNSTORABLE.search(text):
        what = "a NUL character" if match[0] == "\x00" else "half of a surrogate pair"
        raise Refused(f"A text holds {what} at character {match.start() + 1}. Remove it.")
    return text


def clean_text(text: str) -> str:
    """A text from a file: one kind of line break, and no padding. A blank text becomes empty."""
    if text.isspace():
        return ""
    return check_text(text.replace("\r\n", "\n").replace("\r", "\n").strip(" \t\n"))


def clean_name(name: str, of: str = "") -> str:
    name = comparable(CONTROLS.sub(" ", check_text(name)))
    if not name:
        raise Refused(f"It names no {of}." if of else "A name is empty.")
    if len(name) > limits.NAME_CHARACTERS:
        raise Refused(f"The name {quoted(name)} is longer than {limits.NAME_CHARACTERS} characters.")
    return name
