"""Counting the n-grams that hypotheses share with references.

Hypotheses that have the same references form a block. Its references' n-grams are numbered once, and each
n-gram of a hypothesis is then counted against all of them in one vector step.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Integers
from scoring.kernels import Kernel
from scoring.metrics.tokenising import Encoded

Counts = NDArray[np.int32]

# These two keep a block's table of counts small.
MOST_SETS = 128
MOST_COUNTS = 4_000_000
EMPTY = -1


class GramTable(NamedTuple):
    """The n-grams of one order in a block's references, numbered from 0."""

    # A hash table. A key is an n-gram's last token, with the number of the shorter n-gram before it.
    keys: Integers
    numbers: Integers
    # By n-gram and set of references: the most times that one reference of the set has it.
    counts: Counts
    # By n-gram: the text in which it was last seen, and how often so far there.
    last_text: Integers
    occurrences: Counts


def _slot(keys: Integers, mask: int, gram: int, token: int) -> int:
    """Where the n-gram that continues `gram` with `token` is in the table, or where it would go."""
    key = (gram << 32) | token
    slot = (((gram + 1) * 40503 + token) * 2654435 >> 9) & mask
    while keys[slot] != key and keys[slot] != EMPTY:
        slot = (slot + 1) & mask
    return slot


def _enter_references(
    tokens: Integers, starts: Integers, sets: Integers, order: int, grams: Integers, table: GramTable
) -> None:
    """Fills the table for one order. `grams` has the n-gram that starts at each token, and is lengthened."""
    keys, numbers, counts, last_text, occurrences = table
    keys[:] = EMPTY
    mask = len(keys) - 1
    gram_count = text_mark = base = 0
    for column in range(len(sets)):
        for text in sets[column]:
            if text < 0:
                continue
            text_mark += 1
            first = starts[text]
            length = starts[text + 1] - first
            for offset in range(length - order):
                shorter = grams[base + offset]
                token = tokens[first + offset + order]
                slot = _slot(keys, mask, shorter, token)
                if keys[slot] == EMPTY:
                    keys[slot] = (shorter << 32) | token
                    numbers[slot] = gram_count
                    counts[gram_count] = 0
                    last_text[gram_count] = 0
                    gram_count += 1
                gram = grams[base + offset] = numbers[slot]
                occurrences[gram] = occurrences[gram] + 1 if last_text[gram] == text_mark else 1
                last_text[gram] = text_mark
                counts[gram, column] = max(counts[gram, column], occurrences[gram])
            base += length


def _match_hypotheses(
    tokens: Integers,
    starts: Integers,
    hypotheses: Integers,
    order: int,
    grams: Integers,
    table: GramTable,
    matches: Counts,
) -> None:
    """Adds the matches of one order. `grams` is lengthened, and gets -1 for what no reference has."""
    keys, numbers, counts, last_text, occurrences = table
    mask = len(keys) - 1
    set_count = counts.shape[1]
    base = 0
    for row, text in enumerate(hypotheses):
        # Negative, to differ from the references' marks.
        text_mark = -1 - row
        first = starts[text]
        length = starts[text + 1] - first
        by_set = matches[row, order]
        for offset in range(length - order):
            if grams[base + offset] < 0:
                continue
            slot = _slot(keys, mask, grams[base + offset], tokens[first + offset + order])
            gram = grams[base + offset] = numbers[slot] if keys[slot] != EMPTY else -1
            if gram < 0:
                continue
            # Its k-th occurrence matches in each set that has it k times or more.
            occurrence = occurrences[gram] + 1 if last_text[gram] == text_mark else 1
            occurrences[gram] = occurrence
            last_text[gram] = text_mark
            if set_count == 1:
                by_set[0] += counts[gram, 0] >= occurrence
                continue
            for column in range(set_count):
                by_set[column] += counts[gram, column] >= np.int32(occurrence)
        base += length


def _token_count(starts: Integers, texts: Integers) -> int:
    count = 0
    for text in texts:
        if text >= 0:
            count += starts[text + 1] - starts[text]
    return count


def _count_block(
    tokens: Integers, starts: Integers, sets: Integers, hypotheses: Integers, orders: int
) -> Counts:
    """For each hypothesis, order and set of references, the matches clipped by the set's largest count."""
    size = _token_count(starts, sets.ravel())
    # The table is mostly empty, so that a search rarely takes a second step.
    slots_per_token = 8 if len(hypotheses) > 20 * len(sets) else 2
    capacity = 16
    while capacity < slots_per_token * size:
        capacity *= 2
    table = GramTable(
        keys=np.empty(capacity, np.int64),
        numbers=np.empty(capacity, np.int64),
        counts=np.empty((size, len(sets)), np.int32),
        last_text=np.empty(size, np.int64),
        occurrences=np.empty(size, np.int32),
    )
    reference_grams = np.zeros(size, np.int64)
    hypothesis_grams = np.zeros(_token_count(starts, hypotheses), np.int64)
    matches = np.zeros((len(hypotheses), orders, len(sets)), np.int32)
    for order in range(orders):
        _enter_references(tokens, starts, sets, order, reference_grams, table)
        _match_hypotheses(tokens, starts, hypotheses, order, hypothesis_grams, table, matches)
    return matches


def _count(
    tokens: Integers,
    starts: Integers,
    sets: Integers,
    set_sizes: Integers,
    hypotheses: Integers,
    set_numbers: Integers,
    blocks: Integers,
    out: Counts,
) -> None:
    """The last four have an entry per pair. The pairs are sorted by block, then by set of references."""
    orders = out.shape[1]
    # A block is counted as a grid, with a row per distinct hypothesis and a column per set.
    row_texts = np.empty(len(hypotheses), np.int64)
    column_sets = np.empty(MOST_SETS, np.int64)
    row_of_text = np.full(len(starts), -1, np.int64)
    column_of_pair = np.empty(len(hypotheses), np.int64)
    start = 0
    while start < len(hypotheses):
        end = start
        rows = columns = size = 0
        while end < len(hypotheses) and blocks[end] == blocks[start]:
            if columns == 0 or set_numbers[end] != column_sets[columns - 1]:
                size += set_sizes[set_numbers[end]]
                if columns == MOST_SETS or (columns and size * (columns + 1) > MOST_COUNTS):
                    break
                column_sets[columns] = set_numbers[end]
                columns += 1
            if row_of_text[hypotheses[end]] < 0:
                row_of_text[hypotheses[end]] = rows
                row_texts[rows] = hypotheses[end]
                rows += 1
            column_of_pair[end] = columns - 1
            end += 1
        matches = _count_block(tokens, starts, sets[column_sets[:columns]], row_texts[:rows], orders)
        for pair in range(start, end):
            for order in range(orders):
                out[pair, order] = matches[row_of_text[hypotheses[pair]], order, column_of_pair[pair]]
        for text in row_texts[:rows]:
            row_of_text[text] = -1
        start = end


COUNT = Kernel(_count, _count_block, _token_count, _enter_references, _match_hypotheses, _slot)


def _blocks(hypotheses: Integers, references: Integers) -> Integers:
    """For each pair, a number that is equal for hypotheses with the same references.

    It is a sum of hashes of the references. A chance collision only makes a block larger.
    """
    hashes = np.rint(np.sin(references + 1.0) * 2**30)
    return np.bincount(hypotheses, hashes).astype(np.int64)[hypotheses]


def matches(
    encoded: Encoded, hypotheses: Integers, references: Integers, orders: int, sets: Integers | None = None
) -> Counts:
    """A row per pair and a column per order.

    With `sets`, which has a row of texts per set, padded with -1, `references` name sets and not texts.
    """
    if sets is None:
        sets = np.arange(len(encoded.starts) - 1)[:, None]
    # The padding finds the appended length.
    lengths = np.append(encoded.lengths, 0)
    set_sizes = lengths[sets].sum(axis=1)
    blocks = _blocks(hypotheses, references)
    by_block = np.lexsort((references, blocks))
    sorted_matches = np.empty((len(by_block), orders), np.int32)
    steps = 2 * orders * int(lengths[hypotheses].sum() + set_sizes[references].sum())
    COUNT(
        steps,
        encoded.tokens,
        encoded.starts,
        np.ascontiguousarray(sets),
        set_sizes,
        hypotheses[by_block],
        references[by_block],
        blocks[by_block],
        sorted_matches,
    )
    unsorted = np.empty_like(sorted_matches)
    unsorted[by_block] = sorted_matches
    return unsorted


def totals(encoded: Encoded, orders: int) -> Counts:
    """How many n-grams of each order each text has."""
    return np.maximum(encoded.lengths[:, None] - np.arange(orders), 0).astype(np.int32)
