"""What the table lets each operation put in place of a biphrase, in the order in which ties are settled."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from scoring.oracle.hypotheses import Biphrase, Hypothesis, Words
from scoring.oracle.phrase_table import PhraseTable

# A text as BLEU sees it: a number for each word, which is 0 for all that no reference has.
Look = tuple[int, ...]
# An option is its cost, its words, their look, and for a split or rewrite the further fields of Option.
# Millions are made, and plain tuples are several times quicker to make.
PlainOption = tuple[Any, ...]
LOOK_FIELD = 2


class Option(NamedTuple):
    cost: float
    target: Words
    look: Look
    # For a split, how many source words and target words the first half has.
    cut: tuple[int, int] = (0, 0)
    # For a rewrite, the new source.
    paraphrase: str = ""


class Site(NamedTuple):
    """The biphrases from `first` up to `last`, which an option for `phrase` replaces."""

    operation: str
    first: int
    last: int
    phrase: str


def _can_merge(left: Biphrase, right: Biphrase) -> bool:
    are_adjacent = left.end == right.start or right.end == left.start
    return are_adjacent and not left.is_rewritten and not right.is_rewritten


class Neighbours:
    """Options that look alike score alike, so only the first few of each look can enter the beam."""

    def __init__(
        self, table: PhraseTable, source: Words, look_of: Callable[[Words], Look], kept_alike: int
    ) -> None:
        self.table = table
        self.source = source
        self.look_of = look_of
        self.kept_alike = kept_alike
        self.translations = cache(self._translations)
        self.replacements = cache(self._replacements)

    def _distinct(self, options: list[PlainOption]) -> list[PlainOption]:
        counts: dict[Look, int] = {}
        kept = []
        for option in sorted(options):
            look = option[LOOK_FIELD]
            count = counts.get(look, 0)
            if count < self.kept_alike:
                counts[look] = count + 1
                kept.append(option)
        return kept

    def _translations(self, phrase: str) -> list[PlainOption]:
        return [
            (cost, target, self.look_of(target)) for cost, target in self.table.translations.get(phrase, ())
        ]

    def _replacements(self, phrase: str) -> list[PlainOption]:
        return self._distinct(self.translations(phrase))

    def _splits(self, phrase: str) -> list[PlainOption]:
        words = phrase.split(" ")
        options: list[PlainOption] = []
        for cut in range(1, len(words)):
            lefts = self.replacements(" ".join(words[:cut]))
            rights = self.replacements(" ".join(words[cut:]))
            options += [
                (-left_cost * right_cost, left + right, left_look + right_look, (cut, len(left)))
                for left_cost, left, left_look in lefts
                for right_cost, right, right_look in rights
            ]
        return self._distinct(options)

    def _rewrites(self, phrase: str) -> list[PlainOption]:
        """What only a paraphrase can be translated as."""
        known = {target for _, target, _ in self.translations(phrase)}
        options = [
            (score * cost, target, look, (0, 0), paraphrase)
            for paraphrase, score in self.table.paraphrases.get(phrase, ())
            for cost, target, look in self.translations(paraphrase)
            if target not in known
        ]
        return self._distinct(options)

    def options(self, operation: str, phrase: str) -> list[PlainOption]:
        match operation:
            case "remove":
                return [(0, (), ())]
            case "split":
                return self._splits(phrase)
            case "rewrite":
                return self._rewrites(phrase)
        return self.replacements(phrase)

    def _source_text(self, start: int, end: int) -> str:
        return " ".join(self.source[start:end])

    def sites(self, operation: str, hypothesis: Hypothesis) -> Iterator[Site]:
        if operation == "merge":
            for index, (left, right) in enumerate(pairwise(hypothesis)):
                if _can_merge(left, right):
                    phrase = self._source_text(min(left.start, right.start), max(left.end, right.end))
                    yield Site(operation, index, index + 2, phrase)
            return
        for index, biphrase in enumerate(hypothesis):
            if operation == "rewrite":
                yield Site(operation, index, index + 1, self._source_text(biphrase.start, biphrase.end))
            elif operation == "remove":
                yield Site(operation, index, index + 1, "")
            elif operation == "replace" or not biphrase.is_rewritten:
                yield Site(operation, index, index + 1, biphrase.source)

    def apply(self, hypothesis: Hypothesis, site: Site, option: Option) -> Hypothesis:
        old = hypothesis[site.first : site.last]
        start = min(biphrase.start for biphrase in old)
        end = max(biphrase.end for biphrase in old)
        if site.operation == "split":
            source_cut, target_cut = option.cut
            middle = start + source_cut
            new = [
                Biphrase(start, middle, self._source_text(start, middle), option.target[:target_cut]),
                Biphrase(middle, end, self._source_text(middle, end), option.target[target_cut:]),
            ]
        elif site.operation == "rewrite":
            new = [Biphrase(start, end, option.paraphrase, option.target, is_rewritten=True)]
        elif site.operation == "merge":
            new = [Biphrase(start, end, site.phrase, option.target)]
        else:
            new = [old[0]._replace(target=option.target)]
        return (*hypothesis[: site.first], *new, *hypothesis[site.last :])


def moved(hypothesis: Hypothesis, index: int, boundary: int) -> Hypothesis:
    """`boundary` is where the biphrase at `index` goes, counted before it is taken out."""
    rest = (*hypothesis[:index], *hypothesis[index + 1 :])
    place = boundary - 1 if boundary > index else boundary
    return (*rest[:place], hypothesis[index], *rest[place:])
