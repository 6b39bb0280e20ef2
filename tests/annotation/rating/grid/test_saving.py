from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.projects.lifecycle import set_state
from annotation.projects.models import ProjectState, Save
from annotation.rating.models import SegmentRating
from tests.support import studies
from tests.support.studies import batch, first_work, link_client, make_project, sample_rows, url, values_of

CELL = "score/1/1/style"


class Rater:
    def __init__(self, project):
        self.project, self.work = project, first_work(project)
        self.client = link_client(self.work.member)

    def post(self, body, name="values"):
        return self.client.post(url(name, self.project, self.work.key), body, "application/json")

    def save(self, *changes, **numbering):
        return [each["outcome"] for each in self.post(batch(changes, **numbering)).json()["answers"]]


@pytest.fixture
def rater(project):
    return Rater(project)


def test_every_kind_of_field_is_kept_exactly(rater):
    typed = {
        CELL: 0,
        "total/3/overall": 5.25,
        "edit/2/2": "",
        "edit/3/1": " =1+1\u2028😀",
        "comment/3": "007",
        "minutes": 7.5,
    }
    assert set(rater.save(*((name, None, value) for name, value in typed.items()))) == {"saved"}
    assert rater.client.get(url("values", rater.project, rater.work.key)).json() == {
        "closed": "",
        "values": typed,
        "corrections": [],
    }


def test_a_repeated_request_has_no_further_effect_even_after_later_ones(rater):
    first = [(CELL, None, 4), ("active", None, 10)]
    rater.save(*first)
    rater.save((CELL, 4, None), ("active", None, 5), first=3)
    assert rater.save(*first) == ["saved", "saved"]
    assert (values_of(rater.work), Save.objects.count()) == ({"active": 15}, 2)


def test_ones_own_quick_edits_never_conflict(rater):
    assert rater.save((CELL, None, 5), (CELL, 5, 5.7), (CELL, 5.7, 3)) == ["saved"] * 3
    assert [each["old"] for each in Save.objects.get().changes] == [None, 5, 5.7]


def test_a_stale_tab_overwrites_nothing(rater):
    rater.save((CELL, None, 5))
    answers = rater.post(batch([(CELL, None, 2), ("comment/1", None, "Fine.")], "another-tab")).json()[
        "answers"
    ]
    assert answers[0] == {"number": 1, "outcome": "conflict", "value": 5}
    assert values_of(rater.work) == {CELL: 5, "comment/1": "Fine."}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((CELL, value) for value in (7, -1, 5.123, "5")),
        *(
            (name, 5)
            for name in (
                "score/4/1/style",
                "score/1/4/style",
                "score/1/1/taste",
                "score/01/1/style",
                "comment/1",
                "",
            )
        ),
        *(("edit/1/1", text) for text in ("a\x00b", "x" * 20_001)),
        ("minutes", -1),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_change_is_refused_and_does_not_block_the_next(rater, name, value):
    assert rater.save((name, None, value), ("comment/2", None, "Kept.")) == ["refused", "saved"]
    assert values_of(rater.work) == {"comment/2": "Kept."}


def test_what_is_no_save_is_turned_away(rater):
    for body in (
        "{",
        "[]",
        "[" * 5000,
        '{"writer": "writer-1", "changes": [{"number": 1, "field": "minutes", "old": null, "new": NaN}]}',
    ):
        assert rater.post(body).status_code == 400
    too_large = rater.post(batch([("edit/1/1", None, "x" * 2**20)]))
    assert (too_large.status_code, too_large.json()["detail"]) == (413, "A save may hold at most 1 MB.")


def test_submit_says_what_is_missing_and_then_closes_the_work(rater):
    studies.rate(rater.work, submit=False)
    rater.save((CELL, 5, None), ("total/2/overall", 5, None))
    assert rater.post({}, "submit").json()["missing"] == [CELL, "total/2/overall"]
    rater.save((CELL, None, 0), ("total/2/overall", None, 0), first=3)
    assert [rater.post({}, "submit").status_code for _ in range(2)] == [200, 200]
    assert rater.post(batch([(CELL, 0, 1)], first=5)).status_code == 409
    assert rater.save((CELL, None, 0), first=3) == ["saved"]
    assert rater.work.key not in rater.client.get(url("next-work", rater.project)).url


@pytest.mark.parametrize("state", [ProjectState.PAUSED, ProjectState.CLOSED])
def test_a_halted_project_takes_nothing_until_it_reopens(rater, state):
    studies.rate(rater.work, submit=False)
    set_state(rater.project, state, "Sample")
    assert rater.post(batch([(CELL, 5, 1)])).json()["detail"] == f"The coordinator has {state} this project."
    assert rater.post({}, "submit").status_code == 409
    set_state(rater.project, ProjectState.OPEN, "Sample")
    assert rater.save((CELL, 5, 1)) == ["saved"]


def segment_changes(project, position):
    scores = [
        (f"score/{position}/{number}/{key}", None, 5) for number in range(1, 5) for key in project.rubric.keys
    ]
    return [*scores, *((f"edit/{position}/{number}", None, "Edited.") for number in range(1, 5))]


def test_queries_do_not_grow_with_the_document(db):
    counts = []
    for length in (2, 200):
        rater = Rater(make_project(sample_rows(1, length, list("ABCD"))))
        studies.rate(rater.work, lambda *_: None, submit=False)
        with CaptureQueriesContext(connection) as saving:
            rater.save(*segment_changes(rater.project, 2))
        saves = len(saving)
        with CaptureQueriesContext(connection) as opening:
            rater.client.get(url("grid", rater.project, rater.work.key))
        counts.append((saves, len(opening)))
    assert counts[0] == counts[1]
    assert counts[0][0] <= 10


def test_twenty_raters_save_at_once(transactional_db):
    project = make_project(sample_rows(1, 10, list("ABCD")))
    raters = [Rater(project) for _ in range(20)]

    def work(rater):
        try:
            return {
                each
                for at in range(1, 11)
                for each in rater.save(*segment_changes(project, at), first=at * 100)
            }
        finally:
            connection.close()

    with ThreadPoolExecutor(40) as pool:
        # Each twice, as when a lost response makes the browser repeat itself.
        assert list(pool.map(work, raters * 2)) == [{"saved"}] * 40
    assert [len(scores) for scores in SegmentRating.objects.values_list("scores", flat=True)] == [7] * 800
    assert Save.objects.count() == 200
