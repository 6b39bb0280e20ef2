"""Counting the n-grams that hypotheses share with references.

Hypotheses that have the same references form a block. Its references' n-grams are numbered once, and each
n-gram of a hypothesis is then counted against all of them in one vector step.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Integers
from scoring.kernels import Kernel
from scoring.metrics.tokenising import Encoded

MOST_REFERENCES = 128
MOST_COUNTS = 4_000_000


def _slot(keys: Any, mask: int, gram: int, token: int) -> int:
    """Where the n-gram that continues `gram` with `token` is in the table, or where it would go."""
    key = (gram << 32) | token
    slot = (((gram + 1) * 40503 + token) * 2654435 >> 9) & mask
    while keys[slot] != key and keys[slot] != -1:
        slot = (slot + 1) & mask
    return slot


def _count_block(tokens: Any, starts: Any, sets: Any, hypotheses: Any, orders: int) -> Any:
    """For each hypothesis, order and set of references, the matches clipped by the set's largest count."""
    size = own_size = 0
    for text in sets.ravel():
        size += starts[text + 1] - starts[text] if text >= 0 else 0
    for text in hypotheses:
        own_size += starts[text + 1] - starts[text]
    capacity = 16
    # Mostly empty, so that a search rarely takes a second step.
    while capacity < (8 if len(hypotheses) > 20 * len(sets) else 2) * size:
        capacity *= 2
    keys, numbers = np.empty(capacity, np.int64), np.empty(capacity, np.int64)
    # The n-gram of the order before that starts at each token. -1 in a hypothesis if no reference has it.
    grams, own_grams = np.zeros(size, np.int64), np.zeros(own_size, np.int64)
    counts = np.empty((size, len(sets)), np.int32)
    seen, seen_in = np.empty(size, np.int32), np.empty(size, np.int64)
    matches = np.zeros((len(hypotheses), orders, len(sets)), np.int32)
    for order in range(orders):
        keys[:] = -1
        known = at = turn = 0
        for column in range(len(sets)):
            for text in sets[column]:
                if text < 0:
                    continue
                turn += 1
                first, length = starts[text], starts[text + 1] - starts[text]
                for offset in range(length - order):
                    gram, token = grams[at + offset], tokens[first + offset + order]
                    slot = _slot(keys, capacity - 1, gram, token)
                    if keys[slot] == -1:
                        keys[slot], numbers[slot] = (gram << 32) | token, known
                        counts[known] = 0
                        seen_in[known] = 0
                        known += 1
                    gram = grams[at + offset] = numbers[slot]
                    seen[gram] = seen[gram] + 1 if seen_in[gram] == turn else 1
                    seen_in[gram] = turn
                    counts[gram, column] = max(counts[gram, column], seen[gram])
                at += length
        at = 0
        for row, text in enumerate(hypotheses):
            turn += 1
            first, length, found = starts[text], starts[text + 1] - starts[text], matches[row, order]
            for offset in range(length - order):
                if own_grams[at + offset] < 0:
                    continue
                slot = _slot(keys, capacity - 1, own_grams[at + offset], tokens[first + offset + order])
                gram = own_grams[at + offset] = numbers[slot] if keys[slot] != -1 else -1
                if gram >= 0:
                    # Its k-th occurrence matches in each set that has it k times or more.
                    occurrence = seen[gram] + 1 if seen_in[gram] == turn else 1
                    seen[gram], seen_in[gram] = occurrence, turn
                    if len(sets) == 1:
                        found[0] += counts[gram, 0] >= occurrence
                        continue
                    for column in range(len(sets)):
                        found[column] += counts[gram, column] >= np.int32(occurrence)
            at += length
    return matches


def _count(
    tokens: Any, starts: Any, sets: Any, sizes: Any, hypotheses: Any, references: Any, blocks: Any, out: Any
) -> None:
    """The pairs are sorted by block, then by set of references."""
    row_of = np.full(len(starts), -1, np.int64)
    own, chosen, columns = (
        np.empty(len(hypotheses), np.int64),
        np.empty(MOST_REFERENCES, np.int64),
        np.empty(len(hypotheses), np.int64),
    )
    start = 0
    while start < len(hypotheses):
        end, rows, width, size = start, 0, 0, 0
        while end < len(hypotheses) and blocks[end] == blocks[start]:
            if width == 0 or references[end] != chosen[width - 1]:
                size += sizes[references[end]]
                if width == MOST_REFERENCES or (width and size * (width + 1) > MOST_COUNTS):
                    break
                chosen[width] = references[end]
                width += 1
            if row_of[hypotheses[end]] < 0:
                row_of[hypotheses[end]], own[rows] = rows, hypotheses[end]
                rows += 1
            columns[end] = width - 1
            end += 1
        matches = _count_block(tokens, starts, sets[chosen[:width]], own[:rows], out.shape[1])
        for pair in range(start, end):
            for order in range(out.shape[1]):
                out[pair, order] = matches[row_of[hypotheses[pair]], order, columns[pair]]
        for text in own[:rows]:
            row_of[text] = -1
        start = end


COUNT = Kernel(_count, _count_block, _slot)


def matches(
    encoded: Encoded, hypotheses: Integers, references: Integers, orders: int, sets: Integers | None = None
) -> NDArray[np.int32]:
    """A row per pair and a column per order.

    With `sets`, `references` name its rows of texts, padded with -1.
    """
    sets = np.arange(len(encoded.starts) - 1)[:, None] if sets is None else sets
    lengths = np.append(encoded.lengths, 0)
    sizes = lengths[sets].sum(axis=1)
    # Equal for hypotheses with the same references. A chance collision only makes a block larger.
    blocks = np.bincount(hypotheses, np.rint(np.sin(references + 1.0) * 2**30), len(lengths)).astype(
        np.int64
    )[hypotheses]
    order = np.lexsort((references, blocks))
    found = np.empty((len(order), orders), np.int32)
    steps = 2 * orders * int(lengths[hypotheses].sum() + sizes[references].sum())
    COUNT(
        steps,
        *encoded,
        np.ascontiguousarray(sets),
        sizes,
        hypotheses[order],
        references[order],
        blocks[order],
        found,
    )
    unsorted = np.empty_like(found)
    unsorted[order] = found
    return unsorted


def totals(encoded: Encoded, orders: int) -> NDArray[np.int32]:
    """How many n-grams of each order each text has."""
    return np.maximum(encoded.lengths[:, None] - np.arange(orders), 0).astype(np.int32)
