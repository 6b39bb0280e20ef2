"""The greedy oracle as its description reads: make every neighbour, and score each from scratch."""

import math
from collections import Counter
from functools import reduce
from itertools import product
from operator import or_

from scoring.oracle import OPERATIONS
from scoring.oracle.hypotheses import Biphrase, words_of


def grams(words):
    return Counter(gram for order in range(1, 5) for gram in zip(*(words[at:] for at in range(order))))  # noqa: B905


def scorer(references):
    allowed = reduce(or_, map(grams, references))

    def bleu_plus_one(words):
        if not words:
            return 0.0
        matches = [1] * 4
        for gram, count in (grams(words) & allowed).items():
            matches[len(gram) - 1] += count
        closest = min((abs(len(each) - len(words)), len(each)) for each in references)[1]
        precision = math.prod(each / (max(0, len(words) - at) + 1) for at, each in enumerate(matches))
        return round(precision**0.25 * min(1, math.exp(1 - closest / len(words))), 13)

    return bleu_plus_one


def changes(table, source, hypothesis, at):
    """The operation, what settles its ties, how many biphrases go, and what comes in their place."""

    def of(start, end):
        phrase = " ".join(source[start:end])
        return [(cost, Biphrase(start, end, phrase, to)) for cost, to in table.translations.get(phrase, ())]

    own, following = hypothesis[at], hypothesis[at + 1 : at + 2]
    yield "remove", (), 1, [own._replace(target=())]
    for cost, target in table.translations.get(own.source, ()):
        yield "replace", (cost, target), 1, [own._replace(target=target)]
    known = {each.target for _, each in of(own.start, own.end)}
    for other, score in table.paraphrases.get(" ".join(source[own.start : own.end]), ()):
        for cost, target in table.translations.get(other, ()):
            if target not in known:
                yield "rewrite", (score * cost, target, other), 1, [Biphrase(*own[:2], other, target, True)]
    if own.is_rewritten:
        return
    for cut in range(own.start + 1, own.end):
        for (cost, one), (second, other) in product(of(own.start, cut), of(cut, own.end)):
            yield "split", (-cost * second, one.target + other.target, cut, len(one.target)), 1, [one, other]
    for other in following:
        if not other.is_rewritten and (own.end == other.start or other.end == own.start):
            for cost, joined in of(min(own.start, other.start), max(own.end, other.end)):
                yield "merge", (cost, joined.target), 2, [joined]


def neighbours(table, source, hypothesis):
    for at, own in enumerate(hypothesis):
        for operation, tie, gone, new in changes(table, source, hypothesis, at):
            yield operation, (at, tie), (*hypothesis[:at], *new, *hypothesis[at + gone :])
        rest = (*hypothesis[:at], *hypothesis[at + 1 :])
        for place in range(len(hypothesis)) if own.target else ():
            yield "move", (at, place), (*rest[:place], own, *rest[place:])


def climb(table, source, references, seed, operations=OPERATIONS):
    """With a beam of 1. Each step is an operation, a score and a hypothesis."""
    score = scorer(references)
    path = [("seed", score(words_of(seed)), seed)]
    while True:
        found = (
            (-score(words_of(hypothesis)), OPERATIONS.index(operation), tie, hypothesis)
            for operation, tie, hypothesis in neighbours(table, source, path[-1][2])
            if operation in operations
        )
        best = min(found, default=None)
        if best is None or -best[0] <= path[-1][1] + 1e-12:
            return path
        path.append((OPERATIONS[best[1]], -best[0], best[3]))


def same_steps(one, other):
    return len(one) == len(other) and all(
        (own[0], own[2]) == (theirs[0], theirs[2]) and abs(own[1] - theirs[1]) < 1e-12
        for own, theirs in zip(one, other, strict=True)
    )
