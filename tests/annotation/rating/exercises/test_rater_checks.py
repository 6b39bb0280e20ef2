import json
import random

import numpy as np
import pytest

from annotation.projects.rubric import Rubric
from annotation.rating.exercises.rater_checks import rater_checks
from tests.support import studies

QUALITY = {"Alpha": 4.5, "Beta": 3, "Gamma": 1.5}


def test_each_bad_habit_is_found_and_careful_raters_are_not_marked(db):
    project = studies.make_project(studies.sample_rows(9, 4))
    generator = random.Random(1)

    def careful(name, position, number):
        return QUALITY[name] + generator.choice([-0.5, 0, 0.5])

    habits = {
        **{f"careful {number}": (careful, 600) for number in range(4)},
        "flat": (lambda *_: 6, 600),
        "random": (lambda *_: generator.randint(0, 6), 600),
        "hasty": (careful, 20),
        "left-leaning": (lambda name, position, number: careful(name, position, number) + (number == 1), 600),
    }
    for name, (score, seconds) in habits.items():
        for assignment in studies.first_work(
            project, studies.add_translator(project, name)
        ).member.assignments.all():
            studies.enter(assignment, {"active": seconds})
            studies.rate(assignment, score)
    rows = dict(zip(habits, rater_checks(project), strict=True))
    assert {name: row["flags"] for name, row in rows.items() if row["flags"]} == {
        "flat": "gap straight_lining",
        "random": "agreement gap",
        "hasty": "seconds_per_text",
        "left-leaning": "position_bias",
    }
    assert rows["flat"]["agreement"] is None
    assert rows["careful 0"]["seconds_per_text"] == 50
    assert rows["careful 0"]["gap"] == pytest.approx(3, abs=0.3)
    assert rows["left-leaning"]["position_bias"] == pytest.approx(1, abs=0.35)


def test_a_lone_rater_of_one_translation_has_no_figure_that_needs_more(project):
    member = studies.add_translator(project)
    studies.assign(project, translations=["Alpha"])
    studies.rate(member.assignments.first())
    [row] = rater_checks(project)
    assert [row[key] for key in ("agreement", "gap", "position_bias", "seconds_per_text")] == [None] * 4


def test_agreement_on_the_public_study_equals_a_direct_computation(db, data):
    project = studies.make_project([], languages=("en", "cs"))
    content = (data / "ort/ort_human.json").read_bytes()
    studies.import_file(project, content, "ort_human.json")
    cells = {}
    for entry in json.loads(content):
        for line, rated in enumerate(entry["lines"]):
            for key, text in rated["translations"].items():
                if text["rating"]["overall"] is not None:
                    cells.setdefault((entry["doc"], line, key), {})[entry["uid"]] = text["rating"]["overall"]
    for row in rater_checks(project):
        own = project.members.get(pseudonym=row["rater"]).name
        pairs = [
            (cell[own], (sum(cell.values()) - cell[own]) / (len(cell) - 1))
            for cell in cells.values()
            if own in cell
        ]
        assert row["agreement"] == pytest.approx(np.corrcoef(np.transpose(pairs))[0, 1])


def test_one_score_on_a_screen_is_no_straight_line(db):
    rows = studies.sample_rows(documents=1, segments=25, names=["Alpha"])
    project = studies.make_project(rows, rubric=Rubric.from_lines("Overall", 0, 100))
    studies.rate(studies.first_work(project), lambda name, position, number: position)
    [row] = rater_checks(project)
    assert (row["straight_lining"], row["flags"]) == (None, "")
