import gzip
import io
import json

import pytest
from scipy.stats import hypergeom

from scoring.oracle import extraction
from scoring.oracle.hypotheses import words_of
from scoring.oracle.moses_seeds import read_seeds
from scoring.oracle.moses_tables import read_entries
from scoring.oracle.pruning import significance
from tests.support.services import Installation

GOOD = b"a b ||| A ||| 0.5 1 0.25 1 2.718 ||| 0-0 ||| 2 4\n"
SOURCES = [("a", "b", "c")]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("line_end", [b"\r\n\r\n", b"\r"])
def test_a_table_as_people_save_it(pack, line_end):
    line = GOOD.replace(b"\n", line_end).replace(b"A", "A\u0301".encode())
    entries = read_entries(io.BytesIO(pack(b"\xef\xbb\xbf" + 2 * line)))
    assert [each[:4] for each in entries] == [("a b", "Á", 0.5, 0.25)] * 2


@pytest.mark.parametrize(
    "line",
    [
        b"a ||| A",
        b"a ||| A ||| 1",
        b"a ||| A ||| x 1 1 1",
        b" ||| A ||| 1 1 1",
        b"a ||| A ||| 1 1 nan",
        b"\xe9",
    ],
)
def test_a_malformed_table_line_is_named(line):
    with pytest.raises(ValueError, match=r"^line 3: "):
        list(read_entries(io.BytesIO(GOOD * 2 + line + b"\n" + GOOD)))


def test_a_cut_off_table_is_not_taken_for_a_whole_one():
    with pytest.raises(ValueError, match="cut off"):
        list(read_entries(io.BytesIO(gzip.compress(GOOD * 100)[:-12])))


@pytest.mark.parametrize(
    "lines",
    [
        ["C |2-2| A B |0-1|"],
        ["0 ||| C |2-2| A B |0-1| ||| lm: -1 ||| -2", "0 ||| other |0-2| ||| lm: -3 ||| -4"],
        ["0 ||| C A B ||| lm: -1 ||| -2 ||| 2=0 0-1=1-2"],
    ],
)
def test_traces_and_n_best_lists(lines):
    [seed] = read_seeds(lines, SOURCES)
    assert [(each.source, each.target) for each in seed] == [("c", ("C",)), ("a b", ("A", "B"))]


@pytest.mark.parametrize("trace", ["A |0-1|", "A |0-1| B |1-2|", "A |0-2| B", "A |0-3|", "A |2-0|", "A B C"])
def test_a_malformed_trace_is_named(trace):
    with pytest.raises(ValueError, match=r"^line 2: "):
        read_seeds(["A |0-2|", trace], SOURCES * 2)


@pytest.mark.parametrize(
    ("source", "seeds", "start"),
    [
        ("de-en/input.de", "de-en/results.txt", "despite progress human rights"),
        ("es-en/test.nbest.input", "es-en/test.nbest.nbest.segments", "taming politicians on both"),
    ],
)
def test_what_moses_wrote(data, source, seeds, start):
    sources = [tuple(line.split()) for line in (data / "moses" / source).read_text().splitlines()]
    found = read_seeds((data / "moses" / seeds).read_text().splitlines(), sources)
    assert len(found) == len(sources)
    assert " ".join(words_of(found[0])).startswith(start)


@pytest.mark.parametrize(
    ("counts", "expected"), [((1, 1, 1), 9.2103), ((2, 2, 2), 17.7274), ((1, 2, 3), 7.4187)]
)
def test_significance(counts, expected):
    assert significance(*counts, 10_000) == pytest.approx(expected, abs=5e-5)


def test_significance_is_fishers_also_for_common_phrases():
    assert significance(3000, 6000, 4500, 10_000) == pytest.approx(-hypergeom.logsf(2999, 10_000, 6000, 4500))


def test_extraction_keeps_to_the_links_and_takes_in_unlinked_words():
    pairs = extraction.read_corpus(["a b", "a"], ["B of A", "Z"], ["0-2 1-0", "0-0"])
    assert {each[:2]: each.direct for each in extraction.extract(pairs)} == pytest.approx(
        {
            **dict.fromkeys([("a", "A"), ("a", "of A"), ("a", "Z")], 1 / 3),
            **dict.fromkeys([("b", "B"), ("b", "B of")], 1 / 2),
            ("a b", "B of A"): 1,
        }
    )
    with pytest.raises(ValueError, match=r"^line 2: "):
        extraction.read_corpus(["a", "a"], ["A", "A"], ["0-0", "0-1"])


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_commands_from_a_corpus_to_the_report(data, tmp_path):
    site = Installation(tmp_path)
    for name in ("fr", "en", "align.fr-en"):
        lines = (data / "moses/europarl-10k" / name).read_text().splitlines(keepends=True)
        (tmp_path / name).write_text("".join(lines[:160]))
        (tmp_path / f"test.{name}").write_text("".join(lines[160:163]))
    corpus = ["--source", "fr", "--target", "en"]
    tests = ["--source", "test.fr", "-r", "test.en"]
    site.run("oracle", "extract", *corpus, "--alignment", "align.fr-en", "-o", "table.gz")
    pruned = site.run("oracle", "prune", *corpus, "--table", "table.gz").splitlines()
    whole = gzip.decompress((tmp_path / "table.gz").read_bytes()).decode().splitlines()
    assert pruned
    assert set(pruned) < set(whole)

    done = site.attempt("oracle", "run", *tests, "--table", "table.gz", "--format", "jsonl")
    assert "upper bounds" in done.stderr
    assert [each["oracle"] == each["steps"][-1]["text"] != each["seed"] for each in rows(done.stdout)] == [
        True
    ] * 3

    report = rows(
        site.run("oracle", "report", *tests, "--corpus", "fr", "en", "align.fr-en", "--format", "jsonl")
    )
    settings = {each["setting"]: each for each in report if "setting" in each}
    assert (settings["full"]["entries"], settings["pruned"]["entries"]) == (len(whole), len(pruned))
    assert settings["all, beam 1"]["oracle_bleu"] > settings["all, beam 1"]["seed_bleu"]
    assert {"replace alone", "all but rewrite", "all, beam 5", "1/16"} < settings.keys()
    assert sum(each.get("percent", 0) for each in report) == pytest.approx(100)


def test_the_command_names_the_file_and_the_line(tmp_path):
    site = Installation(tmp_path)
    for name, content in {
        "source": b"a b\n",
        "table": GOOD + b"a\n",
        "good": GOOD,
        "trace": b"A |0-0|\n",
    }.items():
        (tmp_path / name).write_bytes(content)
    start = ["oracle", "run", "--source", "source", "-r", "source"]
    for options, place in (
        (["--table", "table"], "table, line 2"),
        (["--table", "good", "--seeds", "trace"], "trace, line 1"),
    ):
        failed = site.attempt(*start, *options)
        assert (failed.returncode, failed.stdout) == (1, "")
        assert f"Error: {place}: " in failed.stderr
