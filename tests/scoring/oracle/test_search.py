import io
from functools import partial
from itertools import pairwise
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.oracle import OPERATIONS, neighbour_scoring
from scoring.oracle.hypotheses import words_of
from scoring.oracle.moses_seeds import read_seeds
from scoring.oracle.moses_tables import read_entries
from scoring.oracle.phrase_table import PhraseTable
from scoring.oracle.search import improve
from tests.support import plain_oracle


def words(text):
    return tuple(text.split())


def table_of(pairs, source, **limits):
    lines = "".join(f"{one} ||| {other} ||| {share} 1 {share} 1\n" for one, other, share in pairs)
    return PhraseTable(partial(read_entries, io.BytesIO(lines.encode())), [source], **limits)


def test_the_posters_example():
    source = words("une majorité du groupe ppe soutiendra donc la ligne du rapport kindermann")
    trace = (
        "a majority |0-1| of the ppe group |2-4| therefore |6-6| support |5-5| the line |7-8| "
        "the |9-9| kindermann report |10-11|"
    )
    pairs = [
        ("une majorité", "the majority", 0.2),
        ("soutiendra", "will be supporting", 0.1),
        ("la", "the", 0.6),
        ("ligne", "line of", 0.1),
    ]
    reference = words("the majority of the ppe group will be supporting the line of the kindermann report")
    path = improve(table_of(pairs, source), source, [reference], read_seeds([trace], [source])[0])
    assert [(step.operation, round(step.score, 4)) for step in path] == [
        ("seed", 0.4151),
        ("replace", 0.6128),
        ("split", 0.7625),
        ("remove", 0.9306),
        ("replace", 1.0),
    ]
    assert tuple(words_of(path[-1].hypothesis)) == reference


def test_rewrite_reaches_what_only_a_paraphrase_has():
    source = words("auto")
    reference = words("vehicle")
    table = table_of([("auto", "car", 0.9), ("wagen", "car", 0.5), ("wagen", "vehicle", 0.5)], source)
    assert improve(table, source, [reference], operations=OPERATIONS[:-1])[-1].score < 1
    last = improve(table, source, [reference])[-1]
    assert (last.operation, last.score, last.hypothesis[0].source) == ("rewrite", 1, "wagen")


def test_one_stray_shared_translation_makes_no_paraphrase_unless_that_is_asked_for():
    source = words("auto")
    pairs = [("auto", "car", 0.9), ("auto", "the", 0.1), ("haus", "house", 0.9), ("haus", "the", 0.1)]
    assert improve(table_of(pairs, source), source, [words("house")])[-1].score < 1
    assert improve(table_of(pairs, source, least_overlap=0), source, [words("house")])[-1].score == 1


def test_the_seed_is_the_likeliest_monotone_translation_and_copies_unknown_words():
    source = words("a b ? c")
    pairs = [("a", "A", 0.5), ("b", "B", 0.5), ("a b", "AB", 0.3), ("c", "no", 0.1), ("c", "C", 0.9)]
    assert words_of(table_of(pairs, source).decode(source)) == ["AB", "?", "C"]


def test_only_what_the_sentences_need_is_kept():
    pairs = [("a", f"A{number}", number / 1000) for number in range(900)] + [("z", "Z", 1)]
    table = table_of(pairs, words("a"), most_translations=2)
    assert {phrase: [each.target for each in own] for phrase, own in table.translations.items()} == {
        "a": [("A899",), ("A898",)]
    }


def texts(letters, shortest, longest):
    return st.lists(st.sampled_from(letters), min_size=shortest, max_size=longest).map(tuple)


CASES = {
    "source": texts("abc", 0, 7),
    "references": st.lists(texts("UVWX", 1, 8), min_size=1, max_size=3),
    "pairs": st.dictionaries(
        st.tuples(texts("abcd", 1, 2).map(" ".join), texts("UVWXYZ", 1, 3).map(" ".join)),
        st.sampled_from([0.125, 0.25, 0.5]),
        min_size=5,
        max_size=40,
    ).map(lambda found: [(*pair, share) for pair, share in found.items()]),
    "operations": st.just(OPERATIONS) | st.sets(st.sampled_from(OPERATIONS), min_size=1),
}


@settings(max_examples=150)
@given(**CASES, beam=st.sampled_from([1, 2, 5]))
def test_every_step_raises_the_score_and_the_spans_cover_the_source_once(
    source, references, pairs, operations, beam
):
    path = improve(table_of(pairs, source), source, references, None, operations, beam)
    assert all(one.score < other.score and other.operation in operations for one, other in pairwise(path))
    for step in path:
        covered = sorted(at for each in step.hypothesis for at in range(each.start, each.end))
        assert covered == list(range(len(source)))
        assert step.score == pytest.approx(plain_oracle.scorer(references)(words_of(step.hypothesis)))


@settings(max_examples=150)
@given(**CASES)
def test_it_takes_the_same_steps_as_scoring_each_neighbour_from_scratch(
    source, references, pairs, operations
):
    table = table_of(pairs, source)
    plain = plain_oracle.climb(table, source, references, table.decode(source), operations)
    # With batches this small, a ceiling that is too low changes the result.
    with patch.object(neighbour_scoring, "FIRST_BATCH", 1):
        assert plain_oracle.same_steps(improve(table, source, references, None, operations), plain)
