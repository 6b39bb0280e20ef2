"""Extracting a phrase table from a word-aligned corpus."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, starmap
from typing import NamedTuple

from scoring.oracle.hypotheses import Words
from scoring.oracle.moses_tables import SEPARATOR, PhraseEntry
from scoring.oracle.phrase_table import Watch

LONGEST_EXTRACTED = 7


class AlignedPair(NamedTuple):
    source: Words
    target: Words
    # Positions in the source and in the target.
    links: list[tuple[int, int]]

    def reversed(self) -> "AlignedPair":
        return AlignedPair(self.target, self.source, [(target, source) for source, target in self.links])


def _words(line: str) -> Words:
    return tuple(line.replace(SEPARATOR, "&#124;" * 3).split())


def _is_position(text: str, words: Words) -> bool:
    return text.isdecimal() and int(text) < len(words)


def read_corpus(
    sources: Sequence[str], targets: Sequence[str], alignments: Sequence[str]
) -> list[AlignedPair]:
    """Raises ValueError with the line of an alignment that does not fit."""
    pairs = []
    for number, (source, target, alignment) in enumerate(zip(sources, targets, alignments, strict=True), 1):
        pair = AlignedPair(_words(source), _words(target), [])
        for link in alignment.split():
            in_source, _, in_target = link.partition("-")
            if not (_is_position(in_source, pair.source) and _is_position(in_target, pair.target)):
                raise ValueError(
                    f"line {number}: “{link[:20]}” is no link between {len(pair.source)} source words and "
                    f"{len(pair.target)} target words. Links are written source-target, from 0."
                )
            pair.links.append((int(in_source), int(in_target)))
        pairs.append(pair)
    return pairs


def _sources_by_target(pair: AlignedPair) -> list[list[int]]:
    """For each word of the target, the positions in the source that are linked to it."""
    sources: list[list[int]] = [[] for _ in pair.target]
    for source, target in pair.links:
        sources[target].append(source)
    return sources


def consistent_spans(pair: AlignedPair, longest: int) -> Iterator[tuple[int, int, int, int]]:
    """The start and end of source and target spans that no link leaves, with any unlinked words at their
    edges.
    """
    sources_of = _sources_by_target(pair)
    targets_of = _sources_by_target(pair.reversed())
    for first in range(len(targets_of)):
        # The first and last target words that the source span is linked to.
        low = len(sources_of)
        high = -1
        for last in range(first, min(len(targets_of), first + longest)):
            low = min([low, *targets_of[last]])
            high = max([high, *targets_of[last]])
            if high - low >= longest:
                break
            linked_back = sources_of[low : high + 1]
            if high < 0 or not all(first <= source <= last for sources in linked_back for source in sources):
                continue
            for target_first in range(low, max(-1, high - longest), -1):
                if target_first < low and sources_of[target_first]:
                    break
                for target_last in range(high, min(len(sources_of), target_first + longest)):
                    if target_last > high and sources_of[target_last]:
                        break
                    yield first, last + 1, target_first, target_last + 1


def _linked_words(pair: AlignedPair) -> list[tuple[str, list[str]]]:
    """Each target word with its source words. One that has none is linked to the empty word."""
    return [
        (word, [pair.source[position] for position in positions] or [""])
        for word, positions in zip(pair.target, _sources_by_target(pair), strict=True)
    ]


def _lexical_sums(pairs: Sequence[AlignedPair]) -> list[list[float]]:
    """For each pair, running sums of log w(target word | its source words), for Koehn's lexical weights."""
    sentences = [_linked_words(pair) for pair in pairs]
    joint = Counter((word, source) for word, sources in chain(*sentences) for source in sources)
    totals = Counter(source for _, sources in chain(*sentences) for source in sources)

    def log_weight(word: str, sources: list[str]) -> float:
        return math.log(sum(joint[word, source] / totals[source] for source in sources) / len(sources))

    return [list(accumulate(starmap(log_weight, sentence), initial=0.0)) for sentence in sentences]


def extract(
    pairs: Sequence[AlignedPair], longest: int = LONGEST_EXTRACTED, watch: Watch = iter
) -> Iterator[PhraseEntry]:
    """Entries with Moses's four scores, in the order of their phrases."""
    all_direct_sums = _lexical_sums(pairs)
    all_inverse_sums = _lexical_sums([pair.reversed() for pair in pairs])
    # For each source and target phrase: their count, and their best log lexical weights, inverse and direct.
    tallies: dict[tuple[str, str], tuple[int, float, float]] = {}
    source_counts = Counter[str]()
    target_counts = Counter[str]()
    for pair, direct_sums, inverse_sums in zip(watch(pairs), all_direct_sums, all_inverse_sums, strict=True):
        for start, end, target_start, target_end in consistent_spans(pair, longest):
            source = " ".join(pair.source[start:end])
            target = " ".join(pair.target[target_start:target_end])
            count, log_inverse, log_direct = tallies.get((source, target), (0, -math.inf, -math.inf))
            tallies[source, target] = (
                count + 1,
                max(log_inverse, inverse_sums[end] - inverse_sums[start]),
                max(log_direct, direct_sums[target_end] - direct_sums[target_start]),
            )
            source_counts[source] += 1
            target_counts[target] += 1
    for source, target in sorted(tallies):
        count, log_inverse, log_direct = tallies[source, target]
        inverse = count / target_counts[target]
        direct = count / source_counts[source]
        scores = f"{inverse:g} {math.exp(log_inverse):g} {direct:g} {math.exp(log_direct):g}"
        yield PhraseEntry(source, target, inverse, direct, f"{source} ||| {target} ||| {scores}")
