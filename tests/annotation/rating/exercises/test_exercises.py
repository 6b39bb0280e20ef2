import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.rating.exercises.damaging import with_doubled_word, with_foreign_words
from annotation.rating.exercises.giving_out import give_exercise
from annotation.rating.exercises.setting_up import create_exercise
from annotation.rating.grid import submitting
from annotation.rating.models import Exercise
from tests.support import studies
from tests.support.studies import account_client, add_translator, link_client, rate, table, text_of, url


@pytest.fixture
def project(db):
    return studies.make_project(studies.sample_rows(documents=8))


def set_aside(project, purpose, **typed):
    client = account_client(project)
    chosen = {
        "document": project.documents.filter(exercise=None).first().pk,
        "start": 1,
        "length": 9,
        "protocol": "grid",
    }
    translations = [each.pk for each in project.translations.all()]
    address = client.post(
        url("exercises", project), {**chosen, "purpose": purpose, "translations": translations}
    ).url
    return text_of(client.post(address, {"sent": "", **typed}, follow=True))


def grid(assignment):
    return (
        link_client(assignment.member)
        .get(url("grid", assignment.member.project, assignment.key))
        .context["data"]
    )


def test_practice_comes_first_and_gives_its_feedback_only_after_submit(project):
    early = studies.first_work(project).member
    beta = project.translations.get(name="Beta")
    assert "not between 0 and 6" in set_aside(project, "practice", **{f"range-2-{beta.pk}-style": "4-7"})
    Exercise.objects.all().delete()
    set_aside(
        project, "practice", **{f"range-2-{beta.pk}-style": "3,5 – 1", f"feedback-2-{beta.pk}": "Clumsy."}
    )
    for member in (early, studies.first_work(project).member):
        practice = submitting.next_assignment(member)
        assert (practice.is_practice, member.assignments.count(), grid(practice)["feedback"]) == (True, 8, [])
    rate(practice)
    number = practice.columns.get(translation=beta).number
    assert grid(practice)["feedback"] == [
        {"position": 2, "column": number, "ranges": {"style": [1, 3.5]}, "spans": None, "text": "Clumsy."}
    ]
    studies.analyse(project, "ratings")
    assert table(project, "quality") == table(project, "segment-ratings", include_unfinished=True) == []
    assert [(row["practice_met"], row["practice"]) for row in table(project, "raters")] == [(0, 1)]


def test_a_check_is_hidden_among_the_work_and_counts_for_nothing_else(project):
    set_aside(project, "check")
    raters = [add_translator(project) for _ in range(6)]
    studies.assign(project)
    checks = [rater.assignments.get(exercise__isnull=False) for rater in raters]
    assert len({check.position for check in checks}) > 2
    planted = {
        (each.translation.name, each.position): each.planted
        for each in Exercise.objects.get().expectations.all()
    }
    assert set(planted.values()) <= {
        text for segment in grid(checks[0])["segments"] for text in segment["texts"]
    }
    rate(checks[0], lambda name, position, number: 2 if (name, position) in planted else 6)
    rate(checks[1], lambda *_: 6)
    assert grid(checks[1])["feedback"] == []
    studies.analyse(project, "ratings")
    assert [(row["checks_passed"], row["checks"], row["flags"]) for row in table(project, "raters")] == [
        (3, 3, None),
        (0, 3, "checks"),
    ]
    assert table(project, "document-ratings") == []
    assert not any(text in str(table(project, "segments")) for text in planted.values())


def test_a_planted_text_cannot_change_once_someone_has_begun(project):
    member = studies.first_work(project).member
    set_aside(project, "check")
    exercise = Exercise.objects.get()
    studies.enter(member.assignments.get(exercise=exercise), {"score/1/1/style": 1})
    typed = {f"text-1-{project.translations.first().pk}": "Something else."}
    assert "cannot change" in text_of(
        account_client(project).post(url("exercise", project, exercise.pk), typed)
    )
    assert give_exercise(exercise).raters == 0


def test_a_draft_is_given_to_no_one_and_leaves_its_document_in_the_study(project):
    create_exercise(project.documents.first(), "practice", range(1, 3), list(project.translations.all()))
    rater = studies.first_work(project).member
    assert (rater.assignments.count(), rater.assignments.exclude(exercise=None).count()) == (8, 0)
    assert "Draft, not given out" in text_of(account_client(project).get(url("exercises", project)))


def test_an_exercise_in_mid_study_is_announced_and_the_rest_of_its_document_refilled(project):
    ahead, behind = add_translator(project), add_translator(project)
    studies.assign(project)
    document = project.documents.first()
    rate(ahead.assignments.get(document=document))
    exercise = create_exercise(document, "practice", range(1, 2), list(project.translations.all()))
    client = account_client(project)
    address = url("exercise", project, exercise.pk)
    effects = "1 unstarted assignment loses these segments. The same raters get the rest for real. 1 begun"
    assert effects in text_of(client.get(address))
    assert effects in text_of(client.post(address, {"sent": ""}, follow=True))
    given = behind.assignments.filter(document=document).order_by("position")
    assert [(each.passage, each.is_practice) for each in given] == [(range(1, 2), True), (range(2, 4), False)]
    assert ahead.assignments.count() == 8
    assert {row["short"] for row in table(project, "coverage")} == {0}


def test_a_check_with_no_range_is_not_given_out(project):
    exercise = create_exercise(
        project.documents.first(), "check", range(1, 2), list(project.translations.all())
    )
    exercise.expectations.all().delete()
    response = account_client(project).post(url("exercise", project, exercise.pk), {"sent": ""})
    assert "needs at least one range" in text_of(response)
    assert Exercise.objects.get().is_draft


def test_a_closed_project_saves_no_exercise(project):
    exercise = create_exercise(
        project.documents.first(), "check", range(1, 2), list(project.translations.all())
    )
    client = account_client(project)
    client.post(url("set-state", project), {"state": "closed"})
    response = client.post(url("exercise", project, exercise.pk), {"sent": ""}, follow=True)
    assert "The project is closed. Reopen it" in text_of(response)
    assert Exercise.objects.get().is_draft


@given(
    st.text("ab 語漢", max_size=40), st.lists(st.text("cd 字", max_size=40), max_size=3), st.integers(0, 9)
)
def test_a_damaged_text_differs_but_keeps_its_ends(text, elsewhere, seed):
    text = text.strip()
    for damaged in (with_foreign_words, with_doubled_word):
        if damage := damaged(text, elsewhere, random.Random(seed)):
            assert (damage.text != text, damage.text[0], damage.text[-1]) == (True, text[0], text[-1])
            unchanged = "".join(text.split())
            assert unchanged.startswith("".join(damage.text[: damage.start].split()))
            assert unchanged.endswith("".join(damage.text[damage.end :].split()))
