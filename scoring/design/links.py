"""Which translations a design can compare, before any score is in.

A score is taken as translation + passage + rater. Two translations can be compared unless their effects can
move apart with no score changing, as they can if no passage or no rater ties them together.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

# Arithmetic is modulo this prime, which keeps it exact.
PRIME = 2**61 - 1

# By rater, the translations that they judge in one passage.
PassageWork = Mapping[int, Collection[int]]
Effect = tuple[str, int]
# A sum of effects, with each one's factor.
Sum = dict[Effect, int]


def _add(total: Sum, terms: Sum, factor: int) -> None:
    for effect, weight in terms.items():
        total[effect] = (total.get(effect, 0) + factor * weight) % PRIME
        if not total[effect]:
            del total[effect]


class _Effects:
    """How the effects can move unnoticed: each as a sum of those that are still free."""

    def __init__(self) -> None:
        self.sums: dict[Effect, Sum] = {}

    def sum_for(self, effect: Effect) -> Sum:
        return self.sums.setdefault(effect, {effect: 1})

    def equate(self, left: Iterable[Effect], right: Iterable[Effect]) -> None:
        difference: Sum = {}
        for effect in left:
            _add(difference, self.sum_for(effect), 1)
        for effect in right:
            _add(difference, self.sum_for(effect), -1)
        if not difference:
            return
        bound = next(reversed(difference))
        inverse = pow(difference[bound], -1, PRIME)
        for terms in self.sums.values():
            if bound in terms:
                _add(terms, difference, -terms[bound] * inverse)

    def groups(self, translations: Iterable[int]) -> list[list[int]]:
        by_sum = defaultdict(list)
        for translation in translations:
            by_sum[frozenset(self.sum_for(("translation", translation)).items())].append(translation)
        return list(by_sum.values())


def comparable_groups(translations: Collection[int], passages: Iterable[PassageWork]) -> list[list[int]]:
    """The translations, split so that none can be compared with one of another group. The largest first."""
    effects = _Effects()
    for work in passages:
        judgements = [
            (("translation", translation), ("rater", rater))
            for rater, judged in work.items()
            for translation in judged
        ]
        for judgement in judgements[1:]:
            effects.equate(judgements[0], judgement)
        if len(effects.groups(translations)) == 1:
            break
    return sorted(effects.groups(translations), key=len, reverse=True)
