"""What the table lets each operation put in place of a biphrase, in the order in which ties are settled."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from scoring.oracle.moses import Biphrase, Hypothesis, Words
from scoring.oracle.phrase_table import PhraseTable

# A text as BLEU sees it.
Look = tuple[int, ...]


class Option(NamedTuple):
    cost: float
    target: Words
    look: Look
    # For a split, the source words and the target words of the first half.
    cut: tuple[int, int] = (0, 0)
    # For a rewrite, the new source.
    paraphrase: str = ""


class Site(NamedTuple):
    """The biphrases from `first` up to `last`, which an option replaces."""

    operation: str
    first: int
    last: int
    phrase: str


class Neighbours:
    """Options that look alike score alike, so only the first few of each look can enter the beam."""

    def __init__(
        self, table: PhraseTable, source: Words, look: Callable[[Words], Look], kept_alike: int
    ) -> None:
        self.table, self.source, self.kept_alike = table, source, kept_alike
        self._all = cache(
            lambda phrase: [(*each, look(each.target)) for each in table.translations.get(phrase, ())]
        )
        self._of = cache(lambda phrase: self._distinct(self._all(phrase)))

    def _distinct(self, options: list[Any]) -> list[Any]:
        """Of plain tuples in the order of Option's fields, which are several times quicker to make."""
        seen: dict[Look, int] = {}
        kept = []
        for option in sorted(options):
            if (count := seen.get(option[2], 0)) < self.kept_alike:
                seen[option[2]] = count + 1
                kept.append(option)
        return kept

    def options(self, operation: str, phrase: str) -> list[Any]:
        if operation == "remove":
            return [(0, (), ())]
        if operation == "split":
            words = phrase.split(" ")
            return self._distinct(
                [
                    (-one[0] * other[0], one[1] + other[1], one[2] + other[2], (cut, len(one[1])))
                    for cut in range(1, len(words))
                    for one, other in product(
                        self._of(" ".join(words[:cut])), self._of(" ".join(words[cut:]))
                    )
                ]
            )
        if operation == "rewrite":
            known = {each[1] for each in self._all(phrase)}
            return self._distinct(
                [
                    (score * cost, target, look, (0, 0), other)
                    for other, score in self.table.paraphrases.get(phrase, ())
                    for cost, target, look in self._all(other)
                    if target not in known
                ]
            )
        return self._of(phrase)

    def _text(self, start: int, end: int) -> str:
        return " ".join(self.source[start:end])

    def sites(self, operation: str, hypothesis: Hypothesis) -> Iterator[Site]:
        for at, (each, following) in enumerate(zip(hypothesis, [*hypothesis[1:], None], strict=False)):
            if operation == "merge":
                if (
                    following
                    and not (each.is_rewritten or following.is_rewritten)
                    and (each.end == following.start or following.end == each.start)
                ):
                    yield Site(
                        operation,
                        at,
                        at + 2,
                        self._text(min(each.start, following.start), max(each.end, following.end)),
                    )
            elif operation == "rewrite":
                yield Site(operation, at, at + 1, self._text(each.start, each.end))
            elif not (operation == "split" and each.is_rewritten):
                yield Site(operation, at, at + 1, "" if operation == "remove" else each.source)

    def apply(self, hypothesis: Hypothesis, site: Site, option: Option) -> Hypothesis:
        old = hypothesis[site.first : site.last]
        start, end = min(each.start for each in old), max(each.end for each in old)
        if site.operation == "split":
            middle, words = start + option.cut[0], option.cut[1]
            new = [
                Biphrase(start, middle, self._text(start, middle), option.target[:words]),
                Biphrase(middle, end, self._text(middle, end), option.target[words:]),
            ]
        elif site.operation in ("merge", "rewrite"):
            new = [
                Biphrase(start, end, option.paraphrase or site.phrase, option.target, bool(option.paraphrase))
            ]
        else:
            new = [old[0]._replace(target=option.target)]
        return (*hypothesis[: site.first], *new, *hypothesis[site.last :])


def moved(hypothesis: Hypothesis, at: int, boundary: int) -> Hypothesis:
    """`boundary` counts the biphrases that stand before it now."""
    rest, place = (*hypothesis[:at], *hypothesis[at + 1 :]), boundary - (boundary > at)
    return (*rest[:place], hypothesis[at], *rest[place:])
