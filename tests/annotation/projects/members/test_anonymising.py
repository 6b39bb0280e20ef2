import fnmatch
import json
import zipfile

import pytest
from django.db import models

from annotation.common.errors import Refused
from annotation.consensus.models import Desk, HistoryEntry, Proposal, Stance
from annotation.projects.members.anonymising import anonymise
from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.members.mentions import find_mentions
from annotation.projects.members.name_matching import Likeness, NameMatcher
from annotation.projects.members.name_places import PLACES
from annotation.projects.models import Save, Segment, TranslatedSegment
from annotation.projects.ownership import owned_models
from annotation.rating.models import Comment
from ortolan.backups.writing import write_backup
from ortolan.sample.project import ensure_sample
from tests.support import studies
from tests.support.forms import click
from tests.support.studies import account_client, add_translator, text_of, url

# A new column of text goes in name_places.py, or here under its reason.
NOT_SEARCHED = {
    "It is what is studied": """
        Segment.source TranslatedSegment.text SegmentRating.post_edit OutsidePostEdit.text Expectation.planted
        DraftSegment.wording Proposal.wording Proposal.following Thread.quote Term.source Term.target
        SeenOutput.wordings
        Correction.old Correction.new OutdatedRating.post_edit OutdatedRating.source OutdatedRating.text
        *.seen_source *.seen_text Preferences.tagged_sentences JudgeReply.content
    """,
    "It is erased unasked": """
        Member.name Member.former_names Member.email *.actor HistoryEntry.coordinator
        Upload.choices Upload.outcome Report.* TablePart.* PoolState.outlook
        Member.participant_id Participant.submission Participant.code
    """,
    "It is the setup of a metric, whose stored answers an edit would lose": """
        Judge.setup Judge.prompt JudgeConsent.order
    """,
    "It holds keys, numbers or terms": """
        Project.slug Project.*_language Project.stored_rubric Project.currency Document.domain
        Member.pseudonym Member.imported_as Member.roles Link.token_hash OutsidePostEdit.editor
        *.key *.scores *.severity *.category Save.sheet Save.writer Expectation.ranges Campaign.typology
        Column.gaps Column.outdated RoundText.differences HistoryEntry.action JudgeReply.outcome
        OpenLink.token_hash OpenLink.*_code OpenLink.return_address
        Job.kind Job.step Chunk.* Preferences.* ScoreBlock.signature Drawing.digest CampaignDocument.passages
        PoolState.stock Assignment.joined
    """,
}


def marked(text, name, others=()):
    """Clear spans in [brackets], doubtful ones in {braces}."""
    for start, end, likeness in reversed(NameMatcher([name, "jn@example.org"], others).spans(text)):
        opening, closing = "[]" if likeness == Likeness.CLEAR else "{}"
        text = text[:start] + opening + text[start:end] + closing + text[end:]
    return text


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Jitka Vzorová", "[Jitka] was ill, ask [JITKA VZOROVÁ] or [jitka]. [Vzorova]'s file."),
        ("Jitka Vzorová", "Řekl jsem [Jitce], s [Jitkou Vzorovou] a bez paní [Vzorové]."),
        ("Jitka Vzorová", "Imported [jitka_vzorova].xlsx and [JitkaVzorova]2.csv"),
        ("Jitka Vzorová", "Write to [JN@example.org] or [j.vzorova@example.com], not x@example.org."),
        ("Pavel Vzorek", "Od [Pavla Vzorka] pro [Pavlovi] podobné."),
        ("Анна Образцова", "Спросите у [Анны] или [Образцовой]."),
        ("Dr. Jan van Sample", "[Jan] has a van, and Dr. Who in {January}."),
        ("Mark Sample", "He {marked} it, [Mark] did, remarkably."),
        ("Li Sample", "[Li] likes Lisbon."),
        ("王样本", "请问[王样本]这句话。"),
        ("A", "A reason."),
    ],
)
def test_a_name_is_found_in_the_forms_that_people_type(name, expected):
    assert marked(expected.translate(str.maketrans("", "", "[]{}")), name) == expected


def test_a_namesake_is_left_whole_and_a_shared_name_is_doubtful():
    found = marked(
        "Anna Other, Anna Sample, Anna and Petra, not Petr.", "Anna Petr Sample", ["Anna Other", "Petra X"]
    )
    assert found == "Anna Other, [Anna Sample], {Anna} and {Petra}, not [Petr]."


def test_every_column_of_text_is_searched_or_known_not_to_need_it():
    columns = {
        f"{model.__name__}.{field.name}"
        for model in owned_models()
        for field in model._meta.concrete_fields
        if isinstance(field, models.CharField | models.TextField | models.JSONField) and not field.choices
    }
    searched = {f"{place.model.partition('.')[2]}.{place.column}" for place in PLACES}
    assert searched <= columns
    patterns = " ".join(NOT_SEARCHED.values()).split()
    known = {column for pattern in patterns for column in fnmatch.filter(columns, pattern)}
    assert columns - searched - known == set()


def everything(tmp_path):
    write_backup(tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


def test_each_place_is_shown_and_then_erased(db, tmp_path):
    project = ensure_sample()
    member = add_translator(project, "Jitka Vzorová", email="jv@example.org")
    work = studies.first_work(project)
    studies.enter(work, {"comment/1": "Ask Jitka"})
    studies.enter(work, {"comment/1": "Ask jv@example.org"})
    set_left_out(member, True, "JITKA was ill.", "Sample")
    Proposal.objects.update(reason="As Vzorová said.")
    Stance.objects.update(reason="Souhlasím s Jitkou.")
    HistoryEntry.objects.filter(pk=HistoryEntry.objects.last().pk).update(note="Díky, Jitko!")
    Desk.objects.create(
        text=Proposal.objects.first().text, member=member, unsent={"unsent/1": "A secret on Jitka"}
    )
    Segment.objects.first().corrections.create(old="a", new="b", actor=member.name)
    project.phrase_tables.create(name="jitka_table.gz", size=0, content=b"")
    project.translations.create(name="Vzorová 2")
    client = account_client(project)

    page = client.get(url("anonymise", project, member.pk))
    assert [(mention.places, mention.spelling) for mention in page.context["clear"]] == [
        (["Audit log"], "JITKA"),
        (["Translation’s name"], "Vzorová"),
        (["Rater’s comment", "Save history of a comment"], "jv@example.org"),
        (["Save history of a comment"], "Jitka"),
        (["Reason for a proposal"], "Vzorová"),
        (["Reason for an objection"], "Jitkou"),
        (["Thread or history of a round"], "Jitko"),
        (["Typed in a round, not sent"], "Jitka"),
        (["File name"], "jitka"),
    ]
    assert "Souhlasím s <mark>Jitkou</mark>." in text_of(page)
    assert "secret" not in text_of(page)
    assert "Jitka" in everything(tmp_path)

    click(client, page, "Anonymise for good")
    stored = everything(tmp_path).lower()
    assert [word for word in ("jitk", "vzorov", "jv@") if word in stored] == []
    assert studies.values_of(work)["comment/1"] == f"Ask {member.pseudonym}"


def test_what_is_unticked_and_what_is_studied_stay_and_a_nickname_is_shown_first(project):
    member = add_translator(project, "Rose Vzorová")
    work = studies.first_work(project, member)
    studies.enter(
        work, {"comment/1": "A rose is red.", "comment/2": "Růža says no.", "edit/1/1": "Rose came."}
    )
    TranslatedSegment.objects.update(text="Rose left.")
    client = account_client(project)
    page = client.get(url("anonymise", project, member.pk))
    page = click(client, page, "Anonymise for good", spellings="Růža", erase=[])
    assert "<mark>Růža</mark>" in text_of(page)
    assert project.members.filter(name="Rose Vzorová").exists()
    click(client, page, "Anonymise for good")
    assert sorted(Comment.objects.values_list("text", flat=True)) == ["A rose is red.", "rater-01 says no."]
    assert studies.values_of(work)["edit/1/1"] == "Rose came."
    assert "Rose came." in str(Save.objects.get().changes)
    assert set(TranslatedSegment.objects.values_list("text", flat=True)) == {"Rose left."}


def test_of_an_error_span_only_the_note_changes(project):
    member = add_translator(project, "Jitka Minor")
    studies.assign(project, protocol="esa")
    work = member.assignments.first()
    span = {"severity": "minor", "note": "Díky, Jitko"}
    untouched = json.dumps([span | {"note": "Fine."}])
    studies.enter(work, {"spans/1/1": json.dumps([span]), "spans/2/1": untouched})
    [mention] = find_mentions(member)
    assert mention.places == ["Note on an error", "Save history of a note"]
    anonymise(member, "Sample")
    stored = work.columns.first().ratings.order_by("position").values_list("spans", flat=True)
    assert json.loads(stored[0]) == [span | {"note": "Díky, rater-01"}]
    assert stored[1] == untouched
    assert "Jitko" not in str(Save.objects.get().changes)


def test_a_shared_first_name_goes_from_their_own_reason_but_not_from_a_namesakes(project):
    members = [add_translator(project, name) for name in ("Anna Vzorová", "Anna Jiná")]
    for member, reason in zip(members, ("Anna was ill.", "Anna rushed."), strict=True):
        set_left_out(member, True, reason, "Sample")
    assert [mention.is_clear for mention in find_mentions(members[0])] == [True, False]
    anonymise(members[0], "Sample")
    log = " ".join(project.events.values_list("text", flat=True))
    assert "Left rater-01 out of the analysis: rater-01 was ill." in log
    assert "Left Anna Jiná (rater-02) out of the analysis: Anna rushed." in log


def test_nothing_is_erased_if_two_translations_would_share_a_name(project):
    member = add_translator(project, "Anna Vzorová")
    for name in ("Anna", "Vzorová"):
        project.translations.create(name=name)
    with pytest.raises(Refused, match="called the same"):
        anonymise(member, "Sample")
    assert project.members.get().name == "Anna Vzorová"


def test_their_work_costs_what_it_did(project):
    member = add_translator(project, rate=10, pay_unit="document")
    studies.rate(studies.first_work(project, member))
    [before] = studies.table(project, "pay")
    anonymise(member, "Sample")
    [after] = studies.table(project, "pay")
    assert after["pay"] == before["pay"] == 10


def test_people_lists_someone_anonymised_apart_from_imported_raters(project):
    anonymise(add_translator(project), "Sample coordinator")
    page = text_of(account_client(project).get(url("people", project)))
    assert "1 anonymised" in page
    assert "imported file" not in page
