"""The order in which passages are judged, so that any first part of it is a fair sample."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence


def _interleaved(groups: Iterable[list[int]], generator: random.Random) -> list[int]:
    """Spreads each group evenly over the whole, from a random start."""
    places = {}
    for group in groups:
        start = generator.random()
        for rank, passage in enumerate(group):
            places[passage] = (start + rank) / len(group)
    return sorted(places, key=places.__getitem__)


def walk(documents: Sequence[Hashable], domains: Sequence[Hashable], generator: random.Random) -> list[int]:
    """Both name each passage's own. Every document and domain comes up in proportion to its passages."""
    by_domain: dict[Hashable, dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
    for passage in generator.sample(range(len(documents)), len(documents)):
        by_domain[domains[passage]][documents[passage]].append(passage)
    in_domains = [_interleaved(by_document.values(), generator) for by_document in by_domain.values()]
    return _interleaved(in_domains, generator)
