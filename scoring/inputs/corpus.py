"""The inputs, and what they are measured against."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain

import numpy as np

from scoring.metrics.base import References
from scoring.metrics.bleu_plus_one import BleuCounts, BleuPlusOne, counts_of

ALL_BLANK = "Every input is blank."


@dataclass(frozen=True)
class Choice:
    """One line of the tuning set."""

    # From 0.
    line: int
    # The set that it comes from. None for a fused text, and where every input is blank.
    input: int | None
    text: str
    reason: str
    # The measure of each input, where they were compared.
    scores: Sequence[float | None] = ()
    # For a fused text, the set that gave each word.
    suppliers: Sequence[int] = ()


@dataclass
class Corpus:
    """Raises ValueError for lists that do not line up."""

    # A list of lines for each set.
    inputs: Sequence[Sequence[str]]
    # The reference, machine-translated into the inputs' language.
    anchor: Sequence[str] | None = None
    # For best-on-tuning: outputs[i][j] is set j translated by a system tuned on set i.
    outputs: Sequence[Sequence[Sequence[str]]] = ()
    reference: Sequence[str] | None = None
    split: Callable[[str], list[str]] = str.split
    split_reference: Callable[[str], list[str]] = str.split
    lemma: Callable[[str], str] | None = None
    # A text as it is compared: its words in lower case, between single spaces.
    plain: Callable[[str], str] = field(init=False)

    def __post_init__(self) -> None:
        files = [*self.inputs, self.anchor, self.reference, *chain.from_iterable(self.outputs)]
        if len({len(lines) for lines in files if lines is not None}) != 1:
            raise ValueError("Give at least one input, and the same number of lines in each.")
        self.plain = cache(lambda text: unicodedata.normalize("NFC", " ".join(self.split(text)).lower()))

    @property
    def line_count(self) -> int:
        return len(self.inputs[0])

    @cached_property
    def tokenised(self) -> list[list[str]]:
        return [list(map(self.plain, lines)) for lines in self.inputs]

    @cached_property
    def tokenised_anchor(self) -> list[str]:
        return list(map(self.plain, self.anchor or [""] * self.line_count))

    def others_of(self, index: int) -> References:
        return [*self.tokenised[:index], *self.tokenised[index + 1 :]]

    @cached_property
    def counts(self) -> BleuCounts:
        """By set and line, with NaN where there is nothing to go by.

        A line with no anchor is measured against its other inputs.
        """
        shape = (len(self.inputs), self.line_count)
        # All sets go in one batch, end to end.
        texts = list(chain.from_iterable(self.tokenised))
        anchors = self.tokenised_anchor * len(self.inputs)
        references = [anchors]
        for shift in range(1, len(self.inputs)):
            others = chain(*self.tokenised[shift:], *self.tokenised[:shift])
            references.append(
                ["" if anchor else other for other, anchor in zip(others, anchors, strict=True)]
            )
        scored_rows, is_scored = BleuPlusOne().statistics(texts, references)
        statistics = np.full((len(texts), scored_rows.shape[1]), np.nan)
        statistics[is_scored] = scored_rows
        matches, length, reference_length = counts_of(statistics)
        return BleuCounts(matches.reshape(-1, *shape), length.reshape(shape), reference_length.reshape(shape))
