"""What a run over many sentences comes to."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from scoring.metrics import metric
from scoring.metrics.bleu import TokenisedBleu
from scoring.oracle import OPERATIONS
from scoring.oracle.moses import Words, words_of
from scoring.oracle.search import SearchPath


def summarise(paths: Sequence[SearchPath], references: Sequence[Sequence[Words]]) -> dict[str, Any]:
    """`references` has those of each sentence. An iteration is one operation on the winning path."""
    columns = [[" ".join(each) for each in own] for own in zip(*references, strict=True)]
    figures: dict[str, Any] = {}
    for name, chosen in (("bleu", TokenisedBleu()), ("ter", metric("ter"))):
        for end, at in (("seed", 0), ("oracle", -1)):
            figures[f"{end}_{name}"] = chosen.corpus_score(
                [" ".join(words_of(path[at].hypothesis)) for path in paths], columns
            )
    return figures | {"iterations": sum(len(path) - 1 for path in paths) / len(paths)}


def operation_shares(paths: Sequence[SearchPath]) -> dict[str, float]:
    counts = Counter(step.operation for path in paths for step in path[1:])
    return {name: counts[name] / (counts.total() or 1) for name in OPERATIONS}


def rewrites(paths: Sequence[SearchPath], sources: Sequence[Words]) -> Iterator[tuple[str, str]]:
    """Each source phrase that stands rewritten in the end, with what it became."""
    for path, source in zip(paths, sources, strict=True):
        yield from (
            (" ".join(source[each.start : each.end]), each.source)
            for each in path[-1].hypothesis
            if each.is_rewritten
        )


def rewrite_patterns(pairs: Sequence[tuple[str, str]], tags_of: Callable[[str], str] = str) -> Counter[str]:
    return Counter(f"{tags_of(old)} → {tags_of(new)}" for old, new in pairs)
