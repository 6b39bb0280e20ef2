"""From a corpus and a strategy to a tuning set."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from scoring.inputs.by_segment import choose_by_segment
from scoring.inputs.corpus import Choice, Corpus
from scoring.inputs.fusion import fuse
from scoring.inputs.strategies import BY_SEGMENT, DEFAULT_ALPHA, DEFAULT_STRATEGY, RANKED_SETS, STRATEGIES
from scoring.inputs.whole_sets import SetRanking, choose_ranked_set, choose_sets, rank_sets

Watch = Callable[[range], Iterable[int]]


class InputSelection(NamedTuple):
    choices: list[Choice]
    # Only for the strategies that rank whole sets.
    ranking: SetRanking | None = None


def select(
    corpus: Corpus,
    strategy: str = DEFAULT_STRATEGY,
    *,
    by: str = "bleu",
    end: str = "hardest",
    alpha: float = DEFAULT_ALPHA,
    watch: Watch = iter,
) -> list[Choice]:
    """`by` and `end` are for whole sets, and `watch` may show how far fusion has come.

    Raises ValueError if the strategy lacks what it needs.
    """
    return select_with_ranking(corpus, strategy, by=by, end=end, alpha=alpha, watch=watch).choices


def select_with_ranking(
    corpus: Corpus, strategy: str, *, by: str, end: str, alpha: float, watch: Watch
) -> InputSelection:
    """As `select`, for callers that also show the figures by which a whole set was chosen."""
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
        return InputSelection(list(choose_by_segment(corpus, strategy, alpha)))
    if strategy == "fusion":
        return InputSelection([fuse(corpus, line) for line in watch(range(corpus.line_count))])
    if strategy in RANKED_SETS:
        ranking = rank_sets(corpus, strategy)
        return InputSelection(choose_ranked_set(corpus, ranking, by, end), ranking)
    set_count = len(corpus.inputs) if strategy == "concat-all" else 1
    return InputSelection(choose_sets(corpus, range(set_count), f"{STRATEGIES[strategy]}."))
