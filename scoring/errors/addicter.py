"""Addicter's greedy word alignment and its classes (Zeman, Fishel, Berka and Bojar, 2011)."""

from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist

from scoring.arrays import Integers
from scoring.errors.sentences import Sentence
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
CORRECT, MISSING, EXTRA, UNTRANSLATED, LEXICAL, TAG, INFLECTION, SHORT_ORDER, LONG_ORDER, PUNCTUATION = range(
    10
)
LOWEST_LINK = 8.0
NEIGHBOUR_BONUS = 3.0


class AddicterLabels(NamedTuple):
    reference: Integers
    hypothesis: Integers
    # A word can be out of place as well as wrong.
    order: Integers
    # For each word of the hypothesis, the position of its partner, or -1.
    links: Integers


def _link_unique(own: Any, theirs: Any, links: Any, back: Any) -> None:
    is_free, is_theirs_free = links < 0, back < 0
    for at in range(len(own)):
        same = partners = partner = 0
        for other in range(len(own)):
            same += is_free[other] and own[other] == own[at]
        for other in range(len(theirs)):
            if is_theirs_free[other] and theirs[other] == own[at]:
                partners, partner = partners + 1, other
        if is_free[at] and same == 1 and partners == 1:
            links[at], back[partner] = partner, at


def _link_greedily(hypothesis: Any, reference: Any, similarities: Any, links: Any, back: Any) -> None:
    size, their_size = len(links), len(back)
    scores = np.full((size + 1, their_size + 1), -np.inf)
    for at in np.flatnonzero(links < 0):
        for other in np.flatnonzero(back < 0):
            tags = (
                -10
                if hypothesis[3, at] != reference[3, other]
                else int(hypothesis[2, at] == reference[2, other])
            )
            likeness = max(0.0, (similarities[at, other] - 0.6) / 0.4)
            scores[at, other] = 7 * likeness + 6 * tags + 5 * (1 - abs(at / size - other / their_size))
    # The spare last row and column take the bonuses that fall outside, also those at -1.
    for at in np.flatnonzero(links >= 0):
        scores[at - 1, links[at] - 1] += NEIGHBOUR_BONUS
        scores[at + 1, links[at] + 1] += NEIGHBOUR_BONUS
    while True:
        at, other = divmod(scores.argmax(), their_size + 1)
        if scores[at, other] < LOWEST_LINK:
            return
        links[at], back[other] = other, at
        scores[at, :] = scores[:, other] = -np.inf
        scores[at - 1, other - 1] += NEIGHBOUR_BONUS
        scores[at + 1, other + 1] += NEIGHBOUR_BONUS


def _label_order(links: Any, order: Any) -> None:
    """All but the longest rising run of partners are out of place: nearby, if they cross just one other."""
    linked = np.flatnonzero(links >= 0)
    partners, longest = links[linked], np.ones(len(linked), np.int64)
    for at in range(len(linked) - 1, -1, -1):
        for later in range(at + 1, len(linked)):
            if partners[later] > partners[at]:
                longest[at] = max(longest[at], longest[later] + 1)
    wanted, last = longest.max() if len(linked) else 0, -1
    for at in range(len(linked)):
        if longest[at] == wanted and partners[at] > last:
            wanted, last = wanted - 1, partners[at]
        else:
            crossings = (partners[:at] > partners[at]).sum() + (partners[at:] < partners[at]).sum()
            order[linked[at]] = SHORT_ORDER if crossings == 1 else LONG_ORDER


def _label(reference: Any, hypothesis: Any, source: Any, similarities: Any, theirs: Any, own: Any) -> None:
    """`own` gets rows of labels, order labels and links."""
    labels, order, links = own[0], own[1], own[2]
    links[:] = -1
    back = np.full(len(theirs), -1)
    for row in range(2):
        _link_unique(hypothesis[row], reference[row], links, back)
    _link_greedily(hypothesis, reference, similarities, links, back)
    _label_order(links, order)
    for other in np.flatnonzero(back < 0):
        theirs[other] = PUNCTUATION if reference[3, other] else MISSING
    for at, other in enumerate(links):
        if other < 0:
            labels[at] = UNTRANSLATED if (source == hypothesis[0, at]).any() else EXTRA
        elif hypothesis[1, at] != reference[1, other]:
            labels[at] = LEXICAL
        elif hypothesis[2, at] != reference[2, other]:
            labels[at] = TAG
        elif hypothesis[0, at] != reference[0, other]:
            labels[at] = INFLECTION
        if hypothesis[3, at]:
            labels[at], order[at] = PUNCTUATION * (labels[at] > 0), PUNCTUATION * (order[at] > 0)


LABEL = Kernel(_label, _link_unique, _link_greedily, _label_order)


def label(reference: Sentence, hypothesis: Sentence, source: Integers) -> AddicterLabels:
    """`source` has the forms of the source's words."""
    similarities = cdist(
        hypothesis.lemma_starts, reference.lemma_starts, scorer=JaroWinkler.similarity, dtype=np.float64
    )
    theirs, own = np.zeros(len(reference), np.int64), np.zeros((3, len(hypothesis)), np.int64)
    LABEL(6 * similarities.size, reference.codes, hypothesis.codes, source, similarities, theirs, own)
    return AddicterLabels(theirs, *own)
