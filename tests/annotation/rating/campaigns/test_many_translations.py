from collections import Counter
from itertools import combinations

import pytest

from annotation.projects.models import TranslatedSegment
from annotation.projects.texts.authors import add_authors
from annotation.rating.campaigns.design import design_of
from annotation.rating.campaigns.handing_out import hand_out
from annotation.rating.campaigns.previewing import Preview
from annotation.rating.models import Assignment, Campaign
from tests.support import studies
from tests.support.pools import budget, judgements, many_translations, shown
from tests.support.studies import add_translator, assign, table

pytestmark = pytest.mark.django_db


def spread(counts):
    return max(counts.values()) - min(counts.values())


@pytest.mark.parametrize("raters_per_passage", [1, 2, None])
def test_screens_cover_every_text_and_let_all_pairs_meet_about_equally(raters_per_passage):
    project = many_translations(10, [1, 2] * 15)
    for _ in range(4):
        add_translator(project)
    preview = assign(project, per_screen=4, raters_per_passage=raters_per_passage)
    assert not preview.shortfalls
    assert {(row["wanted"], row["open"]) for row in table(project, "coverage")} == {
        (raters_per_passage or 4,) * 2
    }
    screens = [(work.member_id, work.document_id, shown(work)) for work in Assignment.objects.all()]
    assert {len(names) for _, _, names in screens} <= {2, 3, 4}
    assert max(Counter((*place, name) for *place, names in screens for name in names).values()) == 1
    meetings = Counter(pair for _, _, names in screens for pair in combinations(names, 2))
    assert len(meetings) == 45
    assert spread(meetings) <= 5
    assert spread(Counter(rater for rater, _, _ in screens)) <= 2
    assert min(Counter(document for _, document in {screen[:2] for screen in screens}).values()) >= 3
    assert "Nothing new" in assign(project, per_screen=4, raters_per_passage=raters_per_passage).headline()


def test_anchors_of_a_late_translation_fit_the_screen():
    project = many_translations(5)
    for _ in range(4):
        add_translator(project)
    assign(project, translations=["S0", "S1", "S2", "S3"], per_screen=2, raters_per_passage=1)
    before = set(Assignment.objects.all())
    assign(project, per_screen=2, raters_per_passage=1, anchors="all")
    late = [shown(work) for work in set(Assignment.objects.all()) - before]
    assert [(len(names), names[-1]) for names in late] == [(2, "S4")] * 4


def test_a_budget_buys_whole_passages_and_handing_out_again_does_not_exceed_it():
    project = many_translations(7, [2] * 10)
    add_translator(project)
    add_translator(project)
    preview = assign(project, per_screen=3, raters_per_passage=1, budget=budget(50))
    assert preview.shortfalls == ["The budget of 50 judgements leaves out 7 passages."]
    assert judgements(Assignment.objects.all()) == 42
    campaign = Campaign.objects.get()
    assert not hand_out(campaign, design_of(campaign)).work
    assert Counter(row["open"] for row in table(project, "coverage")) == {1: 21, 0: 49}


def test_a_script_that_gives_no_budget_does_not_lift_one():
    project = many_translations(2)
    add_translator(project)
    assign(project, budget=budget(6))
    assign(project)
    assert Campaign.objects.first().budget == 6


def warnings(project, **options):
    return Preview(Campaign(project=project), studies.design(project, **options)).shortfalls


def test_the_preview_names_translations_that_share_no_passage():
    project = many_translations(3)
    add_translator(project)
    texts = TranslatedSegment.objects.all()
    texts.filter(translation__name="S2").exclude(segment__document__name="doc1").delete()
    texts.exclude(translation__name="S2").filter(segment__document__name="doc1").delete()
    [warning] = warnings(project)
    assert warning.startswith("This design cannot compare S0 and S1 with S2.")


def test_the_preview_names_translations_that_each_have_a_rater_of_their_own():
    project = many_translations(2)
    for translation in project.translations.all():
        add_authors(translation, [add_translator(project)])
    assert "cannot compare S0 with S1" in warnings(project)[0]
    add_translator(project)
    assert warnings(project) == []


def test_translations_shown_one_at_a_time_are_still_comparable():
    project = many_translations(3, [1] * 8)
    for _ in range(3):
        add_translator(project)
    assert warnings(project, per_screen=1, raters_per_passage=1) == []
