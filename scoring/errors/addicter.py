"""Addicter's greedy word alignment and its classes (Zeman, Fishel, Berka and Bojar, 2011).

The kernel takes a sentence as its `codes`. `links` has, for each word of the hypothesis, the position of its
partner in the reference, or -1. `back_links` has the same for the reference.
"""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist

from scoring.arrays import Floats, Integers
from scoring.errors.sentences import FORM_ROW, LEMMA_ROW, PUNCTUATION_ROW, TAG_ROW, Sentence
from scoring.kernels import Kernel

LABELS = (
    "correct",
    "missing",
    "extra",
    "untranslated",
    "lexical",
    "tag",
    "inflection",
    "short_order",
    "long_order",
    "punctuation",
)
# Places in LABELS.
CORRECT, MISSING, EXTRA, UNTRANSLATED, LEXICAL, TAG, INFLECTION = range(7)
SHORT_ORDER, LONG_ORDER, PUNCTUATION = range(7, 10)
# Words that score less than this together are not linked.
LOWEST_LINK = 8.0
NEIGHBOUR_BONUS = 3.0


class AddicterLabels(NamedTuple):
    reference: Integers
    hypothesis: Integers
    # A word can be out of place as well as wrong.
    order: Integers
    links: Integers

    def error_count(self) -> int:
        return sum(map(np.count_nonzero, (self.reference, self.hypothesis, self.order)))


def _link_unique(words: Integers, reference_words: Integers, links: Integers, back_links: Integers) -> None:
    """Links the free words that stand just once on each side."""
    is_free = links < 0
    is_reference_free = back_links < 0
    for position in range(len(words)):
        in_hypothesis = in_reference = partner = 0
        for other in range(len(words)):
            in_hypothesis += is_free[other] and words[other] == words[position]
        for other in range(len(reference_words)):
            if is_reference_free[other] and reference_words[other] == words[position]:
                in_reference += 1
                partner = other
        if is_free[position] and in_hypothesis == 1 and in_reference == 1:
            links[position] = partner
            back_links[partner] = position


def _link_greedily(
    hypothesis: Integers, reference: Integers, similarities: Floats, links: Integers, back_links: Integers
) -> None:
    size = len(links)
    reference_size = len(back_links)
    # The spare last row and column take the bonuses that fall outside, also those at -1.
    scores = np.full((size + 1, reference_size + 1), -np.inf)
    for position in np.flatnonzero(links < 0):
        for partner in np.flatnonzero(back_links < 0):
            if hypothesis[PUNCTUATION_ROW, position] != reference[PUNCTUATION_ROW, partner]:
                tag_agreement = -10
            else:
                tag_agreement = int(hypothesis[TAG_ROW, position] == reference[TAG_ROW, partner])
            likeness = max(0.0, (similarities[position, partner] - 0.6) / 0.4)
            nearness = 1 - abs(position / size - partner / reference_size)
            scores[position, partner] = 7 * likeness + 6 * tag_agreement + 5 * nearness
    for position in np.flatnonzero(links >= 0):
        scores[position - 1, links[position] - 1] += NEIGHBOUR_BONUS
        scores[position + 1, links[position] + 1] += NEIGHBOUR_BONUS
    while True:
        position, partner = divmod(scores.argmax(), reference_size + 1)
        if scores[position, partner] < LOWEST_LINK:
            return
        links[position] = partner
        back_links[partner] = position
        scores[position, :] = scores[:, partner] = -np.inf
        scores[position - 1, partner - 1] += NEIGHBOUR_BONUS
        scores[position + 1, partner + 1] += NEIGHBOUR_BONUS


def _label_order(links: Integers, order: Integers) -> None:
    """All but the longest rising run of partners are out of place: nearby, if they cross just one other."""
    linked = np.flatnonzero(links >= 0)
    partners = links[linked]
    # The length of the longest rising run that starts at each linked word.
    longest = np.ones(len(linked), np.int64)
    for index in range(len(linked) - 1, -1, -1):
        for later in range(index + 1, len(linked)):
            if partners[later] > partners[index]:
                longest[index] = max(longest[index], longest[later] + 1)
    remaining = longest.max() if len(linked) else 0
    last_partner = -1
    for index, partner in enumerate(partners):
        if longest[index] == remaining and partner > last_partner:
            remaining -= 1
            last_partner = partner
        else:
            crossings = (partners[:index] > partner).sum() + (partners[index:] < partner).sum()
            order[linked[index]] = SHORT_ORDER if crossings == 1 else LONG_ORDER


def _label(
    reference: Integers,
    hypothesis: Integers,
    source: Integers,
    similarities: Floats,
    reference_labels: Integers,
    labels: Integers,
    order: Integers,
    links: Integers,
) -> None:
    """Fills the last four, which are the fields of AddicterLabels."""
    links[:] = -1
    back_links = np.full(len(reference_labels), -1)
    _link_unique(hypothesis[FORM_ROW], reference[FORM_ROW], links, back_links)
    _link_unique(hypothesis[LEMMA_ROW], reference[LEMMA_ROW], links, back_links)
    _link_greedily(hypothesis, reference, similarities, links, back_links)
    _label_order(links, order)
    for unlinked in np.flatnonzero(back_links < 0):
        reference_labels[unlinked] = PUNCTUATION if reference[PUNCTUATION_ROW, unlinked] else MISSING
    for position, partner in enumerate(links):
        if partner < 0:
            labels[position] = UNTRANSLATED if (source == hypothesis[FORM_ROW, position]).any() else EXTRA
        elif hypothesis[LEMMA_ROW, position] != reference[LEMMA_ROW, partner]:
            labels[position] = LEXICAL
        elif hypothesis[TAG_ROW, position] != reference[TAG_ROW, partner]:
            labels[position] = TAG
        elif hypothesis[FORM_ROW, position] != reference[FORM_ROW, partner]:
            labels[position] = INFLECTION
        if hypothesis[PUNCTUATION_ROW, position]:
            if labels[position] != CORRECT:
                labels[position] = PUNCTUATION
            if order[position] != CORRECT:
                order[position] = PUNCTUATION


LABEL = Kernel(_label, _link_unique, _link_greedily, _label_order)


def label(reference: Sentence, hypothesis: Sentence, source: Integers) -> AddicterLabels:
    """`source` has the forms of the source's words."""
    similarities = cdist(
        hypothesis.lemma_starts, reference.lemma_starts, scorer=JaroWinkler.similarity, dtype=np.float64
    )
    labels = AddicterLabels(np.zeros(len(reference), np.int64), *np.zeros((3, len(hypothesis)), np.int64))
    LABEL(6 * similarities.size, reference.codes, hypothesis.codes, source, similarities, *labels)
    return labels
