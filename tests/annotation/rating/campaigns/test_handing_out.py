import random
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.common.errors import Refused
from annotation.projects.lifecycle import set_state
from annotation.projects.members.anonymising import anonymise
from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.members.links import issue_link, revoke_links
from annotation.projects.models import ProjectState
from annotation.projects.texts.authors import add_authors
from annotation.projects.texts.documents import set_retired
from annotation.rating.campaigns.balancing import ColumnOrders
from annotation.rating.campaigns.handing_out import hand_out, undo_handout
from annotation.rating.campaigns.passages import cut_by_words
from annotation.rating.campaigns.taking_back import take_back
from annotation.rating.models import OPEN_STATUSES, Anchors, Assignment, Campaign, Column
from tests.support import studies
from tests.support.studies import (
    add_translator,
    assign,
    make_project,
    sample_rows,
)


def spread(counts):
    return max(counts) - min(counts)


@settings(max_examples=40)
@given(st.integers(1, 6), st.integers(1, 5), st.integers(1, 20), st.integers(0, 99))
def test_each_rater_sees_each_translation_about_equally_often_in_each_position(
    width, raters, documents, seed
):
    orders = ColumnOrders(random.Random(seed))
    everyone = Counter()
    cells = [(place, key) for place in range(width) for key in range(width)]
    for rater in range(raters):
        own = Counter(
            each for at in range(documents) for each in enumerate(orders.choose(rater, at, range(width)))
        )
        assert spread([own[cell] for cell in cells]) <= 1
        everyone += own
    assert spread([everyone[cell] for cell in cells]) <= 2


def test_work_is_spread_evenly_in_different_orders(db):
    project = make_project(sample_rows(documents=20))
    raters = [add_translator(project) for _ in range(7)]
    assign(project, raters_per_passage=3)
    assert {document.assignments.count() for document in project.documents.all()} == {3}
    assert spread([rater.assignments.count() for rater in raters]) == 1
    orders = [
        list(rater.assignments.order_by("position").values_list("document", flat=True)) for rater in raters
    ]
    assert all(order != sorted(order) for order in orders)


def test_handing_out_again_adds_only_what_is_new(project):
    add_translator(project)
    assign(project)
    assert "Nothing new" in assign(project).headline()
    add_translator(project)
    studies.import_file(project, sample_rows(documents=3))
    assign(project)
    assert sorted(Counter(Assignment.objects.values_list("member", "document")).values()) == [1] * 6


def test_no_one_is_given_what_they_wrote(project):
    author = add_translator(project)
    other = add_translator(project)
    project.translations.get(name="Beta").authors.add(author)
    assert "wrote Beta" in assign(project).remarks[0]
    assert set(
        Column.objects.filter(translation__name="Beta").values_list("assignment__member", flat=True)
    ) == {other.pk}


@pytest.mark.parametrize(("allow_gaps", "expected"), [(False, []), (True, [[2]])])
def test_a_translation_with_a_gap_is_shown_only_if_asked(db, allow_gaps, expected):
    rows = sample_rows(documents=1)
    rows[2][4] = ""
    project = make_project(rows)
    assign(project, [add_translator(project)], allow_gaps=allow_gaps)
    assert [each.gaps for each in Column.objects.filter(translation__name="Gamma")] == expected
    studies.rate(Assignment.objects.get())
    assert len(studies.table(project, "segment-ratings")) == 6 + 2 * allow_gaps


def test_designs_that_cannot_be_met(db):
    project = make_project(sample_rows(names=list("ABCDEFG")))
    add_translator(project)
    with pytest.raises(Refused, match="1 to 6"):
        assign(project, per_screen=7)
    with pytest.raises(Refused, match="between 1 and 1"):
        assign(project, translations=["A"], raters_per_passage=2)


def coverage(project):
    """By document, first segment and translation: the ratings wanted, counted and open."""
    return {
        (row["document"], row["first_segment"], row["translation"]): (
            row["wanted"],
            row["counted"],
            row["open"],
        )
        for row in studies.table(project, "coverage")
    }


def rate_all(*members):
    for member in members:
        for assignment in member.assignments.filter(status__in=OPEN_STATUSES):
            studies.rate(assignment)


def names_shown(assignment):
    return {column.translation.name for column in assignment.columns.all()}


@pytest.mark.parametrize("is_taken_back", [False, True])
def test_only_people_who_can_work_get_work(db, is_taken_back):
    project = make_project(sample_rows(documents=6))
    leaver, *others = (add_translator(project) for _ in range(3))
    assign(project, raters_per_passage=2)
    issue_link(leaver)
    revoke_links(leaver)
    if is_taken_back:
        take_back(leaver)
    assert Counter(coverage(project).values()) == {(2, 0, 1): 12, (2, 0, 2): 6}
    done = assign(project, raters_per_passage=2)
    assert [member.assignments.count() for member in (leaver, *others)] == [0, 6, 6]
    assert f"No work goes to {leaver.name} (link revoked)." in done.remarks
    assert set(coverage(project).values()) == {(2, 0, 2)}


def test_a_left_out_rater_takes_no_place_and_an_anonymised_one_keeps_theirs(project):
    careless, erased = add_translator(project), add_translator(project)
    assign(project, raters_per_passage=2)
    rate_all(careless, erased)
    spare = add_translator(project)
    anonymise(erased, "Sample")
    assert "Nothing new" in assign(project, raters_per_passage=2).headline()
    set_left_out(careless, True, "Careless.", "Sample")
    studies.import_file(project, sample_rows(documents=3))
    done = assign(project, raters_per_passage=2)
    assert (careless.assignments.count(), spare.assignments.count()) == (2, 3)
    assert done.shortfalls[0].startswith("Too few raters could be found for 1 passage")
    assert (coverage(project)["doc1", 1, "Beta"], coverage(project)["doc3", 1, "Beta"]) == (
        (2, 1, 1),
        (2, 0, 1),
    )


def test_an_author_fills_no_place_for_their_own_text(db):
    project = make_project(sample_rows(documents=4))
    raters = [add_translator(project) for _ in range(3)]
    for rater, translation in zip(raters, project.translations.all(), strict=True):
        translation.authors.add(rater)
    assign(project, raters_per_passage=2)
    assert set(coverage(project).values()) == {(2, 0, 2)}


def test_naming_an_author_takes_back_unstarted_work_and_opens_the_place_of_the_rest(project):
    done = studies.first_work(project)
    studies.rate(done)
    add_authors(project.translations.get(name="Beta"), [done.member])
    assert list(done.member.assignments.all()) == [done]
    assert coverage(project)[done.document.name, 1, "Beta"] == (1, 0, 0)
    assert coverage(project)[done.document.name, 1, "Alpha"] == (1, 1, 0)


class TestALateTranslation:
    @pytest.fixture
    def raters(self, project):
        raters = [add_translator(project, rate=Decimal(20)) for _ in range(2)]
        assign(project, raters_per_passage=2)
        rate_all(*raters)
        studies.import_file(project, sample_rows(names=[*studies.NAMES, "Delta"]))
        return raters

    def test_goes_beside_an_anchor_to_someone_new(self, project, raters):
        newcomers = [add_translator(project) for _ in range(2)]
        assign(project, raters_per_passage=2)
        new_work = Assignment.objects.filter(status="assigned")
        assert {assignment.member for assignment in new_work} == set(newcomers)
        assert [len(names_shown(assignment) - {"Delta"}) for assignment in new_work] == [1] * 4
        assert set().union(*map(names_shown, new_work)) == {*studies.NAMES, "Delta"}

    def test_waits_for_a_choice_if_only_those_who_know_the_rest_are_left(self, project, raters):
        done = assign(project, raters_per_passage=2)
        assert (Assignment.objects.count(), done.headline()) == (4, "Nothing can be handed out.")
        assert "only those who know the other translations" in done.shortfalls[0]
        ratings = {anchors: estimate.ratings for anchors, estimate in done.anchor_choices}
        assert ratings == {"none": 12, "one": 24, "two": 36, "all": 48}
        pay = {anchors: estimate.pay for anchors, estimate in done.anchor_choices}
        assert 0 < pay["none"] < pay["one"] < pay["two"] < pay["all"]

    @pytest.mark.parametrize(("anchors", "width"), [("none", 1), ("one", 2), ("two", 3), ("all", 4)])
    def test_is_shown_as_chosen_and_no_rating_counts_twice(self, project, raters, anchors, width):
        assign(project, raters_per_passage=2, anchors=Anchors(anchors))
        assert [each.columns.count() for each in Assignment.objects.filter(status="assigned")] == [width] * 4
        rate_all(*raters)
        assert set(coverage(project).values()) == {(2, 2, 0)}
        assert len(studies.table(project, "segment-ratings")) == 2 * 3 * 4 * 2


def test_passages_of_one_document_go_out_separately(db):
    project = make_project(sample_rows(documents=1, segments=10))
    rater = add_translator(project)
    assign(project, length=4)
    assign(project, start=5, length=4)
    assert [each.passage for each in rater.assignments.order_by("position")] == [range(1, 5), range(5, 9)]
    assign(project)
    assert rater.assignments.order_by("position").last().passage == range(9, 11)


@settings(max_examples=60)
@given(st.lists(st.integers(1, 80), min_size=1, max_size=40), st.integers(20, 300))
def test_cutting_keeps_every_segment_and_comes_near_the_size(words, about):
    whole = range(3, 3 + len(words))
    passages = cut_by_words(whole, words, about)
    assert [position for passage in passages for position in passage] == list(whole)
    sizes = [sum(words[passage.start - 3 : passage.stop - 3]) for passage in passages]
    assert max(sizes) <= 1.5 * about + max(words)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("de", "Das sind genau zehn Wörter in einem Satz Nummer {}."),
        ("zh", "这是一个大约有十个词的中文句子{}。"),
    ],
)
def test_long_documents_are_cut_by_words_in_any_script(db, language, source):
    rows = [["source", "Alpha"], *([source.format(number), f"Text {number}."] for number in range(12))]
    project = make_project(rows, languages=(language, "en"))
    rater = add_translator(project)
    assign(project, passage_words=40)
    assert [len(each.passage) for each in rater.assignments.order_by("position")] == [4, 4, 4]


def test_a_gap_that_is_filled_later_is_handed_out_too(db):
    rows = sample_rows(documents=1)
    whole_rows = [list(row) for row in rows]
    rows[2][4] = ""
    project = make_project(rows)
    add_translator(project)
    assign(project, allow_gaps=True, raters_per_passage=1)
    assert set(coverage(project).values()) == {(1, 0, 1)}
    studies.import_file(project, whole_rows)
    assert [key for key, places in coverage(project).items() if places != (1, 0, 1)] == [("doc1", 2, "Gamma")]


def test_campaigns_with_their_own_raters_keep_their_own_count(project):
    student, professional = add_translator(project), add_translator(project)
    for name, rater in (("Students", student), ("Professionals", professional)):
        hand_out(Campaign(project=project, name=name), studies.design(project, [rater], raters_per_passage=1))
    assert Counter((row["campaign"], row["open"]) for row in studies.table(project, "coverage")) == {
        ("Students", 1): 6,
        ("Professionals", 1): 6,
    }


def test_imported_ratings_have_a_campaign_and_fill_no_other(project):
    rows = [["document", "translation", "rater", "overall"], ["doc1", "Alpha", "Sample outsider", 4]]
    studies.import_file(project, rows)
    assert coverage(project) == {("doc1", 1, "Alpha"): (1, 1, 0)}
    rater = add_translator(project)
    assign(project, raters_per_passage=1)
    assert [each.columns.count() for each in rater.assignments.all()] == [3, 3]


def test_undoing_a_hand_out_keeps_what_is_begun_and_the_time_spent_reading(db):
    project = make_project(sample_rows(documents=3))
    rater = add_translator(project)
    handout = assign(project).campaign.handouts.get()
    begun, read, _ = rater.assignments.all()
    studies.enter(begun, {"comment/1": "Begun."})
    studies.enter(read, {"active": 900})
    assert undo_handout(handout) == 2
    assert list(rater.assignments.all()) == [begun]
    assert studies.table(project, "pay")[0]["minutes"] == 15
    assign(project)
    assert rater.assignments.count() == 3


def test_a_closed_project_hands_nothing_out(project):
    add_translator(project)
    set_state(project, ProjectState.CLOSED, "Sample")
    with pytest.raises(Refused, match="closed"):
        assign(project)


def test_the_estimate_goes_by_the_projects_own_pace_once_it_has_one(db):
    project = make_project(sample_rows(documents=5))
    first = add_translator(project)
    assert assign(project).pace.timed == 0
    for assignment in first.assignments.all():
        studies.enter(assignment, {"minutes": 30})
        studies.rate(assignment)
    add_translator(project, rate=Decimal(10))
    estimate = assign(project).estimate
    assert (round(estimate.minutes), estimate.pay) == (150, 25)


@pytest.mark.parametrize("table", ["segment-ratings", "document-ratings"])
def test_a_raters_two_passages_of_one_document_are_analysed_and_travel_apart(db, table):
    rows = sample_rows(documents=1, segments=4)
    project, copy = make_project(rows), make_project(rows, "Copy")
    rater = add_translator(project)
    assign(project, own_passages={project.documents.get().pk: (range(1, 3), range(3, 5))})
    for score, assignment in zip((2, 4), rater.assignments.order_by("position"), strict=True):
        studies.rate(assignment, lambda *_, score=score: score)
    studies.analyse(project, "ratings")
    assert {row["mean"] for row in studies.table(project, "quality")} == {3}
    for target in (copy, project):
        studies.import_file(target, studies.export_table(project, table))
        assert [each.passage for each in Assignment.objects.of(target).order_by("pk")] == [
            range(1, 3),
            range(3, 5),
        ]


def test_retiring_a_document_ends_its_work_and_bringing_it_back_shows_what_it_lacks(project):
    begun = studies.first_work(project)
    studies.enter(begun, {"comment/1": "Begun.", "active": 600})
    other = add_translator(project)
    assign(project, raters_per_passage=2)
    set_retired(begun.document, True)
    assert [each.status for each in begun.document.assignments.all()] == ["withdrawn"]
    assert begun.document.name not in {document for document, _, _ in coverage(project)}
    assert studies.table(project, "pay")[0]["minutes"] == 10
    set_retired(begun.document, False)
    assign(project, raters_per_passage=2)
    assert other.assignments.count() == 2


@pytest.mark.parametrize("wanted", [None, 2])
def test_parts_of_a_passage_that_one_rater_can_take_are_one_assignment(db, wanted):
    project = make_project(sample_rows(documents=1, segments=6))
    for start in (1, 4):
        assign(project, [add_translator(project)], start=start, length=3)
    newcomers = [add_translator(project) for _ in range(2)]
    assign(project, raters_per_passage=wanted)
    passages = [each.passage for each in Assignment.objects.filter(member__in=newcomers)]
    assert passages == [range(1, 7)] * (1 if wanted else 2)


def test_the_preview_names_unstarted_work_that_a_changed_design_no_longer_wants(project):
    add_translator(project)
    campaign = assign(project, length=2).campaign
    remarks = hand_out(campaign, studies.design(project, start=2)).remarks
    assert remarks[0].startswith("2 unstarted assignments have texts that the design no longer wants.")
