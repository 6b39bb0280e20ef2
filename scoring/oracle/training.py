"""Extracting a phrase table from a word-aligned corpus, and pruning it by significance."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from scoring.oracle.moses import SEPARATOR, PhraseEntry, Words
from scoring.oracle.phrase_table import Entries, phrases_of

LONGEST_EXTRACTED = 7
# Above ln N, which is just what a pair that stands once, and nowhere else, scores.
EPSILON = 0.001

Watch = Callable[[Any], Iterable[Any]]


class AlignedPair(NamedTuple):
    source: Words
    target: Words
    links: list[tuple[int, int]]


def read_corpus(
    sources: Sequence[str], targets: Sequence[str], alignments: Sequence[str]
) -> list[AlignedPair]:
    """Raises ValueError with the line of an alignment that does not fit."""
    pairs = []
    for number, (source, target, alignment) in enumerate(zip(sources, targets, alignments, strict=True), 1):
        sides = [tuple(each.replace(SEPARATOR, "&#124;" * 3).split()) for each in (source, target)]
        pair = AlignedPair(sides[0], sides[1], [])
        for link in alignment.split():
            one, _, other = link.partition("-")
            if not (
                one.isdecimal()
                and other.isdecimal()
                and int(one) < len(pair.source)
                and int(other) < len(pair.target)
            ):
                raise ValueError(
                    f"line {number}: “{link[:20]}” is no link between {len(pair.source)} source words and "
                    f"{len(pair.target)} target words. Links are written source-target, from 0."
                )
            pair.links.append((int(one), int(other)))
        pairs.append(pair)
    return pairs


def consistent_spans(pair: AlignedPair, longest: int) -> Iterator[tuple[int, int, int, int]]:
    """Source and target spans that no link leaves, with any unlinked words at their edges."""
    targets: list[list[int]] = [[] for _ in pair.source]
    sources: list[list[int]] = [[] for _ in pair.target]
    for one, other in pair.links:
        targets[one].append(other)
        sources[other].append(one)
    for start in range(len(targets)):
        low, high = len(sources), -1
        for end in range(start, min(len(targets), start + longest)):
            low, high = min([low, *targets[end]]), max([high, *targets[end]])
            if high - low >= longest:
                break
            if high < 0 or not all(start <= each <= end for own in sources[low : high + 1] for each in own):
                continue
            for first in range(low, max(-1, high - longest), -1):
                if first < low and sources[first]:
                    break
                for last in range(high, min(len(sources), first + longest)):
                    if last > high and sources[last]:
                        break
                    yield start, end + 1, first, last + 1


def _lexical_sums(pairs: Sequence[AlignedPair]) -> list[list[float]]:
    """For each pair, running sums of log w(target word | its source words), for Koehn's lexical weights."""

    def partners(pair: AlignedPair) -> list[list[str]]:
        found: list[list[str]] = [[] for _ in pair.target]
        for one, other in pair.links:
            found[other].append(pair.source[one])
        return [each or [""] for each in found]

    linked = [list(zip(pair.target, partners(pair), strict=True)) for pair in pairs]
    joint = Counter((word, each) for own in linked for word, others in own for each in others)
    totals = Counter(each for own in linked for _, others in own for each in others)
    return [
        list(
            accumulate(
                (
                    math.log(sum(joint[word, each] / totals[each] for each in others) / len(others))
                    for word, others in own
                ),
                initial=0.0,
            )
        )
        for own in linked
    ]


def extract(
    pairs: Sequence[AlignedPair], longest: int = LONGEST_EXTRACTED, watch: Watch = iter
) -> Iterator[PhraseEntry]:
    """With Moses's four scores, in the order of their phrases."""
    directs = _lexical_sums(pairs)
    inverses = _lexical_sums(
        [AlignedPair(each.target, each.source, [(other, one) for one, other in each.links]) for each in pairs]
    )
    found: dict[tuple[str, str], tuple[int, float, float]] = {}
    sources, targets = Counter[str](), Counter[str]()
    for pair, direct, inverse in zip(watch(pairs), directs, inverses, strict=True):
        for start, end, first, last in consistent_spans(pair, longest):
            source, target = " ".join(pair.source[start:end]), " ".join(pair.target[first:last])
            count, one, other = found.get((source, target), (0, -math.inf, -math.inf))
            found[source, target] = (
                count + 1,
                max(one, inverse[end] - inverse[start]),
                max(other, direct[last] - direct[first]),
            )
            sources[source] += 1
            targets[target] += 1
    for source, target in sorted(found):
        count, one, other = found[source, target]
        shares = count / targets[target], count / sources[source]
        line = f"{source} ||| {target} ||| {shares[0]:g} {math.exp(one):g} {shares[1]:g} {math.exp(other):g}"
        yield PhraseEntry(source, target, *shares, line)


@cache
def significance(both: int, with_source: int, with_target: int, size: int) -> float:
    """Minus the logarithm of Fisher's p, for so many of `size` sentence pairs."""

    def choices(many: int, some: int) -> float:
        return math.lgamma(many + 1) - math.lgamma(some + 1) - math.lgamma(many - some + 1)

    shared = range(max(both, with_source + with_target - size), min(with_source, with_target) + 1)
    terms = [choices(with_source, each) + choices(size - with_source, with_target - each) for each in shared]
    top = max(terms)
    return choices(size, with_target) - top - math.log(sum(math.exp(each - top) for each in terms))


def _sentences_with(phrases: set[str], sentences: Iterable[Words]) -> dict[str, list[int]]:
    longest, found = max((each.count(" ") + 1 for each in phrases), default=0), defaultdict(list)
    for number, words in enumerate(sentences):
        for phrase in phrases.intersection(phrases_of(words, longest)):
            found[phrase].append(number)
    return found


def prune(
    entries: Entries,
    sources: Sequence[Words],
    targets: Sequence[Words],
    threshold: float | None = None,
    most: int = 0,
    watch: Watch = iter,
) -> Iterator[PhraseEntry]:
    """Johnson and others (2007). `most` first keeps only so many translations of each phrase."""
    threshold = math.log(len(sources)) + EPSILON if threshold is None else threshold
    phrases, ranked = (set[str](), set[str]()), defaultdict(list)
    for number, entry in enumerate(entries()):
        phrases[0].add(entry.source)
        phrases[1].add(entry.target)
        if most:
            ranked[entry.source].append((-entry.direct, number))
    dropped = {number for own in ranked.values() for _, number in sorted(own)[most:]}
    with_source, with_target = map(_sentences_with, phrases, (sources, targets))
    as_set = cache(lambda side, phrase: set((with_source, with_target)[side][phrase]))
    for number, entry in enumerate(watch(entries())):
        one, other = with_source.get(entry.source, []), with_target.get(entry.target, [])
        few, many = (one, (1, entry.target)) if len(one) < len(other) else (other, (0, entry.source))
        both = (
            int(one == other) if len(one) == len(other) == 1 else few and len(as_set(*many).intersection(few))
        )
        if (
            number not in dropped
            and both
            and significance(both, len(one), len(other), len(sources)) >= threshold
        ):
            yield entry
