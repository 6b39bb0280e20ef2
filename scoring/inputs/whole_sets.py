"""Choosing one whole set of inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from scoring.inputs.corpus import Corpus
from scoring.metrics.base import References
from scoring.metrics.bleu import TokenisedBleu
from scoring.metrics.bleu_plus_one import parts_of


@dataclass(frozen=True)
class SetRanking:
    strategy: str
    # For each set: corpus BLEU, and its length over its references'.
    bleu: list[float]
    length: list[float]

    def pick(self, by: str, end: str) -> int:
        """Ties go to the first."""
        ease = self.bleu if by == "bleu" else [-abs(each - 1) for each in self.length]
        return (max if end == "easiest" else min)(range(len(ease)), key=lambda at: round(ease[at], 10))


def _figures(texts: Sequence[str], references: References) -> tuple[float, float]:
    statistics, is_scored = TokenisedBleu().statistics(texts, references)
    if not is_scored.any():
        raise ValueError("There is nothing to measure a set against: those lines are all blank.")
    totals = statistics.sum(axis=0, keepdims=True)
    _, length, theirs = parts_of(totals)
    return float(TokenisedBleu().from_statistics(totals, is_sentence=False)[0]), float(length[0] / theirs[0])


def lack(corpus: Corpus, strategy: str) -> str:
    """What the strategy needs and does not have, or empty."""
    count = len(corpus.inputs)
    if strategy in ("x-vs-all-but-x", "best-on-tuning-noself") and count < 2:
        return "two or more inputs"
    if strategy == "backtranslate" and not any(corpus.tokenised_anchor):
        return "an anchor: the reference, machine-translated into the inputs' language"
    is_square = [len(row) for row in corpus.outputs] == [count] * count
    if strategy.startswith("best-on-tuning") and not (is_square and corpus.reference):
        return f"the reference and {count * count} outputs: each input translated by a system tuned on each"
    return ""


def rank_sets(corpus: Corpus, strategy: str) -> SetRanking:
    if needed := lack(corpus, strategy):
        raise ValueError(f"{strategy} needs {needed}.")
    if strategy.startswith("best-on-tuning"):

        def plain(texts: Sequence[str]) -> list[str]:
            return [" ".join(corpus.split_reference(text)).lower() for text in texts]

        reference = [plain(corpus.reference or ())]
        rows = [
            [
                _figures(plain(own), reference)
                for at, own in enumerate(row)
                if at != tuned or not strategy.endswith("noself")
            ]
            for tuned, row in enumerate(corpus.outputs)
        ]
        figures = [(fmean(each[0] for each in row), fmean(each[1] for each in row)) for row in rows]
    else:
        figures = [
            _figures(own, [corpus.tokenised_anchor] if strategy == "backtranslate" else corpus.others_of(at))
            for at, own in enumerate(corpus.tokenised)
        ]
    return SetRanking(strategy, [each[0] for each in figures], [each[1] for each in figures])
