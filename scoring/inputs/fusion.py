"""Fusing a segment's inputs word by word, in the manner of MEMT, with no language model and no tuning."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate, combinations, pairwise

from scoring.inputs.corpus import ALL_BLANK, Choice, Corpus
from scoring.metrics.bleu_plus_one import BleuPlusOne

# How far an input may lag behind the foremost one, in words.
RADIUS = 7
BEAM = 100
ORDERS = 3
# The search takes time and memory with the square of the length, so longer segments keep an original.
MOST_WORDS = 300

# Scripts from here on are written without spaces.
FIRST_UNSPACED = "\u2e80"

Words = tuple[str, ...]
Places = tuple[int, ...]
# A text under way: its cost, its words, their places, and the bits of the used words. The search makes
# millions, which is why it is a plain tuple.
BeamEntry = tuple[int, Words, Places, int]


def align(first: Words, second: Words, lemma: Callable[[str], str] | None) -> dict[int, int]:
    """One to one: common runs, then equal words, then equal lemmas, each the nearest in position first."""
    links = {}
    for run in SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks():
        if run.size > 1:
            links.update({run.a + offset: run.b + offset for offset in range(run.size)})

    def distance(link: tuple[int, int]) -> float:
        position, partner = link
        return abs(position / len(first) - partner / len(second))

    for form_of in filter(None, (str, lemma)):
        taken = set(links.values())
        first_forms = [form_of(word) for word in first]
        second_forms = [form_of(word) for word in second]
        candidates = [
            (position, partner)
            for position, form in enumerate(first_forms)
            if position not in links
            for partner, partner_form in enumerate(second_forms)
            if form == partner_form
        ]
        for position, partner in sorted(candidates, key=distance):
            if position not in links and partner not in taken:
                links[position] = partner
                taken.add(partner)
    return links


def _ngrams(words: Words) -> set[Words]:
    return {words[start : start + order] for order in range(1, ORDERS + 1) for start in range(len(words))}


class _Lattice:
    """All inputs' words stand in one row. A word's place there is also its bit in a set of used words."""

    def __init__(self, inputs: Sequence[Words], lemma: Callable[[str], str] | None) -> None:
        self.inputs = inputs
        self.words = [word for words in inputs for word in words]
        self.starts = list(accumulate(map(len, inputs), initial=0))
        # What taking each word uses up: itself, and the words aligned with it.
        self.uses = [1 << place for place in range(len(self.words))]
        for first, second in combinations(range(len(inputs)), 2):
            for position, partner in align(inputs[first], inputs[second], lemma).items():
                place = self.starts[first] + position
                partner_place = self.starts[second] + partner
                self.uses[place] |= 1 << partner_place
                self.uses[partner_place] |= 1 << place
        # In how many inputs each n-gram stands, which is what a word earns. Shares would rank the same.
        self.support = Counter(gram for words in inputs for gram in _ngrams(words))
        # Each input's first place, and as many bits as it has words.
        self.masks = [
            (start, (1 << len(words)) - 1) for start, words in zip(self.starts, inputs, strict=False)
        ]
        self.steps = cache(self._steps)
        self.frontiers = cache(self._frontiers)
        self.behind = cache(self._behind)
        self.gain = cache(self._gain)

    def _frontiers(self, used: int) -> list[int]:
        """The position of each input's first free word, or its length if none is left."""
        frontiers = []
        for start, mask in self.masks:
            bits = (used >> start) & mask
            lowest_free_bit = (bits + 1) & ~bits
            frontiers.append(lowest_free_bit.bit_length() - 1)
        return frontiers

    def _behind(self, foremost: int) -> int:
        """The bits of the words that are too far behind to be of use."""
        too_early = (1 << max(0, foremost - RADIUS)) - 1
        return sum((mask & too_early) << start for start, mask in self.masks)

    def _steps(self, used: int) -> tuple[bool, list[tuple[int, int]]]:
        """Whether some input has ended, and each next word's place with what is used after it."""
        steps = []
        for start, frontier, words in zip(self.starts, self.frontiers(used), self.inputs, strict=False):
            if frontier < len(words):
                after = used | self.uses[start + frontier]
                steps.append((start + frontier, after | self.behind(max(self.frontiers(after)))))
        return len(steps) < len(self.inputs), steps

    def _gain(self, last_words: Words) -> int:
        """What a word earns for the n-grams that it completes."""
        return sum(self.support[last_words[start:]] for start in range(len(last_words)))

    def outputs(self) -> Iterator[tuple[Words, Places]]:
        """Each fused text, with the places of its words. There is one beam for each length."""
        beam: list[BeamEntry] = [(0, (), (), 0)]
        while beam:
            # Texts with the same last words and used words have the same future, so only the best stays.
            merged: dict[tuple[Words, int], BeamEntry] = {}
            for cost, words, places, used in beam:
                has_ended, steps = self.steps(used)
                if has_ended:
                    yield words, places
                for place, used_after in steps:
                    longer = (*words, self.words[place])
                    new_cost = cost - self.gain(longer[-ORDERS:])
                    future = (longer[-2:], used_after)
                    rival = merged.get(future)
                    if rival is None or (new_cost, longer) < rival[:2]:
                        merged[future] = (new_cost, longer, (*places, place), used_after)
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


def _written_out(
    corpus: Corpus, line: int, present: list[int], places: Places
) -> tuple[str, tuple[int, ...]]:
    """A fused text in its inputs' own case and spacing, and the set that gave each word."""
    row = [
        (index, piece) for index in present for piece in _spelled(corpus.inputs[index][line], corpus.split)
    ]
    suppliers, pieces = zip(*(row[place] for place in places), strict=True)
    text = pieces[0]
    for (previous, place), piece in zip(pairwise(places), pieces[1:], strict=True):
        # Two words from different places must not run together.
        if place != previous + 1 and piece[0].isalnum() and piece[0] < FIRST_UNSPACED:
            text += " "
        text += piece
    return text.strip(), suppliers


def _candidates(originals: list[str], lemma: Callable[[str], str] | None) -> dict[str, Places]:
    """The originals, and then their fusions with the places of their words."""
    candidates: dict[str, Places] = dict.fromkeys(originals, ())
    inputs = [tuple(text.split()) for text in originals]
    if len(candidates) > 1 and max(map(len, inputs)) <= MOST_WORDS:
        for words, places in _Lattice(inputs, lemma).outputs():
            candidates.setdefault(" ".join(words), places)
    return candidates


def _mean_scores(texts: list[str], references: list[str]) -> dict[str, float]:
    """Each text's mean BLEU+1 against the references, taken one at a time."""
    repeated_references = [reference for reference in references for _ in texts]
    scores = BleuPlusOne().sentence_scores(texts * len(references), [repeated_references])
    means = scores.reshape(len(references), -1).mean(axis=0).round(12)
    return dict(zip(texts, means.tolist(), strict=True))


def fuse(corpus: Corpus, line: int) -> Choice:
    present = [index for index, lines in enumerate(corpus.tokenised) if lines[line]]
    if not present:
        return Choice(line, None, "", ALL_BLANK)
    originals = [corpus.tokenised[index][line] for index in present]
    anchor = corpus.tokenised_anchor[line]
    candidates = _candidates(originals, corpus.lemma)
    scores = _mean_scores(list(candidates), [anchor] if anchor else originals)
    best = max(scores, key=scores.__getitem__)
    input_scores = [scores.get(lines[line]) for lines in corpus.tokenised]
    measure = "BLEU+1 against the anchor" if anchor else "mean BLEU+1 against the inputs"
    merit = f"has the highest {measure}: {scores[best]:.4g}."
    if best in originals:
        index = present[originals.index(best)]
        return Choice(line, index, corpus.inputs[index][line], f"An original {merit}", input_scores)
    text, suppliers = _written_out(corpus, line, present, candidates[best])
    return Choice(line, None, text, f"A fusion {merit}", input_scores, suppliers)
