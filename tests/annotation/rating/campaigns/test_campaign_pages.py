"""Designing, previewing and following a campaign, by page, command and API."""

import io
import re
from collections import Counter
from decimal import Decimal

import pytest
from django.core.management import call_command
from lxml import html

from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.members.links import issue_link, revoke_links
from annotation.rating.models import Assignment, Campaign
from tests.support import studies
from tests.support.forms import buttons_of, forms_of, label_of, request_for
from tests.support.studies import account_client, add_translator, assign, make_project, sample_rows, url


@pytest.fixture
def project(db):
    project = make_project(sample_rows(documents=4, segments=8), currency="EUR")
    for name in ("Sample A", "Sample B", "Sample C"):
        add_translator(project, name, rate=Decimal(30))
    return project


@pytest.fixture
def coordinator(project):
    return account_client(project)


def words_of(response):
    return " ".join(
        html.fromstring(response.content.replace(b"</t", b" </t")).find(".//main").text_content().split()
    )


def press(client, response, label, **typed):
    [button] = [
        each for form in forms_of(response) for each in buttons_of(form) if label_of(each).startswith(label)
    ]
    address, data = request_for(response, button)
    return client.post(address, {**data, **typed}, follow=True)


def preview_of(coordinator, project, **typed):
    return press(
        coordinator, coordinator.get(url("hand-out", project), follow=True), "Save and preview", **typed
    )


def test_the_preview_is_what_then_happens_and_the_design_is_remembered(project, coordinator):
    preview = preview_of(coordinator, project, raters_per_passage=2, length=4)
    assert "This hands out 8 assignments to 3 translators, 2 to 3 each." in words_of(preview)
    assert "doc1 (1–4), doc2 (1–4), doc3 (1–4) and doc4 (1–4) 4 0 2" in words_of(preview)
    # Twenty source words and three translations, at the public study's pace.
    assert "Together 8 32 30 min 14.80" in words_of(preview)
    assert not Assignment.objects.exists()
    promised = {share.member.name: share.assignments for share in preview.context["preview"].estimate.shares}
    progress = press(coordinator, preview, "Hand out 8")
    assert Counter(Assignment.objects.values_list("member__name", flat=True)) == promised
    assert "Of 96 ratings wanted, 0 count and 96 are open." in words_of(progress)
    assert "Nothing new to hand out" in words_of(preview_of(coordinator, project))
    assert Campaign.objects.count() == 1


def test_a_preview_that_is_out_of_date_hands_nothing_out(project, coordinator):
    preview = preview_of(coordinator, project)
    add_translator(project)
    again = press(coordinator, preview, "Hand out 12")
    assert "nothing was handed out" in words_of(again)
    assert "Hand out 16 assignments" in words_of(again)
    assert not Assignment.objects.exists()


@pytest.mark.parametrize(
    ("typed", "outcome"),
    [
        ("5–8; 1 to 2", "doc1 (1–2) and doc1 (5–8)"),
        ("7-9", "must lie within its segments 1 to 8"),
        ("1-4, 4-6", "Two passages of doc1 overlap"),
        ("first", "doc1: “first” is no passage"),
    ],
)
def test_a_document_can_have_its_own_passages(project, coordinator, typed, outcome):
    first, *others = project.documents.all()
    unticked = {f"document-{document.pk}": [] for document in others}
    assert outcome in words_of(
        preview_of(coordinator, project, **{f"passages-{first.pk}": typed}, **unticked)
    )


def test_progress_leads_with_what_falls_short_and_says_why(project, coordinator):
    campaign = assign(project, raters_per_passage=2).campaign
    left_out = next(member for member in project.members.all() if member.assignments.count() == 2)
    for assignment in Assignment.objects.all():
        studies.rate(assignment)
    set_left_out(left_out, True, "Careless.", "Sample")
    progress = coordinator.get(url("assignments", project))
    assert (
        "Campaign 1 Falls short "
        "Of 192 ratings wanted, 144 count, 0 are open and 48 are short, in 2 passages. "
        f"These assignments fill no place: 2 of {left_out.name} (left out)."
    ) in words_of(progress)
    assert words_of(progress).count("1 of 2, 1 short") == 6
    assert len(html.fromstring(progress.content).xpath("//table//a[@class='mark submitted']")) == 6
    filled = press(coordinator, coordinator.get(url("campaign-preview", project, campaign.pk)), "Hand out 2")
    assert "Falls short" not in words_of(filled)


def test_a_revoked_rater_is_marked_on_every_page_of_the_work(project, coordinator):
    campaign = assign(project).campaign
    leaver = project.members.get(name="Sample A")
    issue_link(leaver)
    revoke_links(leaver)
    pages = [("assignments",), ("member-assignments", leaver.pk), ("campaign-design", campaign.pk)]
    for name, *arguments in [*pages, ("campaign-preview", campaign.pk)]:
        assert re.search(
            r"(?i)Sample A \(?link revoked", words_of(coordinator.get(url(name, project, *arguments)))
        )


def test_a_late_translation_is_a_choice_with_its_cost(project, coordinator):
    campaign = assign(project).campaign
    studies.import_file(project, sample_rows(4, 8, [*studies.NAMES, "Delta"]))
    assert "No campaign has Delta." in words_of(preview_of(coordinator, project))
    preview = preview_of(coordinator, project, translations=[each.pk for each in project.translations.all()])
    assert "What should stand beside Delta?" in words_of(preview)
    assert "Beside one rated translation 192 96 59 min 29.61 Choose" in words_of(preview)
    assert "Alone 96 0 30 min 14.79 Choose" in words_of(preview)
    chosen = coordinator.get(url("campaign-preview", project, campaign.pk) + "?anchors=two")
    press(coordinator, chosen, "Hand out 12")
    assert Counter(each.columns.count() for each in Assignment.objects.all()) == {3: 24}


def test_a_hand_out_is_undone_and_its_campaign_deleted(project, coordinator):
    page = coordinator.get(url("campaign", project, assign(project).campaign.pk))
    page = press(coordinator, page, "Undo")
    assert "Took back 12 assignments. The design is kept." in words_of(page)
    assert "No work handed out yet" in words_of(press(coordinator, page, "Delete"))


def test_a_finished_campaign_asks_for_nothing(project, coordinator):
    campaign = assign(project).campaign
    add_translator(project)
    press(coordinator, coordinator.get(url("campaign", project, campaign.pk)), "Mark as finished")
    progress = words_of(coordinator.get(url("assignments", project)))
    assert ("Falls short" in progress, "Finished: Campaign 1" in progress) == (False, True)


def command(project, *arguments):
    call_command("assign", project.slug, *arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def test_the_commands_dry_run_changes_nothing_and_foretells_the_real_one(project):
    design = ["--campaign", "Pilot", "--raters-per-document", "1", "--segments", "2"]
    foretold = dict(re.findall(r"(Sample .): (\d)", command(project, *design, "--dry-run")))
    assert not Campaign.objects.exists()
    command(project, *design)
    given = Counter(Assignment.objects.values_list("member__name", flat=True))
    assert {name: str(number) for name, number in given.items()} == foretold
    studies.import_file(project, sample_rows(documents=5, segments=8))
    assert "Handed out 1 assignment to 1 translator." in command(project, "--campaign", "pilot")
    assert "Handed out 5 assignments" in command(project, "--campaign", "Pilot", "--raters-per-document", "2")
    assert {len(each.passage) for each in Assignment.objects.all()} == {2}


def test_a_script_that_names_no_campaign_never_narrows_one(project):
    command(project, "--raters-per-document", "1", "--translations", "Alpha", "Beta")
    command(project, "--raters-per-document", "2", "--translations", "Alpha", "Beta")
    assert Campaign.objects.count() == 1
    assert "The campaign is Campaign 2." in command(project, "--translations", "Gamma")


def test_the_api_previews_hands_out_and_gives_the_design_back(project, coordinator):
    def post(**body):
        return coordinator.post(url("api-assignments", project), body, "application/json")

    design = {
        "campaign": "Pilot",
        "documents": ["doc2"],
        "passages": {"doc2": "1-2, 5"},
        "raters_per_document": 2,
    }
    preview = post(**design, dry_run=True)
    assert (preview.status_code, preview.json()["created"], Assignment.objects.count()) == (200, 4, 0)
    assert post(**design).json() == preview.json()
    [stored] = coordinator.get(url("api-campaigns", project)).json()["results"]
    assert stored["passages"] == {"doc2": "1–2, 5"}
    del stored["id"], stored["is_finished"]
    assert post(**stored).json()["created"] == 0
