"""Translation edit rate (Snover and others, 2006).

A row of statistics is the edits and the reference length.
"""

from collections.abc import Sequence

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.metrics.base import PairwiseMetric, Statistics
from scoring.metrics.language_tags import Tokenising
from scoring.metrics.ter_edits import count_edits
from scoring.metrics.tokenising import by_character, by_word, sacrebleu_tokenizer


class Ter(PairwiseMetric):
    name = "ter"
    label = "TER"
    higher_is_better = False
    needs_words = True

    @property
    def needs_asian_support(self) -> bool:
        """Without Tercom's Asian support, a whole Chinese or Japanese sentence would be one word."""
        return self.tokenising in (Tokenising.CHINESE, Tokenising.JAPANESE)

    def settings(self, *, is_sentence: bool) -> str:
        asian = "yes" if self.needs_asian_support else "no"
        tokens = "char" if self.tokenising == Tokenising.CHARACTERS else "tercom"
        return f"case:lc|tok:{tokens}|norm:{asian}|punct:yes|asian:{asian}"

    def measure_pairs(self, texts: Sequence[str], hypotheses: Integers, references: Integers) -> Statistics:
        if self.needs_asian_support:
            tokenizer = sacrebleu_tokenizer("ter", "TercomTokenizer")(normalized=True, asian_support=True)
            once = [tokenizer(text.rstrip()) for text in texts]
            # sacreBLEU tokenises a reference twice, which can split it further.
            encoded = by_word([*once, *map(tokenizer, once)])
            references = references + len(texts)
        elif self.tokenising == Tokenising.CHARACTERS:
            # Tercom's Asian support knows none of these scripts.
            encoded = by_character(text.lower() for text in texts)
        else:
            encoded = by_word(text.lower() for text in texts)
        return np.stack([count_edits(encoded, hypotheses, references), encoded.lengths[references]], axis=1)

    def pool(self, statistics: Statistics, places: Integers) -> Statistics:
        """The fewest edits, over the references' mean length."""
        is_present = places >= 0
        edits = np.where(is_present, statistics[places, 0], np.inf).min(axis=1)
        lengths = np.where(is_present, statistics[places, 1], 0)
        return np.stack([edits, lengths.sum(axis=1) / is_present.sum(axis=1)], axis=1)

    def from_statistics(self, statistics: Statistics, *, is_sentence: bool) -> Floats:
        edits, length = statistics.T
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(length > 0, 100 * (edits / length), np.where(edits > 0, 100.0, 0.0))
