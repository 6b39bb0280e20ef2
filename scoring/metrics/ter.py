"""Translation edit rate (Snover and others, 2006).

A row of statistics is the edits and the reference length.
"""

from collections.abc import Sequence

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.metrics.base import PairwiseMetric, Statistics
from scoring.metrics.ter_edits import count_edits
from scoring.metrics.tokenising import by_word, sacrebleu_tokenizer


class Ter(PairwiseMetric):
    name = "ter"
    label = "TER"
    higher_is_better = False
    needs_words = True

    @property
    def is_unspaced(self) -> bool:
        """Without Tercom's Asian support, a whole Chinese or Japanese sentence would be one word."""
        return self.language in ("zh", "ja")

    def settings(self, *, is_sentence: bool) -> str:
        asian = "yes" if self.is_unspaced else "no"
        return f"case:lc|tok:tercom|norm:{asian}|punct:yes|asian:{asian}"

    def measure_pairs(self, texts: Sequence[str], hypotheses: Integers, references: Integers) -> Statistics:
        if self.is_unspaced:
            tokenizer = sacrebleu_tokenizer("ter", "TercomTokenizer")(normalized=True, asian_support=True)
            once = [tokenizer(text.rstrip()) for text in texts]
            # sacreBLEU tokenises a reference twice, which can split it further.
            encoded = by_word([*once, *map(tokenizer, once)])
            references = references + len(texts)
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
