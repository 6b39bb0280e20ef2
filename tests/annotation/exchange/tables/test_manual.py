"""The manual's ways of reading a table with pandas."""

import pytest

from tests.support import studies
from tests.support.manual import AWKWARD_TEXTS, python_examples


@pytest.mark.parametrize("texts", [AWKWARD_TEXTS, ["007", "1.10"]])
def test_each_example_reads_every_text_exactly(db, tmp_path, monkeypatch, texts):
    rows = [["doc1", f"Satz {number}.", text] for number, text in enumerate(texts)]
    project = studies.make_project([["document", "source", "Alpha"], ["doc1", "Anfang.", "Start."], *rows])
    studies.rate(studies.first_work(project, start=2), lambda *_: 4.5)
    monkeypatch.chdir(tmp_path)
    for extension in ("jsonl", "csv"):
        content = studies.export_table(project, "segment-ratings", extension)
        (tmp_path / f"segment-ratings.{extension}").write_bytes(content)
    examples = python_examples("tables.md")
    assert len(examples) == 2
    names = {}
    for example in examples:
        exec(example, names)
        ratings = names.pop("ratings")
        assert list(ratings["text"]) == texts
        assert ratings["overall"].mean() == 4.5
