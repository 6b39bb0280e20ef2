"""Fusing a segment's inputs word by word, in the manner of MEMT, with no language model and no tuning."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate, combinations

import numpy as np

from scoring.inputs.by_segment import ALL_BLANK
from scoring.inputs.corpus import Choice, Corpus
from scoring.metrics.bleu_plus_one import BleuPlusOne

RADIUS = 7
BEAM = 100
ORDERS = 3
# The search takes time and memory with the square of the length, so longer segments keep an original.
MOST_WORDS = 300

Words = tuple[str, ...]


def align(one: Words, other: Words, lemma: Callable[[str], str] | None) -> dict[int, int]:
    """One to one: common runs, then equal words, then equal lemmas, each the nearest in position first."""
    blocks = SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
    links = {
        start + step: theirs + step for start, theirs, size in blocks if size > 1 for step in range(size)
    }
    for key in filter(None, (str, lemma)):
        taken = set(links.values())
        own, theirs = ([key(word) for word in each] for each in (one, other))
        equal = (
            (at, to)
            for at in range(len(one))
            if at not in links
            for to in range(len(other))
            if own[at] == theirs[to]
        )
        for at, to in sorted(equal, key=lambda pair: abs(pair[0] / len(one) - pair[1] / len(other))):
            if at not in links and to not in taken:
                links[at] = to
                taken.add(to)
    return links


class _Lattice:
    """All inputs' words stand in one row, and the used ones are bits of one number."""

    def __init__(self, inputs: Sequence[Words], lemma: Callable[[str], str] | None) -> None:
        self.inputs, self.words = inputs, [word for own in inputs for word in own]
        self.starts = list(accumulate(map(len, inputs), initial=0))
        self.uses = [1 << place for place in range(len(self.words))]
        for one, other in combinations(range(len(inputs)), 2):
            for at, to in align(inputs[one], inputs[other], lemma).items():
                self.uses[self.starts[one] + at] |= 1 << self.starts[other] + to
                self.uses[self.starts[other] + to] |= 1 << self.starts[one] + at
        # In how many inputs each n-gram stands, which is what a word earns. Shares would rank the same.
        self.support = Counter(
            gram
            for own in inputs
            for gram in {own[at : at + order] for order in range(1, ORDERS + 1) for at in range(len(own))}
        )
        self.fields = [(start, (1 << len(own)) - 1) for start, own in zip(self.starts, inputs, strict=False)]
        self.steps, self.frontiers, self.behind = (
            cache(self._steps),
            cache(self._frontiers),
            cache(self._behind),
        )

    def _frontiers(self, used: int) -> list[int]:
        """The lowest free bit of each input's own, of which there is always one just past its end."""
        return [
            ((own := used >> start & all_bits) + 1 & ~own).bit_length() - 1 for start, all_bits in self.fields
        ]

    def _behind(self, foremost: int) -> int:
        """The words that are too far behind to be of use."""
        return sum(
            (all_bits & (1 << max(0, foremost - RADIUS)) - 1) << start for start, all_bits in self.fields
        )

    def _steps(self, used: int) -> tuple[bool, list[tuple[int, int]]]:
        """Whether some input has ended, and each next word's place with what is used after it."""
        steps = []
        for start, frontier, own in zip(self.starts, self.frontiers(used), self.inputs, strict=False):
            if frontier < len(own):
                after = used | self.uses[start + frontier]
                steps.append((start + frontier, after | self.behind(max(self.frontiers(after)))))
        return len(steps) < len(self.inputs), steps

    def outputs(self) -> Iterator[tuple[Words, tuple[int, ...]]]:
        """With the place of each word.

        One beam per length; a state is its cost, words, places and used bits.
        """
        beam: list[tuple[int, Words, tuple[int, ...], int]] = [(0, (), (), 0)]
        earned = cache(lambda last: sum(self.support[last[start:]] for start in range(len(last))))
        while beam:
            merged: dict[tuple[Words, int], tuple[int, Words, tuple[int, ...], int]] = {}
            for cost, words, places, used in beam:
                has_ended, steps = self.steps(used)
                if has_ended:
                    yield words, places
                for place, after in steps:
                    longer = (*words, self.words[place])
                    gain = earned(longer[-ORDERS:])
                    known = merged.get(key := (longer[-2:], after))
                    if known is None or (cost - gain, longer) < known[:2]:
                        merged[key] = cost - gain, longer, (*places, place), after
            beam = sorted(merged.values())[:BEAM]


def _spelled(text: str, split: Callable[[str], list[str]]) -> list[str]:
    """Each token with the space before it, if the text has one there."""
    pieces: list[str] = []
    end = 0
    for token in split(text):
        start = text.find(token, end)
        pieces.append(token if pieces and start == end else f" {token}")
        end = max(end, start + len(token))
    return pieces


def fuse(corpus: Corpus, line: int) -> Choice:
    present = [at for at, own in enumerate(corpus.tokenised) if own[line]]
    if not present:
        return Choice(line, None, "", ALL_BLANK)
    originals, anchor = [corpus.tokenised[at][line] for at in present], corpus.tokenised_anchor[line]
    inputs = [tuple(text.split()) for text in originals]
    found: dict[str, tuple[int, ...]] = dict.fromkeys(originals, ())
    if len(found) > 1 and max(map(len, inputs)) <= MOST_WORDS:
        for words, places in _Lattice(inputs, corpus.lemma).outputs():
            found.setdefault(" ".join(words), places)
    texts, references = list(found), [anchor] if anchor else originals
    pairs = texts * len(references), [[each for each in references for _ in texts]]
    scores = BleuPlusOne().sentence_scores(*pairs).reshape(len(references), -1).mean(axis=0).round(12)
    best, by_text = texts[int(np.argmax(scores))], dict(zip(texts, scores.tolist(), strict=True))
    own = [by_text.get(each[line]) for each in corpus.tokenised]
    reason = (
        f"{'BLEU+1 against the anchor' if anchor else 'mean BLEU+1 against the inputs'}: {by_text[best]:.4g}."
    )
    if best in originals:
        chosen = present[originals.index(best)]
        return Choice(line, chosen, corpus.inputs[chosen][line], f"An original has the highest {reason}", own)
    pieces = [(at, piece) for at in present for piece in _spelled(corpus.inputs[at][line], corpus.split)]
    suppliers, words = zip(*(pieces[place] for place in found[best]), strict=True)
    # Two words from different places must not run together.
    glued = (
        f" {word}"
        if index and place != found[best][index - 1] + 1 and word[0].isalnum() and word[0] < "\u2e80"
        else word
        for index, (place, word) in enumerate(zip(found[best], words, strict=True))
    )
    return Choice(line, None, "".join(glued).strip(), f"A fusion has the highest {reason}", own, suppliers)
