"""From a corpus and a strategy to a tuning set."""

from collections.abc import Callable, Iterable
from typing import Any

from scoring.inputs.by_segment import choose_by_segment
from scoring.inputs.corpus import Choice, Corpus
from scoring.inputs.fusion import fuse
from scoring.inputs.strategies import BY_SEGMENT, DEFAULT_ALPHA, DEFAULT_STRATEGY, RANKED_SETS, STRATEGIES
from scoring.inputs.whole_sets import rank_sets


def select(
    corpus: Corpus,
    strategy: str = DEFAULT_STRATEGY,
    *,
    by: str = "bleu",
    end: str = "hardest",
    alpha: float = DEFAULT_ALPHA,
    watch: Callable[[Any], Iterable[Any]] = iter,
) -> list[Choice]:
    """`by` and `end` are for whole sets. Raises ValueError if the strategy lacks what it needs."""
    if (
        strategy not in STRATEGIES
        or by not in ("bleu", "length")
        or end not in ("hardest", "easiest")
        or not alpha > 0
    ):
        raise ValueError(
            f"Choose one of {', '.join(STRATEGIES)}; bleu or length; hardest or easiest; an alpha above 0."
        )
    if strategy in BY_SEGMENT:
        return list(choose_by_segment(corpus, strategy, alpha))
    if strategy == "fusion":
        return [fuse(corpus, line) for line in watch(range(len(corpus.inputs[0])))]
    sets, reason = range(len(corpus.inputs) if strategy == "concat-all" else 1), f"{STRATEGIES[strategy]}."
    if strategy in RANKED_SETS:
        chosen = (ranking := rank_sets(corpus, strategy)).pick(by, end)
        figure = (
            f"BLEU: {ranking.bleu[chosen]:.2f}"
            if by == "bleu"
            else f"length ratio: {ranking.length[chosen]:.3f}"
        )
        sets, reason = range(chosen, chosen + 1), f"The {end} set by {figure}."
    return [Choice(line, at, text, reason) for at in sets for line, text in enumerate(corpus.inputs[at])]
