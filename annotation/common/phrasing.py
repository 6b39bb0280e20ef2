"""Small pieces of the messages that people read."""

from collections.abc import Iterable


def counted(number: int, noun: str, plural: str = "") -> str:
    """As in “1 segment” and “1,200 segments”."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def listed(items: Iterable[object], most: int = 8) -> str:
    """As in “A, B and C”, or “A, B and 7 more”."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(text: str, most: int = 60) -> str:
    """In quotation marks, on one line, and cut short if it is long."""
    line = " ".join(text.split())
    if len(line) > most:
        line = line[: most - 1] + "…"
    return f"“{line}”"
