"""Practice and attention checks by script."""

import pytest

from tests.support import studies
from tests.support.scripts import ApiRefusal
from tests.support.studies import add_translator


def drafted(api, **options):
    body = {"purpose": "practice", "protocol": "esa", "document": "doc2", "translations": ["Alpha", "Beta"]}
    exercise = api.post("exercises/", **body | options)
    return exercise, f"exercises/{exercise['id']}/"


def test_an_exercise_is_drafted_changed_given_out_and_deleted(project, api):
    rater = add_translator(project)
    studies.assign(project, protocol="esa")
    exercise, address = drafted(api)
    assert (exercise["last_segment"], exercise["is_draft"]) == (3, True)
    assert sum(bool(cell["feedback"]) for cell in exercise["expectations"]) == 3
    _, *others = exercise["expectations"]
    first = {"segment": 1, "translation": "Alpha", "text": "A wrong word.", "errors": "major: wrong"}
    first |= {"ranges": {"score": [0, 40]}, "feedback": "It is wrong."}
    assert api.patch(address, expectations=[first])["expectations"] == [first, *others]
    assert (
        "1 unstarted assignment is taken back" in api.post(f"{address}give-out/", dry_run=True)["effects"][0]
    )
    assert api.rows("exercises/")[0]["given"] == 0
    assert api.post(f"{address}give-out/")["raters"] == 1
    assert sorted(work["purpose"] for work in api.rows("assignments/")) == ["practice", "rating"]
    with pytest.raises(ApiRefusal, match="409"):
        api.delete(address)
    api.delete(address, confirmation=api.delete(address, dry_run=True)["confirmation"])
    assert (api.rows("exercises/"), rater.assignments.count()) == ([], 1)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"segment": 9}, "no segment 9 of “Alpha”"),
        ({"translation": "Gamma"}, "no segment 1 of “Gamma”"),
        ({"ranges": {"style": [1, 2]}}, "Segment 1, Alpha: “style” is not scored here"),
        ({"ranges": {"score": [1, 200]}}, "not between 0 and 100"),
        ({"errors": "none"}, "No errors are marked in this protocol"),
    ],
)
def test_what_cannot_be_expected_is_refused(api, change, said):
    _, address = drafted(api, protocol="da")
    with pytest.raises(ApiRefusal, match=said):
        api.patch(address, expectations=[{"segment": 1, "translation": "Alpha"} | change])


def test_a_check_that_is_out_keeps_something_to_fail(api):
    exercise, address = drafted(api, purpose="check", protocol="da")
    api.post(f"{address}give-out/")
    with pytest.raises(ApiRefusal, match="no one could fail it"):
        api.patch(address, expectations=[cell | {"ranges": {}} for cell in exercise["expectations"]])
    assert api.get(address)["expectations"] == exercise["expectations"]
