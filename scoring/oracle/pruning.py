"""Pruning a phrase table by significance (Johnson and others, 2007)."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from scoring.oracle.hypotheses import Words
from scoring.oracle.moses_tables import PhraseEntry
from scoring.oracle.phrase_table import Entries, Watch, phrases_of

# Above ln N, which is just what a pair that stands once, and nowhere else, scores.
EPSILON = 0.001


def _log_choices(many: int, some: int) -> float:
    return math.lgamma(many + 1) - math.lgamma(some + 1) - math.lgamma(many - some + 1)


@cache
def significance(both: int, with_source: int, with_target: int, size: int) -> float:
    """Minus the logarithm of Fisher's p, for so many of `size` sentence pairs."""
    overlaps = range(max(both, with_source + with_target - size), min(with_source, with_target) + 1)
    terms = [
        _log_choices(with_source, overlap) + _log_choices(size - with_source, with_target - overlap)
        for overlap in overlaps
    ]
    top = max(terms)
    return _log_choices(size, with_target) - top - math.log(sum(math.exp(term - top) for term in terms))


class _Occurrences:
    """In which sentences of one side each phrase stands."""

    def __init__(self, phrases: set[str], sentences: Iterable[Words]) -> None:
        longest = max((phrase.count(" ") + 1 for phrase in phrases), default=0)
        self.lists: dict[str, list[int]] = defaultdict(list)
        for number, words in enumerate(sentences):
            for phrase in phrases.intersection(phrases_of(words, longest)):
                self.lists[phrase].append(number)
        self._sets: dict[str, set[int]] = {}

    def count_among(self, phrase: str, sentences: list[int]) -> int:
        """Most phrases stand once, and a set for each of those would take much memory."""
        if len(self.lists[phrase]) == 1:
            return sentences.count(self.lists[phrase][0])
        if phrase not in self._sets:
            self._sets[phrase] = set(self.lists[phrase])
        return len(self._sets[phrase].intersection(sentences))


def prune(
    entries: Entries,
    sources: Sequence[Words],
    targets: Sequence[Words],
    threshold: float | None = None,
    most: int = 0,
    watch: Watch = iter,
) -> Iterator[PhraseEntry]:
    """The entries that are significant. `most` first keeps only so many translations of each phrase."""
    if threshold is None:
        threshold = math.log(len(sources)) + EPSILON
    source_phrases = set()
    target_phrases = set()
    rivals = defaultdict(list)
    for number, entry in enumerate(entries()):
        source_phrases.add(entry.source)
        target_phrases.add(entry.target)
        if most:
            rivals[entry.source].append((-entry.direct, number))
    dropped = {number for translations in rivals.values() for _, number in sorted(translations)[most:]}
    in_sources = _Occurrences(source_phrases, sources)
    in_targets = _Occurrences(target_phrases, targets)
    for number, entry in enumerate(watch(entries())):
        with_source = in_sources.lists.get(entry.source)
        with_target = in_targets.lists.get(entry.target)
        if number in dropped or not with_source or not with_target:
            continue
        # The shorter list is the one to go through.
        if len(with_source) < len(with_target):
            both = in_targets.count_among(entry.target, with_source)
        else:
            both = in_sources.count_among(entry.source, with_target)
        if both and significance(both, len(with_source), len(with_target), len(sources)) >= threshold:
            yield entry
