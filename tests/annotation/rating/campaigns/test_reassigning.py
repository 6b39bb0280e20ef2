from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.projects.models import Save
from annotation.rating.campaigns.pay import pay_for
from annotation.rating.campaigns.progress import work_by_member
from annotation.rating.grid import submitting
from annotation.rating.models import Assignment, AssignmentStatus
from tests.support import studies
from tests.support.studies import account_client, add_translator, enter, first_work, rate, table, text_of, url


@pytest.fixture
def coordinator(project):
    return account_client(project)


def record(project):
    return list(project.events.order_by("-id").values_list("text", flat=True))


def test_reassigning_keeps_begun_work_with_its_rater_and_out_of_the_results(project, coordinator):
    begun = first_work(project)
    successor = add_translator(project, "Sample successor")
    enter(begun, {"comment/1": "Mine."})
    keys = [each.key for each in begun.member.assignments.all()]
    coordinator.post(url("reassign", project, begun.member_id), {"work": keys, "successor": successor.pk})
    assert [(each.key, each.status) for each in begun.member.assignments.all()] == [
        (begun.key, AssignmentStatus.WITHDRAWN)
    ]
    assert [studies.values_of(each) for each in successor.assignments.all()] == [{}, {}]
    assert table(project, "segment-ratings") == []
    unfinished = table(project, "segment-ratings", include_unfinished=True)
    assert (unfinished[0]["comment"], unfinished[0]["status"]) == ("Mine.", "withdrawn")
    assert submitting.next_assignment(begun.member) is None
    assert "to Sample successor" in record(project)[0]


def test_work_does_not_go_to_its_author_or_to_someone_who_has_it(project, coordinator):
    held = first_work(project)
    colleague = first_work(project).member
    author = add_translator(project)
    author.authored.set(project.translations.all())
    for successor in (colleague, author):
        typed = {"work": held.key, "successor": successor.pk}
        assert "given them already" in text_of(
            coordinator.post(url("reassign", project, held.member_id), typed, follow=True)
        )
    assert Assignment.objects.count() == 4


def test_reopened_work_leaves_the_results_until_it_is_submitted_again(project, coordinator):
    assignment = first_work(project)
    rate(assignment)
    coordinator.post(url("reopen", project, assignment.key))
    studies.analyse(project, "ratings")
    assert table(project, "quality") == []
    rate(assignment, lambda *_: 2)
    studies.analyse(project, "ratings")
    assert {row["mean"] for row in table(project, "quality")} == {2}


def test_leaving_a_rater_out_is_reversible_and_in_the_audit_log(project, coordinator):
    careless = first_work(project)
    careful = first_work(project)
    rate(careless, lambda *_: 0)
    rate(careful, lambda *_: 4)
    address = url("leave-out", project, careless.member_id)

    def means():
        studies.analyse(project, "ratings")
        return {row["mean"] for row in table(project, "quality")}

    coordinator.post(address, {"reason": " "})
    assert means() == {2}
    coordinator.post(address, {"reason": "Gave only zeros."})
    assert means() == {4}
    assert {row["overall"] for row in table(project, "document-ratings")} == {4}
    assert {row["status"] for row in table(project, "document-ratings", include_left_out=True)} == {
        "submitted",
        "left-out",
    }
    assert careless.member.pseudonym in text_of(coordinator.get(url("ratings", project)))
    coordinator.post(address, {"count": ""})
    assert means() == {2}
    assert [line.split()[0] for line in record(project)[:2]] == ["Counted", "Left"]
    assert "Gave only zeros." in text_of(coordinator.get(url("record", project)))


@pytest.mark.parametrize("page", ["delete-work", "remove-person"])
def test_only_what_the_confirmation_named_is_deleted(project, coordinator, page):
    assignment = first_work(project)
    enter(assignment, {"score/1/1/style": 3, "edit/1/1": "Better."})
    address = url(page, project, assignment.key if page == "delete-work" else assignment.member_id)
    shown = str(coordinator.get(address).context["counts"])
    assert shown.endswith("with 1 score, 1 post-edit and 0 comments")
    enter(assignment, {"comment/1": "Typed meanwhile."})
    again = coordinator.post(address, {"confirmed": shown})
    assert "Nothing was deleted" in text_of(again)
    coordinator.post(address, {"confirmed": str(again.context["counts"])})
    assert not Assignment.objects.filter(pk=assignment.pk).exists()
    assert not Save.objects.exists()
    assert "1 comment" in record(project)[0]


def test_a_removed_persons_pseudonym_is_not_used_again(project, coordinator):
    gone = add_translator(project)
    address = url("remove-person", project, gone.pk)
    coordinator.post(address, {"confirmed": str(coordinator.get(address).context["counts"])})
    assert add_translator(project).pseudonym != gone.pseudonym


@pytest.mark.parametrize(("unit", "pay"), [("hour", "8.75"), ("document", "12.50"), ("segment", "37.50")])
def test_pay_follows_stated_time_else_measured_time_or_submitted_work(project, unit, pay):
    done = first_work(project, add_translator(project, rate=Decimal("12.5"), pay_unit=unit))
    enter(done, {"minutes": 30, "active": 600})
    rate(done)
    enter(submitting.next_assignment(done.member), {"active": 720, "comment/1": "Begun."})
    [totals] = work_by_member(project)
    assert (totals.minutes, totals.active_minutes, pay_for(totals)) == (42, 22, Decimal(pay))
    assert table(project, "pay")[0]["pay"] == float(pay)


def test_the_dashboard_shows_progress_with_a_constant_number_of_queries(project, coordinator):
    counts = []
    for _ in range(3):
        rater = add_translator(project)
        studies.assign(project)
        assignment = submitting.next_assignment(rater)
        enter(
            assignment, {f"score/1/{number}/{key}": 5 for number in (1, 2, 3) for key in project.rubric.keys}
        )
        with CaptureQueriesContext(connection) as queries:
            page = text_of(coordinator.get(url("assignments", project)))
        counts.append(len(queries))
    assert page.count(">25%<") == 3
    assert len(set(counts)) == 1


def test_a_coordinator_reads_a_grid_with_the_names(project, coordinator):
    assignment = first_work(project)
    enter(assignment, {"score/1/2/style": 3})
    data = coordinator.get(url("read-work", project, assignment.key)).context["data"]
    assert data["columns"] == [
        f"{column.number}: {column.translation.name}" for column in assignment.columns.all()
    ]
    assert (data["owner"], data["state"]["values"]) == (None, {"score/1/2/style": 3})


def test_reopening_keeps_the_pay_and_can_be_undone(project, coordinator):
    assignment = first_work(project, add_translator(project, rate=Decimal(10), pay_unit="document"))
    rate(assignment)
    address = url("reopen", project, assignment.key)
    page = text_of(coordinator.post(address, follow=True))
    assert "Undo reopening" in page
    assert (table(project, "pay")[0]["pay"], table(project, "document-ratings")) == (10, [])
    enter(assignment, {"score/1/1/style": None})
    assert "It lacks 1 score" in text_of(coordinator.post(address, {"undo": ""}, follow=True))
    enter(assignment, {"score/1/1/style": 5})
    coordinator.post(address, {"undo": ""})
    assert len(table(project, "document-ratings")) == 3


@pytest.mark.parametrize("action", ["take-back", "reassign"])
def test_time_spent_reading_is_paid_whatever_becomes_of_the_work(project, coordinator, action):
    read = first_work(project, add_translator(project, rate=Decimal(20)))
    enter(read, {"active": 900})
    typed = {"work": read.key, "successor": add_translator(project).pk}
    coordinator.post(url(action, project, read.member_id), typed)
    assert not Assignment.objects.filter(pk=read.pk).exists()
    assert table(project, "pay")[0]["pay"] == 5
    assert "They also spent 15 min" in text_of(
        coordinator.get(url("member-assignments", project, read.member_id))
    )


def test_ticked_work_is_taken_back_even_if_begun(project, coordinator):
    begun = first_work(project)
    enter(begun, {"comment/1": "Mine."})
    coordinator.post(url("take-back", project, begun.member_id), {"work": begun.key, "ticked": ""})
    assert sorted(begun.member.assignments.values_list("status", flat=True)) == ["assigned", "withdrawn"]


def test_work_is_not_reassigned_to_someone_who_cannot_do_it(project, coordinator):
    held = first_work(project)
    successor = add_translator(project)
    coordinator.post(url("leave-out", project, successor.pk), {"reason": "Careless."}, follow=True)
    assert successor.name not in text_of(coordinator.get(url("member-assignments", project, held.member_id)))
    typed = {"work": held.key, "successor": successor.pk}
    page = text_of(coordinator.post(url("reassign", project, held.member_id), typed, follow=True))
    assert "can be given no work: left out" in page


@pytest.mark.parametrize("action", ["take-back", "reassign", "reopen", "delete-work"])
def test_a_closed_project_refuses_every_change_to_its_work(project, coordinator, action):
    done = first_work(project)
    rate(done)
    successor = add_translator(project)
    coordinator.post(url("set-state", project), {"state": "closed"})
    before = list(Assignment.objects.values())
    typed = {"work": submitting.next_assignment(done.member).key, "successor": successor.pk}
    address = url(action, project, done.member_id if action in ("take-back", "reassign") else done.key)
    response = coordinator.post(address, typed, follow=True)
    assert "The project is closed. Reopen it" in text_of(response)
    assert list(Assignment.objects.values()) == before


def test_deleting_work_names_the_pay_that_goes_with_it(project, coordinator):
    done = first_work(project, add_translator(project, rate=Decimal(10), pay_unit="document"))
    enter(done, {"minutes": 6})
    rate(done)
    assert "6 minutes of paid time and 10.00 of pay" in text_of(
        coordinator.get(url("delete-work", project, done.key))
    )
