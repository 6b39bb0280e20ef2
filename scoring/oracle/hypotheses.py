"""A translation as the search sees it: phrases that each know their span of the source."""

from typing import NamedTuple

Words = tuple[str, ...]


class Biphrase(NamedTuple):
    """A phrase of the source with its translation."""

    # The span of the source, with its end left out.
    start: int
    end: int
    source: str
    target: Words
    is_rewritten: bool = False


# In the order of the translation.
Hypothesis = tuple[Biphrase, ...]


def words_of(hypothesis: Hypothesis) -> list[str]:
    return [word for biphrase in hypothesis for word in biphrase.target]


def text_of(hypothesis: Hypothesis) -> str:
    return " ".join(words_of(hypothesis))
