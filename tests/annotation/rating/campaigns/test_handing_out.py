import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.common.errors import Refused
from annotation.rating.campaigns.balancing import ColumnOrders
from annotation.rating.models import Assignment, Column
from tests.support import studies
from tests.support.studies import (
    account_client,
    add_translator,
    assign,
    make_project,
    sample_rows,
    text_of,
    url,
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
    assign(project, raters_per_document=3)
    assert {document.assignments.count() for document in project.documents.all()} == {3}
    assert spread([rater.assignments.count() for rater in raters]) == 1
    orders = [
        list(rater.assignments.order_by("position").values_list("document", flat=True)) for rater in raters
    ]
    assert all(order != sorted(order) for order in orders)


def test_handing_out_again_adds_only_what_is_new(project):
    add_translator(project)
    assign(project)
    assert "Nothing new" in assign(project).headline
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
        assign(project)
    with pytest.raises(Refused, match="between 1 and 1"):
        assign(project, translations=["A"], raters_per_document=2)


def test_the_form_takes_a_passage_for_each_document(project):
    rater = add_translator(project)
    client = account_client(project)
    one, two = project.documents.all()
    typed = {"translations": [project.translations.first().pk], "raters": [rater.pk], "length": 2}
    typed |= {f"document-{one.pk}": "on", f"document-{two.pk}": "on", f"first-{two.pk}": "3"}
    assert "must lie within" in text_of(
        client.post(url("hand-out", project), {**typed, f"last-{one.pk}": "9"})
    )
    client.post(url("hand-out", project), typed)
    assert [each.passage for each in Assignment.objects.order_by("document")] == [range(1, 3), range(3, 4)]
