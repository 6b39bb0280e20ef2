import pytest
from sacrebleu.metrics import BLEU, TER
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from annotation.common.languages import clean_language
from scoring.errors.sentences import lemmatiser
from scoring.metrics import metric
from scoring.metrics.language_tags import tokenising_of
from scoring.metrics.scorers import Comet, split_command
from scoring.metrics.tokenising import is_mostly_unspaced, word_splitter
from tests.support import studies

# A text, and a reference that differs a little.
UNSPACED = {
    "th": ("วันนี้อากาศดีมาก Apple", "วันนี้อากาศดีจริง apple"),
    "lo": ("ມື້ນີ້ອາກາດດີຫຼາຍ", "ມື້ນີ້ອາກາດດີແທ້"),
    "km": ("ថ្ងៃនេះអាកាសធាតុល្អណាស់", "ថ្ងៃនេះអាកាសធាតុល្អមែន"),
    "my": ("ဒီနေ့ရာသီဥတုကောင်းတယ်", "ဒီနေ့ရာသီဥတုသာယာတယ်"),
    "bo": ("དེ་རིང་གནམ་གཤིས་ཡག་པོ་འདུག", "དེ་རིང་གནམ་གཤིས་སྐྱིད་པོ་འདུག"),
}


@pytest.mark.parametrize("language", UNSPACED)
def test_scripts_without_spaces_are_scored_by_character(language):
    text, reference = UNSPACED[language]
    theirs = BLEU(tokenize="char")
    bleu = metric("bleu", language)
    score = bleu.corpus_score([text], [[reference]])
    assert 30 < score == pytest.approx(theirs.corpus_score([text], [[reference]]).score, abs=1e-9)
    assert bleu.signature() == theirs.get_signature().format()

    ter = metric("ter", language)
    expected = TER().sentence_score(" ".join(text), [" ".join(reference)]).score
    assert 50 > ter.corpus_score([text], [[reference]]) == pytest.approx(expected, abs=1e-9)
    assert "tok:char" in ter.signature()
    assert is_mostly_unspaced([text])
    assert len(word_splitter(language)(text)) > 5


def test_the_error_analysis_keeps_marks_with_their_letter_and_foreign_names_whole():
    assert word_splitter("th")("ดีมากiPhone 3.5") == ["ดี", "ม", "า", "ก", "iPhone", "3.5"]


@pytest.mark.parametrize(
    ("tokenising", "tags"),
    [
        ("char", "tha th-TH shn dz ii pi-Thai jv-Java ryu"),
        ("zh", "zh zho cmn zh_TW yue wuu lzh nan"),
        ("ja_mecab", "ja jpn"),
        ("ko_mecab", "ko kor ko-KP"),
        ("13a", "cs vi jv zh-Latn ja-Latn th-Latn qqq"),
    ],
)
def test_the_tokeniser_follows_the_script(tokenising, tags):
    assert {tag: tokenising_of(tag) for tag in tags.split()} == dict.fromkeys(tags.split(), tokenising)


def test_every_dictionary_is_found_under_the_tag_that_a_project_gets(monkeypatch):
    monkeypatch.setattr("simplemma.lemmatize", lambda form, code: code)
    for code in SUPPORTED_LANGUAGES:
        assert lemmatiser.__wrapped__(clean_language(code))("word") == code
    others = {"sh": "hbs", "cnr": "hbs", "sr-Latn": "hbs", "no": "nb", "iw": "he", "ces": "cs"}
    assert {tag: lemmatiser.__wrapped__(tag)("word") for tag in others} == others


def test_filipino_has_lemmas():
    assert lemmatiser("fil")("kumain") == "kain"


def test_a_thai_project_gets_bleu_from_its_workers(db):
    text, reference = UNSPACED["th"]
    rows = [["document", "source", "Human", "System"], ["news", "Fine weather.", reference, text]]
    project = studies.make_project(rows, languages=("en", "th"))
    studies.rate(studies.first_work(project))
    studies.analyse(project, "references")
    scores = [row["bleu"] for row in studies.table(project, "metric-scores")]
    assert min(scores) > 30


def test_a_windows_command_keeps_its_backslashes():
    command = r'"C:\Program Files\comet\comet-score.exe" --model C:\Users\O' "'" r"Neil\#1\model.ckpt"
    assert split_command(command, is_windows=True) == [
        r"C:\Program Files\comet\comet-score.exe",
        "--model",
        r"C:\Users\O'Neil\#1\model.ckpt",
    ]
    assert split_command(r"/my\ tools/comet 'a b'", is_windows=False) == ["/my tools/comet", "a b"]


def test_a_command_that_cannot_be_split_is_explained(monkeypatch):
    monkeypatch.setenv("ORTOLAN_COMET", '"comet-score')
    assert "ORTOLAN_COMET cannot be read" in Comet().lack()
