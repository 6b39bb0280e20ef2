"""sacreBLEU is the judge."""

import json
import math
import random
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from scoring.metrics import METRICS, Unavailable, metric, ngrams, ter_edits, tokenising

PIECES = [
    "a",
    "b",
    "c",
    "A",
    "ž",
    "İ",
    "ΑΣ",
    "猫",
    "😀",
    "e\u0301",
    "\ud800",
    "1",
    "2",
    ".",
    ",",
    "-",
    "(",
    "'s",
    "&amp;",
    "&",
    "lt;",
]
PIECES += [
    "<skipped>",
    "<skip",
    "ped>",
    " ",
    " ",
    " ",
    " ",
    "\n",
    "-\n",
    "\xa0",
    "\u2028",
    "\x85",
    "\x1c",
    "\u200b",
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
each_metric = pytest.mark.parametrize("name", METRICS)


def judge(name, language="", sentence=False):
    asian = language in ("zh", "ja")
    if name == "bleu":
        return BLEU(effective_order=sentence, trg_lang=language, force=True)
    return (
        TER(normalized=asian, asian_support=asian) if name == "ter" else CHRF(word_order=2 * name.count("++"))
    )


def assert_equal(name, hypotheses, references, language=""):
    ours = metric(name, language)
    present = [[text if text and text.strip() else None for text in texts] for texts in references]
    rows = [
        (hypothesis, [each for each in row if each])
        for hypothesis, *row in zip(hypotheses, *present, strict=True)
    ]
    by_sentence = judge(name, language, True)
    whole = judge(name, language)
    expected = [by_sentence.sentence_score(*row).score if row[1] else math.nan for row in rows]
    assert ours.sentence_scores(hypotheses, references) == pytest.approx(
        expected, abs=1e-9, rel=0, nan_ok=True
    )
    if kept := [index for index, row in enumerate(rows) if row[1]]:
        expected = whole.corpus_score(
            [hypotheses[at] for at in kept], [[each[at] for at in kept] for each in present]
        )
        assert ours.corpus_score(hypotheses, references) == pytest.approx(expected.score, abs=1e-9, rel=0)
        assert (
            ours.signature(whole.num_refs if whole.num_refs > 0 else None) == whole.get_signature().format()
        )


@pytest.fixture(params=["compiled", "interpreted"])
def engine(request, monkeypatch):
    for kernel in (ngrams.COUNT, ter_edits.EDITS):
        monkeypatch.setattr(
            kernel, "compiled", kernel.compile() if request.param == "compiled" else kernel.function
        )


@each_metric
@settings(max_examples=60)
@given(
    st.integers(1, 4).flatmap(
        lambda count: st.lists(st.tuples(texts, *[texts | st.none()] * count), min_size=1, max_size=4)
    ),
    st.sampled_from(["", "", "zh"]),
)
def test_odd_and_empty_texts_with_one_to_four_references(engine, name, rows, language):
    hypotheses, *references = map(list, zip(*rows, strict=True))
    assert_equal(name, hypotheses, references, language)


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_word_by_word_tokenising_is_13a(text):
    expected = tokenising.by_word([Tokenizer13a()(text.rstrip())])
    found = metric("bleu").encode([text])
    assert len(found.tokens) == len(expected.tokens)
    assert (
        len({*zip(found.tokens, expected.tokens, strict=True)})
        == len({*found.tokens})
        == len({*expected.tokens})
    )


@each_metric
def test_long_and_lopsided_texts_that_reach_the_search_limits(name):
    generator = random.Random(1)

    def words(count, kinds):
        return [f"w{generator.randrange(kinds)}" for _ in range(count)]

    pairs = [
        (words(size, kinds), words(other, kinds))
        for size, other, kinds in [
            (1, 130, 9),
            (2, 300, 9),
            (130, 2, 9),
            (40, 90, 4),
            (90, 35, 30),
            (60, 60, 2),
        ]
    ]
    for size in (30, 70, 160, 600):
        original = words(size, 500)
        cuts = sorted(generator.sample(range(size // 2, min(size, size // 2 + 70)), 3))
        pairs.append(
            (
                [
                    *original[2 : cuts[0]],
                    *original[cuts[1] : cuts[2]],
                    *original[cuts[0] : cuts[1]],
                    *original[cuts[2] :],
                ],
                original,
            )
        )
    hypotheses, references = ([" ".join(each) for each in side] for side in zip(*pairs, strict=True))
    assert_equal(name, hypotheses, [references])


@each_metric
def test_the_public_study(data, name):
    entries = json.loads((data / "ort/ort_wmt.json").read_bytes())
    # A sample of what benchmarks/metrics.py compares in full.
    cells = random.Random(1).sample(
        [(entry, system) for entry in entries for system in entry["systems"].values()],
        25 if name == "ter" else 200,
    )
    hypotheses = [system["tgt"] for _, system in cells]
    for keys in (["R1"], ["R4", "R3", "R1_pe_student_sahara"]):
        assert_equal(name, hypotheses, [[entry["ref"].get(key) for entry, _ in cells] for key in keys])


@each_metric
@pytest.mark.parametrize("language", ["he", "ja", "zh"])
def test_hebrew_japanese_and_chinese(data, name, language):
    def lines(system):
        return (data / f"rtl-cjk/{system}.{language}").read_text().split("\n")[: 12 if name == "ter" else 200]

    assert_equal(name, lines("NLLB_Greedy"), [lines("refA"), lines("ONLINE-B")], language)


def test_more_references_than_a_block_holds():
    references = [f"the cat {number} sat on mat {number % 7}" for number in range(300)]
    assert_equal("bleu", ["the cat 5 sat on mat 5"] * 300, [references])


def test_a_document_is_scored_as_a_small_corpus():
    hypotheses = ["a b c d e", "f g h i", "a b c x e"]
    references = ["a b c d e f", "f g h j", "a b c d e"]
    scores = metric("chrf").document_scores(hypotheses, [references], ["one", "two", "one"])
    assert scores["one"] == pytest.approx(CHRF().corpus_score(hypotheses[::2], [references[::2]]).score)


@pytest.mark.parametrize(
    ("hypotheses", "references"),
    [(["a"], ["a"]), ("a", [["a"]]), (["a"], [["a", "b"]]), ([None], [["a"]]), (["a"], [[math.nan]])],
)
def test_misshapen_input_is_refused(hypotheses, references):
    with pytest.raises(ValueError, match="hypothes"):
        metric("bleu").corpus_score(hypotheses, references)


def test_japanese_without_mecab_names_the_extra(monkeypatch):
    monkeypatch.setattr(
        sys.modules[tokenising.sacrebleu_tokenizer("ja_mecab", "TokenizerJaMecab").__module__], "MeCab", None
    )
    with pytest.raises(Unavailable, match=r"\[ja\]"):
        metric("bleu", "ja-JP")
