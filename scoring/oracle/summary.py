"""What a run over many sentences comes to."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from scoring.metrics import metric
from scoring.metrics.bleu import TokenisedBleu
from scoring.oracle import OPERATIONS
from scoring.oracle.hypotheses import Words, text_of
from scoring.oracle.search import SearchPath


class OracleFigures(NamedTuple):
    seed_bleu: float
    oracle_bleu: float
    seed_ter: float
    oracle_ter: float
    # The mean number of operations on the winning path.
    iterations: float


def summarise(paths: Sequence[SearchPath], references: Sequence[Sequence[Words]]) -> OracleFigures:
    """`references` has those of each sentence."""
    by_reference = [list(map(" ".join, sentences)) for sentences in zip(*references, strict=True)]
    seeds = [text_of(path[0].hypothesis) for path in paths]
    oracles = [text_of(path[-1].hypothesis) for path in paths]
    bleu = TokenisedBleu()
    ter = metric("ter")
    return OracleFigures(
        seed_bleu=bleu.corpus_score(seeds, by_reference),
        oracle_bleu=bleu.corpus_score(oracles, by_reference),
        seed_ter=ter.corpus_score(seeds, by_reference),
        oracle_ter=ter.corpus_score(oracles, by_reference),
        iterations=sum(len(path) - 1 for path in paths) / len(paths),
    )


def step_counts(paths: Sequence[SearchPath]) -> Counter[str]:
    return Counter(step.operation for path in paths for step in path[1:])


def operation_shares(paths: Sequence[SearchPath]) -> dict[str, float]:
    counts = step_counts(paths)
    return {name: counts[name] / (counts.total() or 1) for name in OPERATIONS}


def rewrites(paths: Sequence[SearchPath], sources: Sequence[Words]) -> Iterator[tuple[str, str]]:
    """Each source phrase that stands rewritten in the end, with what it became."""
    for path, source in zip(paths, sources, strict=True):
        for biphrase in path[-1].hypothesis:
            if biphrase.is_rewritten:
                yield " ".join(source[biphrase.start : biphrase.end]), biphrase.source


def rewrite_patterns(pairs: Sequence[tuple[str, str]], tags_of: Callable[[str], str] = str) -> Counter[str]:
    return Counter(f"{tags_of(old)} → {tags_of(new)}" for old, new in pairs)
