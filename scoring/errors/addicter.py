"""Addicter's greedy word alignment and its classes (Zeman, Fishel, Berka and Bojar, 2011).

The kernel takes a sentence as its `codes`. `links` has, for each word of the hypothesis, the position of its
partner in the reference, or -1. `back_links` has the same for the reference.
`similarities` has a row for each of the hypothesis's `lemma_starts`, and a column for the reference's.
"""

import heapq
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist

from scoring.arrays import Floats, Integers
from scoring.errors.sentences import FORM_ROW, LEMMA_ROW, LEMMA_START_ROW, PUNCTUATION_ROW, TAG_ROW, Sentence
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
    free_words = words[links < 0]
    is_reference_free = back_links < 0
    for position in np.flatnonzero(links < 0):
        word = words[position]
        in_hypothesis = in_reference = partner = 0
        for other in range(len(free_words)):
            in_hypothesis += free_words[other] == word
        if in_hypothesis > 1:
            continue
        for other in range(len(reference_words)):
            if reference_words[other] == word and is_reference_free[other]:
                in_reference += 1
                partner = other
        if in_reference == 1:
            links[position] = partner
            back_links[partner] = position


def _best_link(
    position: int,
    partners: range,
    hypothesis: Integers,
    reference: Integers,
    likenesses: Floats,
    partner_places: Floats,
    links: Integers,
    back_links: Integers,
) -> tuple[float, int, int]:
    """Minus the score, the position and the best free one of `partners`, so that the best sorts first."""
    is_mark = hypothesis[PUNCTUATION_ROW, position]
    tag = hypothesis[TAG_ROW, position]
    own_likenesses = likenesses[hypothesis[LEMMA_START_ROW, position]]
    place = position / len(links)
    # The partners that would continue the links of the word's two neighbours.
    after_left = before_right = -1
    if position > 0 and links[position - 1] >= 0:
        after_left = links[position - 1] + 1
    if position + 1 < len(links):
        before_right = links[position + 1] - 1

    best_score = -np.inf
    best_partner = -1
    for partner in partners:
        if back_links[partner] >= 0:
            continue
        if is_mark != reference[PUNCTUATION_ROW, partner]:
            tag_agreement = -10
        else:
            tag_agreement = int(tag == reference[TAG_ROW, partner])
        likeness = own_likenesses[reference[LEMMA_START_ROW, partner]]
        nearness = 1 - abs(place - partner_places[partner])
        score = 7 * likeness + 6 * tag_agreement + 5 * nearness
        if partner == after_left:
            score += NEIGHBOUR_BONUS
        if partner == before_right:
            score += NEIGHBOUR_BONUS
        if score > best_score:
            best_score = score
            best_partner = partner
    return -best_score, position, best_partner


def _link_greedily(
    hypothesis: Integers, reference: Integers, similarities: Floats, links: Integers, back_links: Integers
) -> None:
    """Makes the best link first, and of equal ones the leftmost.

    A heap holds each free word's best link. A word looks again only when its turn comes and its partner is
    taken, since looking at all pairs after every link would take cubic time.
    """
    likenesses = np.maximum(0.0, (similarities - 0.6) / 0.4)
    partner_places = np.arange(len(back_links)) / len(back_links)
    pair = (hypothesis, reference, likenesses, partner_places, links, back_links)
    everywhere = range(len(back_links))
    heap = [_best_link(position, everywhere, *pair) for position in range(len(links)) if links[position] < 0]
    heapq.heapify(heap)
    while len(heap):
        minus_score, position, partner = heapq.heappop(heap)
        if -minus_score < LOWEST_LINK:
            return
        if links[position] >= 0:
            continue
        if back_links[partner] >= 0:
            heapq.heappush(heap, _best_link(position, everywhere, *pair))
            continue
        links[position] = partner
        back_links[partner] = position
        # The links on either side of the new one have gained a bonus.
        for step in (-1, 1):
            if 0 <= position + step < len(links) and 0 <= partner + step < len(back_links):
                beside = range(partner + step, partner + step + 1)
                heapq.heappush(heap, _best_link(position + step, beside, *pair))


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


LABEL = Kernel(_label, _link_unique, _best_link, _link_greedily, _label_order)


def label(reference: Sentence, hypothesis: Sentence, source: Integers) -> AddicterLabels:
    """`source` has the forms of the source's words."""
    similarities = cdist(
        hypothesis.lemma_starts, reference.lemma_starts, scorer=JaroWinkler.similarity, dtype=np.float64
    )
    labels = AddicterLabels(np.zeros(len(reference), np.int64), *np.zeros((3, len(hypothesis)), np.int64))
    steps = 6 * len(reference) * len(hypothesis)
    LABEL(steps, reference.codes, hypothesis.codes, source, similarities, *labels)
    return labels
