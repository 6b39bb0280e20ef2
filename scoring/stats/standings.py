"""What the verdicts on all pairs say of an order: each one's range of ranks, and clusters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations

from scoring.stats.comparison import Comparison, Verdict, compare
from scoring.stats.uncertainty import Measured


@dataclass(frozen=True)
class Standings:
    # Best first.
    names: list[str]
    # Every pair once, in either order.
    comparisons: dict[tuple[str, str], Comparison]

    def between(self, first: str, second: str) -> Comparison:
        if (first, second) in self.comparisons:
            return self.comparisons[first, second]
        return self.comparisons[second, first].reversed()

    def pairs(self) -> list[tuple[str, str, Comparison]]:
        """Each pair once, the higher placed first."""
        return [(first, second, self.between(first, second)) for first, second in combinations(self.names, 2)]

    def rivals(self, name: str, verdict: Verdict) -> list[str]:
        """Those against which `name` has this verdict."""
        others = (other for other in self.names if other != name)
        return [other for other in others if self.between(name, other).verdict == verdict]

    def rank_range(self, name: str) -> tuple[int, int]:
        """The best and the worst rank that the verdicts allow, from 1."""
        losses = len(self.rivals(name, Verdict.WORSE))
        wins = len(self.rivals(name, Verdict.BETTER))
        return 1 + losses, len(self.names) - wins

    def clusters(self) -> list[int]:
        """For each name, from 1. A cluster ends where all above are better than all below."""
        numbers = [1]
        for cut in range(1, len(self.names)):
            is_clean_cut = all(
                self.between(above, below).verdict == Verdict.BETTER
                for above in self.names[:cut]
                for below in self.names[cut:]
            )
            numbers.append(numbers[-1] + 1 if is_clean_cut else numbers[-1])
        return numbers[: len(self.names)]

    def linked_groups(self) -> list[list[str]]:
        """The names, split so that none can be compared with one of another group."""
        groups: list[set[str]] = []
        for name in self.names:
            linked = set(self.names) - set(self.rivals(name, Verdict.UNLINKED))
            joined = linked.union(*(group for group in groups if group & linked))
            groups = [group for group in groups if not group & linked] + [joined]
        in_order = [[name for name in self.names if name in group] for group in groups]
        return sorted(in_order, key=lambda group: self.names.index(group[0]))

    def among(self, names: list[str]) -> "Standings":
        return Standings(names, self.comparisons)

    def upside_down(self) -> "Standings":
        """The standings if lower were better."""
        return Standings(self.names[::-1], {pair: own.reversed() for pair, own in self.comparisons.items()})


def standings_by_pairs(names: Iterable[str], difference: Callable[[str, str], Measured]) -> Standings:
    """Ordered by each one's mean lead over the others, which holds where pairs share different texts."""
    leads: dict[str, list[float]] = {name: [] for name in sorted(names)}
    pairs = list(combinations(leads, 2))
    comparisons = dict(zip(pairs, compare([difference(*pair) for pair in pairs]), strict=True))
    for (first, second), comparison in comparisons.items():
        if comparison.difference is not None:
            leads[first].append(comparison.difference)
            leads[second].append(-comparison.difference)
    order = sorted(leads, key=lambda name: -sum(leads[name]) / max(1, len(leads[name])))
    return Standings(order, comparisons)
