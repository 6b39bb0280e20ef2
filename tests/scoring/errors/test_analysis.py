import itertools
import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.errors import addicter, hjerson
from scoring.errors.analysis import CLASSES, Analyser
from scoring.errors.conllu import Conllu, read_conllu
from scoring.errors.sentences import TAGS, Coder, Spacy, TaggedWord
from scoring.metrics import Unavailable

THEIR_LABELS = ["x", "infl", "reord", "miss", "ext", "lex"]
CONLLU = "\n".join(
    "\t".join([*line.split(), *"_" * 6]) if line[:1].isdigit() else line
    for line in [
        "# text = Vem del mar.",
        "1 Vem venir VERB",
        "2-3 del _ _",
        "2 de de ADP",
        "3 el el DET",
        "4 mar mar NOUN",
        "5 . . PUNCT",
        "",
        "1 Ya _ ADV",
    ]
)


def analysed(hypothesis, *references, source="", language="en"):
    return Analyser(language, [hypothesis, *references])(hypothesis, references, source)


def counts(analysis, of):
    return {
        name.removeprefix(f"{of}_"): int(each)
        for name, each in zip(CLASSES, analysis.counts().sum(axis=1), strict=True)
        if each and of in name
    }


def test_hjerson_labels_every_public_pair_as_the_original_does(data):
    coder = Coder(lower=False)
    pairs = list(map(json.loads, (data / "ort/expected_hjerson.jsonl").read_text().splitlines()))
    assert len(pairs) == 200
    for pair in pairs:
        found = hjerson.label(
            *(
                coder.sentence(list(map(TaggedWord, pair[side], pair[f"{side}_lemmas"])))
                for side in ("ref", "hyp")
            )
        )
        assert [[THEIR_LABELS[each] for each in side] for side in found[:2]] == [
            pair["ref_labels"],
            pair["hyp_labels"],
        ]


def test_hjersons_example():
    found = analysed("a dog saw the cat today", "the cats saw a dog").hjerson
    assert [hjerson.LABELS[each] for each in found.reference] == [
        "order",
        "inflection",
        "correct",
        "order",
        "order",
    ]
    assert [hjerson.LABELS[each] for each in found.hypothesis] == [
        "order",
        "order",
        "correct",
        "order",
        "inflection",
        "lexical",
    ]


@pytest.mark.parametrize(
    ("hypothesis", "expected"),
    [
        ("The old cats sleep at home.", {}),
        ("the old cat sleep at house.", {"inflection": 1, "lexical": 1}),
        ("The cats old sleep at home", {"short_order": 1, "punctuation": 1}),
        ("home The old cats sleep at.", {"long_order": 1}),
        ("The cats sleep at home.", {"missing": 1}),
        ("The old cats sleep at home, Katzen purr.", {"untranslated": 1, "extra": 1, "punctuation": 1}),
        ("", {"missing": 6, "punctuation": 1}),
    ],
)
def test_addicters_classes(hypothesis, expected):
    assert (
        counts(analysed(hypothesis, "The old cats sleep at home.", source="Die Katzen."), "addicter")
        == expected
    )


@given(
    *[
        st.lists(st.sampled_from(["a", "cat", "cats", "dog", ",", "the"]), min_size=size, max_size=9)
        for size in (0, 1)
    ]
)
def test_links_are_one_to_one_and_a_copy_has_no_errors(hypothesis, reference):
    found = analysed(" ".join(hypothesis), " ".join(reference))
    linked = found.addicter.links[found.addicter.links >= 0]
    assert len(set(linked)) == len(linked) == np.count_nonzero(found.addicter.reference == addicter.CORRECT)
    assert found.counts().any() == (hypothesis != reference)
    assert np.isfinite(found.rates()).all()


def links_by_looking_at_every_pair(hypothesis, reference):
    """Addicter's greedy step done plainly, for words that are either equal or not alike at all."""
    links = {}

    def score(pair):
        position, partner = pair
        nearness = 1 - abs(position / len(hypothesis) - partner / len(reference))
        total = 7 * (hypothesis[position] == reference[partner]) + 6 + 5 * nearness
        for step in (-1, 1):
            if links.get(position + step) == partner + step:
                total += addicter.NEIGHBOUR_BONUS
        return total

    for position, word in enumerate(hypothesis):
        if hypothesis.count(word) == reference.count(word) == 1:
            links[position] = reference.index(word)
    while True:
        pairs = itertools.product(range(len(hypothesis)), range(len(reference)))
        free = [pair for pair in pairs if pair[0] not in links and pair[1] not in links.values()]
        best = max(free, key=score, default=None)
        if best is None or score(best) < addicter.LOWEST_LINK:
            return [links.get(position, -1) for position in range(len(hypothesis))]
        links[best[0]] = best[1]


@pytest.mark.parametrize("seed", range(30))
def test_repetitive_texts_get_the_links_of_the_plain_method(seed):
    generator = random.Random(seed)
    words = "bcdfg"[: generator.randint(1, 5)]
    hypothesis, reference = (generator.choices(words, k=generator.randint(1, 25)) for _ in range(2))
    analysis = analysed(" ".join(hypothesis), " ".join(reference), language="tlh")
    assert analysis.addicter.links.tolist() == links_by_looking_at_every_pair(hypothesis, reference)


def test_the_closest_reference_counts_and_an_empty_one_is_refused():
    assert not analysed("It rains.", "Water falls down.", "", "It rains.").counts().any()
    with pytest.raises(ValueError, match="it is empty"):
        analysed("It rains.", " ")


def test_other_languages():
    assert counts(analysed("我喜欢猫。", "我喜欢狗。", language="zh"), "hjerson") == {"lexical": 1}
    assert analysed("猫が好きです", "犬が好きです", language="ja").hypothesis.words == [
        "猫",
        "が",
        "好き",
        "です",
    ]
    assert analysed("„Ano,“ řekl", "x", language="cs").hypothesis.words == ["„", "Ano", ",", "“", "řekl"]
    assert "no dictionary for “tlh”" in Analyser("tlh", []).description


def test_conllu_gives_tags_whatever_its_sentence_breaks():
    tagger = Conllu(dict(read_conllu(CONLLU.split("\n"))))
    found = Analyser("es", ["Vem del mar. Ya", "Ya"], tagger)("Ya", ["Vem del mar. Ya"])
    missing = found.counts()[CLASSES.index("hjerson_missing")]
    assert {TAGS[at] for at in np.flatnonzero(missing)} == {"VERB", "ADP", "DET", "NOUN", "PUNCT"}
    with pytest.raises(Unavailable, match="lack the text “Otro”"):
        tagger.tag(["Otro"])
    with pytest.raises(ValueError, match="line 2"):
        list(read_conllu(["# text", "1 spaces not tabs"]))


def test_a_spacy_model_that_is_not_there_says_how_to_get_it():
    with pytest.raises(Unavailable, match=r"pip install|spacy download"):
        Spacy("xx_absent", "en")
