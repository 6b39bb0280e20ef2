import json

import pytest
from sacrebleu.metrics import BLEU, TER

from tests.support import services
from tests.support.judge_service import completion, stand_in

HYPOTHESES = ["Příliš žluťoučký kůň\u2028úpěl ódy.", "", "Třetí věta je tady."]
REFERENCES = ["Příliš žluťoučký kůň úpěl ďábelské ódy.", "Druhá věta.", "Třetí věta je zde."]


@pytest.fixture
def site(tmp_path):
    (tmp_path / "system").write_text("\n".join(HYPOTHESES) + "\n")
    (tmp_path / "reference").write_text("\n".join(REFERENCES) + "\n")
    return services.Installation(tmp_path)


def scored(site, *arguments):
    return [json.loads(line) for line in site.run("score", *arguments, "--format", "jsonl").split("\n")[:-1]]


@pytest.mark.parametrize(
    ("encoding", "line_end", "tail"),
    [
        ("utf-8", "\n", ""),
        ("utf-8-sig", "\r\n", "\r\n\r\n"),
        ("utf-8", "\n", "\n  \t \n"),
        ("utf-16", "\r", "\r"),
        ("cp1250", "\r\n", "\r\n"),
    ],
)
def test_files_as_people_save_them(site, encoding, line_end, tail):
    (site.folder / "saved").write_bytes((line_end.join(REFERENCES) + tail).encode(encoding))
    judge = BLEU()
    score = pytest.approx(judge.corpus_score(HYPOTHESES, [REFERENCES]).score, abs=1e-9)
    assert scored(site, "-r", "saved", "-i", "system", "-m", "bleu") == [
        {"system": "system", "metric": "bleu", "score": score, "signature": judge.get_signature().format()}
    ]
    assert not (site.folder / "data").exists()


def test_sentences_are_numbered_and_one_without_a_reference_has_no_score(site):
    (site.folder / "gappy").write_text(f"{REFERENCES[0]}\n{REFERENCES[1]}\n\n")
    rows = scored(site, "-r", "gappy", "-i", "system", "-m", "ter", "--sentence")
    first = TER().sentence_score(HYPOTHESES[0], REFERENCES[:1]).score
    assert [(row["line"], row["score"]) for row in rows] == [(1, pytest.approx(first)), (2, 100), (3, None)]


def test_bad_input_names_the_cause(site):
    (site.folder / "short").write_text("One.\n")
    (site.folder / "chinese").write_text("英国油轮被扣留。\n")
    for arguments, cause in [
        (["-r", "reference", "-i", "short"], "reference has 3 lines, but short has 1"),
        (["-r", "absent", "-i", "short"], "absent"),
        (["-r", "chinese", "-i", "chinese", "-m", "bleu"], "--target-lang"),
        (["-r", "chinese", "-i", "chinese", "--target-lang", "en-zh"], "pair of languages"),
        (["-r", "chinese", "-i", "chinese", "--target-lang", "jp"], "no known language"),
    ]:
        result = site.attempt("score", *arguments)
        assert (result.returncode, result.stdout, cause in result.stderr, result.stderr.count("\n")) == (
            1,
            "",
            True,
            1,
        )
    assert scored(site, "-r", "chinese", "-i", "chinese", "--target-lang", "Chinese")[0][
        "score"
    ] == pytest.approx(100)


def test_the_judge_scores_files_counts_what_is_missing_and_is_paid_once(site, monkeypatch):
    (site.folder / "source").write_text("One.\nTwo.\nThree.\n")
    (site.folder / "prompt").write_text("Be strict.\n")
    arguments = ["-i", "system", "--source", "source", "-m", "judge", "--judge-answers", "answers.jsonl"]
    assert "ORTOLAN_JUDGE_URL" in site.attempt("score", *arguments).stderr
    scores = {"One.": 80, "Three.": 60}

    def answer(texts):
        if texts["source"] not in scores:
            return completion(None, refusal="No.")
        return {"errors": [], "score": scores[texts["source"]] + 10 * len(texts.keys() & {"reference"})}

    with stand_in(monkeypatch) as server:
        server.answer = answer
        site = services.Installation(site.folder)
        assert "3 texts to send" in site.attempt("score", *arguments, "--dry-run").stderr
        assert "cap" in site.attempt("score", *arguments, "--judge-cap", "10").stderr
        assert "no file of a judge" in site.attempt("score", *arguments, "--judge-answers", "source").stderr
        assert not server.received
        [row] = scored(site, *arguments)
        assert (row["score"], row["missing"]) == (70, 1)
        assert [line["score"] for line in scored(site, *arguments, "--sentence")] == [80, None, 60]
        assert len(server.received) == 3
        [other] = scored(site, *arguments, "-r", "reference", "--judge-prompt", "prompt")
        assert (other["score"], "nrefs:1" in other["signature"]) == (80, True)
        assert server.received[-1].body["messages"][0]["content"].startswith("Be strict.")
