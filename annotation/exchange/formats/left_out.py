"""Counting what a reader passes over, so that the summary can list it."""

from collections import Counter

from annotation.common.phrasing import counted


class LeftOut:
    def __init__(self) -> None:
        self._counts = Counter[tuple[str, str]]()

    def add(self, noun: str, reason: str, count: int = 1) -> None:
        """The reason follows the noun in either number, as in “3 rows” and “of a tutorial”."""
        self._counts[noun, reason] += count

    def remarks(self) -> list[str]:
        return [
            f"Left out: {counted(count, noun)} {reason}."
            for (noun, reason), count in self._counts.items()
            if count
        ]
