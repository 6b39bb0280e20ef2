"""Campaigns, hand-outs and single assignments by script."""

import pytest

from annotation.rating.campaigns.pool.drawing import draw
from tests.support import studies
from tests.support.scripts import ApiRefusal
from tests.support.studies import add_translator, rate


@pytest.fixture
def rater(project):
    return add_translator(project, email="sample@example.org")


def test_a_design_is_saved_changed_and_deleted_without_handing_out(project, api, rater):
    api.post("campaigns/", dry_run=True)
    saved = api.post("campaigns/", campaign="Pilot", protocol="esa", passages={"doc1": "1-2"})
    address = f"campaigns/{saved['id']}/"
    with pytest.raises(ApiRefusal, match="Another campaign is called"):
        api.post("campaigns/", campaign="pilot")
    changes = {"campaign": "Main", "translations": ["Alpha", "Beta"], "is_finished": True}
    assert api.patch(address, **changes) == saved | changes
    with pytest.raises(ApiRefusal, match="between 1 and 1"):
        api.patch(address, campaign="Other", raters_per_document=5)
    assert api.rows("campaigns/") == [saved | changes]
    assert api.rows("assignments/") == []
    api.delete(address)
    assert api.rows("campaigns/") == []


def test_a_hand_out_does_what_its_preview_showed_and_can_be_undone(project, api, rater):
    campaign = f"campaigns/{api.post('campaigns/')['id']}/"
    address = f"{campaign}hand-outs/"
    early = api.post(address, dry_run=True)
    add_translator(project)
    with pytest.raises(ApiRefusal, match="409 Things have changed"):
        api.post(address, confirmation=early["confirmation"])
    preview = api.post(address, dry_run=True)
    assert api.post(address, confirmation=preview.pop("confirmation")) == preview
    rate(rater.assignments.first(), submit=False)
    [handout] = api.rows(address)
    assert (handout["size"], handout["given"], handout["unstarted"]) == (4, 4, 3)
    for is_dry_run in (True, False):
        assert api.post(f"hand-outs/{handout['id']}/undo/", dry_run=is_dry_run) == {"taken_back": 3}
    assert [work["status"] for work in api.rows("assignments/")] == ["started"]
    with pytest.raises(ApiRefusal, match="has assignments"):
        api.delete(campaign)


def test_a_pool_is_opened_given_more_and_closed(project, api, rater):
    address = f"campaigns/{api.post('campaigns/', protocol='da', pool=True, budget=9)['id']}/"
    preview = api.post(f"{address}hand-outs/", dry_run=True)
    assert preview["within_budget"]["judgements"] == 9
    assert not project.campaigns.get().is_open_pool
    api.post(f"{address}hand-outs/", confirmation=preview["confirmation"])
    rate(draw(rater, project.campaigns.get()))
    api.patch(address, budget=20)
    assert api.get(f"{address}pool/")["budget_left"] == 11
    api.patch(address, is_finished=True)
    assert not project.campaigns.get().is_open_pool


def test_work_is_reassigned_and_taken_back(project, api, rater):
    begun = studies.first_work(project, rater)
    rate(begun, submit=False)
    successor = add_translator(project)
    address = f"members/{rater.pk}/"
    assert api.post(f"{address}reassign/", to=successor.pseudonym, dry_run=True) == {"moved": 2, "stayed": 0}
    assert api.post(f"{address}reassign/", to=successor.pseudonym, assignments=[begun.pk])["moved"] == 1
    assert api.get(f"assignments/{begun.pk}/")["status"] == "withdrawn"
    taken_over = successor.assignments.get()
    with pytest.raises(ApiRefusal, match="has no assignment with the id"):
        api.post(f"{address}take-back/", assignments=[taken_over.pk])
    for is_dry_run in (True, False):
        assert api.post(f"{address}take-back/", dry_run=is_dry_run) == {"removed": 1, "withdrawn": 0}
    rate(taken_over, submit=False)
    taken = api.post(f"members/{successor.pk}/take-back/", assignments=[taken_over.pk])
    assert taken == {"removed": 0, "withdrawn": 1}


def test_work_is_reopened_and_that_is_undone(project, api):
    work = studies.first_work(project)
    rate(work)
    assert api.post(f"assignments/{work.pk}/reopen/")["status"] == "started"
    assert api.rows("ratings/documents/") == []
    assert api.post(f"assignments/{work.pk}/undo-reopening/")["status"] == "submitted"
    assert len(api.rows("ratings/documents/")) == 3


@pytest.mark.parametrize(("address", "left"), [("assignments/{0.pk}/", 1), ("members/{0.member_id}/", 0)])
def test_work_is_deleted_only_as_the_dry_run_counted_it(project, api, address, left):
    work = studies.first_work(project)
    address = address.format(work)
    early = api.delete(address, dry_run=True)
    studies.enter(work, {"score/1/1/style": 4})
    for query in ({}, {"confirmation": early["confirmation"]}):
        with pytest.raises(ApiRefusal, match="409"):
            api.delete(address, **query)
    preview = api.delete(address, dry_run=True)
    assert "with 1 score," in preview["effects"][0]
    api.delete(address, confirmation=preview["confirmation"])
    assert len(api.rows("assignments/")) == left


def test_reminders_go_to_those_whom_the_dry_run_names(project, api, rater, settings, mailoutbox):
    studies.assign(project)
    api.post(f"members/{rater.pk}/link/")
    with pytest.raises(ApiRefusal, match="sends no e-mail"):
        api.post("reminders/")
    settings.SENDS_EMAIL = True
    assert api.post("reminders/", dry_run=True) == {"left": {rater.pseudonym: 2}, "delivery": None}
    assert api.post("reminders/")["delivery"]["sent"] == [rater.pseudonym]
    assert [letter.to for letter in mailoutbox] == [["sample@example.org"]]


def test_spans_come_with_their_texts_a_document_at_a_time(project, api, rater):
    studies.assign(project, protocol="esa")
    text = project.translations.get(name="Beta").texts.earliest("segment").text
    studies.mark(rater.assignments.get(document__name="doc1"), 1, "Beta", studies.span(text, "x1y0", "major"))
    for work in rater.assignments.all():
        rate(work)
    page = api.get("spans/", limit=1)
    [marked] = [row for row in page["results"] if row["spans"]]
    [span] = marked["spans"]
    assert (len(page["results"]), marked["translation"], marked["rater"]) == (9, "Beta", rater.pseudonym)
    assert (marked["text"][span["start"] : span["end"]], span["severity"]) == ("x1y0", "major")
    assert api.client.get(page["next"]).json() == api.get("spans/", document="doc2")
    api.patch(f"members/{rater.pk}/", is_left_out=True, reason="Too fast.")
    assert (len(api.rows("spans/")), len(api.rows("spans/", left_out=True))) == (0, 18)
