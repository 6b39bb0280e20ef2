import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU

from scoring.inputs.by_segment import sigmoid_penalty
from scoring.inputs.corpus import Corpus
from scoring.inputs.selection import select
from scoring.inputs.strategies import BY_SEGMENT
from scoring.inputs.whole_sets import rank_sets
from scoring.metrics.bleu_plus_one import smoothed_precision
from tests.support.services import Installation

ANCHOR = "the cat sat on the mat"
INPUTS = ["The cat sat on the mat now", "one feline rested upon a rug", "  ", "the cat sat"]


def one_line(inputs, anchor=None):
    return Corpus([[each] for each in inputs], anchor and [anchor])


def test_the_check_values():
    corpus = one_line(["the cat sat on mat"], ANCHOR)
    found = [select(corpus, strategy)[0].scores[0] for strategy in ("b1", "b1-bp", "b1-sg")]
    assert found == pytest.approx([0.6511, 0.5331, 0.7635], abs=5e-5)
    assert smoothed_precision(corpus.counts.matches, corpus.counts.length).item() == pytest.approx(
        0.7953, abs=5e-5
    )
    assert sigmoid_penalty(np.array([1, 2, 5]), 5) == pytest.approx([0.96, 0.8403, 0.0758], abs=5e-5)


@pytest.mark.parametrize(
    ("strategy", "chosen"), {"b1": 0, "b1-bp": 0, "b1-sg": 0, "dl": 1, "min-b1": 1, "min-l": 3}.items()
)
def test_each_segments_choice_passes_over_blank_inputs(strategy, chosen):
    [choice] = select(one_line(INPUTS, ANCHOR), strategy)
    assert (choice.input, choice.text, choice.scores[2]) == (chosen, INPUTS[chosen], None)


@pytest.mark.parametrize("strategy", [*BY_SEGMENT, "fusion"])
def test_ties_go_to_the_first_and_a_blank_segment_keeps_its_line(strategy):
    choices = select(Corpus([["", "Same words", ""], ["", "same words", "only"]]), strategy)
    assert [(each.input, each.text) for each in choices] == [(None, ""), (0, "Same words"), (1, "only")]


SETS = [
    ["a b c d e f", "g h i j k"],
    ["a b c d e x", "g h i j k l m n o"],
    ["a b y d e z", "g h q j"],
]


def test_whole_sets_are_ranked_by_ordinary_corpus_bleu_and_by_length():
    judge = BLEU(tokenize="none")
    corpus = Corpus(SETS, anchor=SETS[0])
    for strategy, references in (
        ("x-vs-all-but-x", lambda own: [each for each in SETS if each is not own]),
        ("backtranslate", lambda own: SETS[:1]),
    ):
        ranking = rank_sets(corpus, strategy)
        scores = [judge.corpus_score(own, references(own)) for own in SETS]
        assert ranking.bleu == pytest.approx([each.score for each in scores])
        assert ranking.length == pytest.approx([each.ratio for each in scores])
    assert [each.text for each in select(corpus, "backtranslate")] == SETS[2]
    assert [each.text for each in select(corpus, "backtranslate", by="length")] == SETS[1]
    assert [each.text for each in select(corpus, "backtranslate", end="easiest")] == SETS[0]
    assert [each.text for each in select(corpus, "select-first")] == SETS[0]
    assert [each.line for each in select(corpus, "concat-all")] == [0, 1] * 3


def test_best_on_tuning_with_and_without_self():
    good, fair, poor = SETS
    corpus = Corpus(SETS[:2], outputs=[[good, poor], [fair, poor]], reference=good)
    corpus.outputs[0][1] = ["a b y d e z", "g h q k"]
    assert rank_sets(corpus, "best-on-tuning").pick("bleu", "easiest") == 0
    assert rank_sets(corpus, "best-on-tuning-noself").pick("bleu", "easiest") == 1
    with pytest.raises(ValueError, match="4 outputs"):
        select(Corpus(SETS[:2]), "best-on-tuning")


def test_fusion_puts_together_what_no_input_has_whole():
    [choice] = select(one_line(["my cat sat on mat", "cat sat on the mat"], ANCHOR), "fusion")
    assert (choice.input, choice.text) == (1, "cat sat on the mat")
    [choice] = select(
        one_line(["my cat sat on mat", "cat sat on the mat"], "my cat sat on the mat"), "fusion"
    )
    assert (choice.input, choice.text) == (None, "my cat sat on the mat")
    assert (choice.suppliers[0], choice.suppliers[4]) == (0, 1)


LINES = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=9).map(" ".join)


@settings(max_examples=60)
@given(st.lists(LINES, min_size=1, max_size=4), LINES)
def test_a_fusion_is_no_worse_than_its_inputs_and_each_word_has_its_supplier(inputs, anchor):
    [choice] = select(one_line(inputs, anchor), "fusion")
    assert select(one_line([choice.text], anchor), "b1")[0].scores[0] >= max(choice.scores)
    if choice.input is None:
        assert all(word in inputs[at] for word, at in zip(choice.text.split(), choice.suppliers, strict=True))
    else:
        assert choice.text == inputs[choice.input]


def test_the_command_on_real_inputs_with_blank_and_junk_lines(data, tmp_path):
    files = sorted((data / "multi-input").glob("*.en.?"))
    inputs = [each.read_text().split("\n")[:-1] for each in files]
    site = Installation(tmp_path)
    chosen = site.run("select-input", "-i", *files).split("\n")[:-1]
    assert len(chosen) == 736
    for text, *own in zip(chosen, *inputs, strict=True):
        assert text in own
        assert text.strip() or not "".join(own).strip()
    first = json.loads(site.run("select-input", "-i", *files, "--format", "jsonl").split("\n")[0])
    assert first["input"] == files[first["scores"].index(min(filter(None, first["scores"])))].name
    assert (
        "needs an anchor" in site.attempt("select-input", "-i", *files, "--strategy", "backtranslate").stderr
    )
