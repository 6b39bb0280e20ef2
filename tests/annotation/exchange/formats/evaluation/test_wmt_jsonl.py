import json

import pytest

from annotation.common.errors import Refused
from tests.support.files import case, json_lines
from tests.support.imported import imported, kinds, marked_words, scores, texts
from tests.support.studies import import_files


def documents(project):
    return list(project.documents.values_list("name", "domain"))


def test_wmt24pp(db):
    [content] = case("wmt", "wmt24pp-shape.jsonl").values()
    first = json.loads(content.splitlines()[0])
    bad = json_lines({**first, "segment_id": 2, "is_bad_source": True, "source": "@user1"})
    project, remarks = imported({"en-de_DE.jsonl": content + bad.encode()})
    assert kinds(project) == {"target": "human", "original_target": "human"}
    assert texts(project, "target") == ["Es regnet.", "Die Tür ist rot."]
    assert documents(project) == [("d1", "news")]
    assert "Left out: 1 line whose source is marked as bad, or blank." in remarks


def test_other_language_pairs_stay_out(db):
    files = case("wmt", "jsonl-two-language-pairs.jsonl")
    project, remarks = imported(files)
    assert (texts(project, "refA"), documents(project)) == (["Es regnet."], [("d1", "news")])
    assert "Left out: 1 line for Czech to Ukrainian (uk-UA)." in remarks
    with pytest.raises(Refused, match="and the project is English to French"):
        imported(files, ("en", "fr"))


def test_wmt25s_human_evaluation(db):
    project, _ = imported(case("wmt", "wmt25-humeval-shape.jsonl"))
    assert kinds(project) == {"refA": "human", "sysA": "machine"}
    assert documents(project) == [("doc1", "news")]
    assert scores(project) == [
        ("sysA", "It is raining.", 80, "en-de_#_a1"),
        ("sysA", "The door is red.", 81, "en-de_#_a1"),
    ]
    assert marked_words(project) == [("s r", "minor"), ("ür ", "minor")]


def test_a_test_set_then_a_system_then_two_rounds_of_answers(db):
    document = "en-de_DE_#_social_#_post"
    test_set = {"doc_id": document, "src_text": "One.\n\nTwo.", "refs": {}, "screenshot": "a.png"}
    project, remarks = imported({"wmt25.jsonl": json_lines(test_set)})
    assert "Not read: what stands under “screenshot”." in remarks
    import_files(project, {"X.jsonl": json_lines({"doc_id": document, "hypothesis": "\n\n 😀 Drei."})})
    assert texts(project, "X") == ["", "😀 Drei."]
    error = {"start_i": 3, "end_i": 6, "severity": "major"}
    answers = {"human1": 5, "annotator1": "a", "errors1": [error], "human2": 9, "annotator2": "b"}
    line = {"doc_id": f"{document}_#_1", "src_text": "Two.", "tgt_text": {"X": " 😀 Drei."}}
    import_files(project, {"humeval.jsonl": json_lines({**line, "scores": {"X": answers}})})
    assert scores(project) == [("X", "Two.", 5, "a"), ("X", "Two.", 9, "b")]
    assert marked_words(project) == [("Drei", "major")]
