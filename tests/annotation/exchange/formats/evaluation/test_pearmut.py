"""Pearmut 1.1.6 loaded campaign.json and wrote the other files, while a script clicked through its pages."""

import json

import pytest

from tests.support.files import case, json_lines
from tests.support.imported import imported, kinds, marked_words, scores, texts
from tests.support.studies import import_files


def log():
    return json.loads(case("pearmut", "annotations.json")["annotations.json"])["sample"]


@pytest.mark.parametrize("name", ["campaign.json", "campaigns.json"])
def test_a_campaign_brings_its_texts_once_and_its_annotations_find_them(db, name):
    project, remarks = imported(case("pearmut", name))
    assert kinds(project) == {"ref": "human", "sysA": "machine", "sysB": "machine"}
    assert texts(project, "sysB") == ["Regen fallen.", ""]
    assert "Left out: 1 document of data_welcome." in remarks
    [summary] = import_files(project, case("pearmut", "annotations.json"))
    assert +summary.added == {"rater": 2, "judgement": 8, "error span": 4}


@pytest.mark.parametrize("name", ["annotations.json", "sample.jsonl"])
def test_annotations(db, name):
    project, remarks = imported(case("pearmut", name))
    assert project.judgement_sets.get().name == "sample"
    assert scores(project)[:4] == [
        ("sysA", "It is raining.", 40, "sample-rater-a"),
        ("sysB", "It is raining.", 55, "sample-rater-a"),
        ("sysA", "The door is red.", 30, "sample-rater-a"),
        ("sysB", "The door is red.", 0, "sample-rater-a"),
    ]
    assert marked_words(project) == [
        ("schneit", "major"),
        ("fallen", "minor"),
        (None, "major"),
        ("🙂", "minor"),
    ]
    assert "Left out: 2 submissions of a welcome, goodbye or random item." in remarks


def test_resets_second_answers_checks_and_sliders(db):
    again = log()[3]
    again["annotation"][0]["sysA"] = {"score": None, "sliders": {"Fluency": 4}}
    check = log()[3]
    check["item"] = [
        {"src": "It is raining.", "tgt": {"sysA": "xx"}, "validation": {"sysA": {"score": [0, 9]}}}
    ]
    reset = {"user_id": "sample-rater-a", "annotation": "__RESET__"}
    project, remarks = imported({"sample.jsonl": json_lines(*log(), reset, again, check)})
    assert [score[2:] for score in scores(project)] == [(score, "sample-rater-b") for score in (4, 60, 20, 0)]
    assert {judgement_set.name for judgement_set in project.judgement_sets.all()} == {
        "sample",
        "sample Fluency",
    }
    assert {
        "Left out: 2 submissions from before a reset.",
        "Left out: 4 answers that the same rater gave again.",
        "Left out: 1 item of a tutorial or an attention check.",
    } <= set(remarks)
