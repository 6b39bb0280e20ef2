"""The inputs, and what they are measured against."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from scoring.arrays import Floats
from scoring.metrics.base import References
from scoring.metrics.bleu_plus_one import BleuPlusOne, parts_of


@dataclass(frozen=True)
class Choice:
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

    inputs: Sequence[Sequence[str]]
    # The reference, machine-translated into the inputs' language.
    anchor: Sequence[str] | None = None
    # For best-on-tuning: outputs[i][j] is set j translated by a system tuned on set i.
    outputs: Sequence[Sequence[Sequence[str]]] = ()
    reference: Sequence[str] | None = None
    split: Callable[[str], list[str]] = str.split
    split_reference: Callable[[str], list[str]] = str.split
    lemma: Callable[[str], str] | None = None
    plain: Callable[[str], str] = field(init=False)

    def __post_init__(self) -> None:
        others = [each for each in (self.anchor, self.reference) if each is not None]
        if (
            len(
                {len(each) for each in (*self.inputs, *others, *(own for row in self.outputs for own in row))}
            )
            != 1
        ):
            raise ValueError("Give at least one input, and the same number of lines in each.")
        self.plain = cache(lambda text: unicodedata.normalize("NFC", " ".join(self.split(text)).lower()))

    @cached_property
    def tokenised(self) -> list[list[str]]:
        return [list(map(self.plain, each)) for each in self.inputs]

    @cached_property
    def tokenised_anchor(self) -> list[str]:
        return list(map(self.plain, self.anchor or [""] * len(self.inputs[0])))

    def others_of(self, index: int) -> References:
        return [each for at, each in enumerate(self.tokenised) if at != index]

    @cached_property
    def counts(self) -> tuple[Floats, Floats, Floats]:
        """Matches by order, lengths and reference lengths, each by set and line. NaN with nothing to go by.

        A line with no anchor is measured against its other inputs.
        """
        size, count = len(self.inputs[0]), len(self.inputs)
        references = [self.tokenised_anchor * count]
        for shift in range(1, count):
            rolled = (*self.tokenised[shift:], *self.tokenised[:shift])
            references.append(
                [
                    "" if anchor else text
                    for own in rolled
                    for text, anchor in zip(own, self.tokenised_anchor, strict=True)
                ]
            )
        found, is_scored = BleuPlusOne().statistics(
            [text for own in self.tokenised for text in own], references
        )
        statistics = np.full((count * size, found.shape[1]), np.nan)
        statistics[is_scored] = found
        matches, lengths, theirs = parts_of(statistics)
        return matches.reshape(-1, count, size), lengths.reshape(count, size), theirs.reshape(count, size)
