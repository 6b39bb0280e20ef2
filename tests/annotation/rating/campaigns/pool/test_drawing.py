import random
from collections import Counter
from decimal import Decimal
from itertools import combinations

import pytest

from annotation.common.errors import Conflict, Refused
from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.texts.authors import add_authors
from annotation.rating.campaigns.budgets import Ledger
from annotation.rating.campaigns.pool.drawing import draw, pool_standing
from annotation.rating.campaigns.pool.stock import kept_stock, take_stock
from annotation.rating.campaigns.reassigning import reassign
from annotation.rating.campaigns.reopening import reopen
from annotation.rating.campaigns.saved_designs import save_campaign, set_finished
from annotation.rating.campaigns.taking_back import take_back
from annotation.rating.grid.submitting import submit
from annotation.rating.models import Assignment, Campaign
from tests.support import studies
from tests.support.pools import (
    budget,
    drain,
    judgements,
    let_hours_pass,
    make_pool,
    many_translations,
    pool_design,
    shown,
)
from tests.support.studies import add_translator, table

pytestmark = pytest.mark.django_db


def translators(project, count, **details):
    return [add_translator(project, **details) for _ in range(count)]


def test_a_drained_pool_has_just_the_ratings_wanted_and_no_one_rates_their_own_or_a_text_twice():
    project = many_translations()
    raters = translators(project, 4)
    add_authors(project.translations.get(name="S3"), raters[:1])
    drawn = drain(make_pool(project, raters_per_passage=2), raters)
    assert {(row["wanted"], row["counted"], row["open"]) for row in table(project, "coverage")} == {(2, 2, 0)}
    seen = Counter((work.member, work.document, name) for work in drawn for name in shown(work))
    assert set(seen.values()) == {1}
    assert not any(member == raters[0] and name == "S3" for member, _, name in seen)
    assert max(len(shown(work)) for work in drawn) == 3


def test_any_stopping_point_is_balanced_over_translations_pairs_domains_and_raters():
    project = many_translations(6, [1] * 40)
    project.documents.filter(position__gt=30).update(domain="speech")
    drawn = drain(make_pool(project, budget=budget(120)), translators(project, 3))
    for stop in range(8, len(drawn)):
        by_translation = Counter(name for work in drawn[:stop] for name in shown(work))
        assert max(by_translation.values()) - min(by_translation.values()) <= 3
        documents = {work.document for work in drawn[:stop]}
        assert len(documents) <= stop / 2 + 2
        assert abs(sum(document.domain == "speech" for document in documents) - len(documents) / 4) <= 1.5
    meetings = Counter(pair for work in drawn for pair in combinations(shown(work), 2))
    assert len(meetings) == 15
    assert max(meetings.values()) - min(meetings.values()) <= 5
    raters_of_passages = Counter(document for document, _ in {(work.document, work.member) for work in drawn})
    assert list(raters_of_passages.values()).count(2) >= 18


def test_drawing_twice_gives_the_same_passage():
    project = many_translations()
    pool = make_pool(project)
    rater = add_translator(project)
    assert draw(rater, pool) == draw(rater, pool)
    assert Assignment.objects.count() == 1


def test_a_pool_gives_nothing_until_it_is_opened_after_it_is_closed_or_to_others():
    project = many_translations()
    rater, other = translators(project, 2)
    draft = save_campaign(Campaign(project=project, name="Draft"), pool_design(project))
    with pytest.raises(Refused, match="closed"):
        draw(rater, draft)
    pool = make_pool(project, raters=[rater])
    with pytest.raises(Refused, match="for other raters"):
        draw(other, pool)
    held = draw(rater, pool)
    set_finished(pool, True)
    studies.rate(held)
    with pytest.raises(Refused, match="closed"):
        draw(rater, pool)


def test_a_rater_stops_at_their_limit_and_has_had_the_practice_first_and_every_check():
    project = many_translations(4, [2] * 6)
    shown_there = list(project.translations.all()[:2])
    practice, check = project.documents.all()[:2]
    studies.add_exercise(practice, "practice", range(1, 3), shown_there, protocol="da")
    studies.add_exercise(check, "check", range(1, 3), shown_there, protocol="da")
    pool = make_pool(project, most_per_rater=2, raters_per_passage=3)
    raters = translators(project, 8)
    drain(pool, raters)
    orders = {
        tuple(rater.assignments.order_by("position").values_list("exercise__purpose", flat=True))
        for rater in raters
    }
    assert {(order[0], order.count("check"), order.count(None)) for order in orders} == {("practice", 1, 2)}
    assert len(orders) > 1
    assert "all the passages that one rater may" in pool_standing(raters[0], pool).obstacle


@pytest.mark.parametrize(
    ("unit", "amount", "pay"),
    [
        ("judgements", 31, {}),
        ("hours", "0.2", {}),
        ("money", 11, {"rate": Decimal(2), "pay_unit": "document"}),
        ("money", 9, {"rate": Decimal(1), "pay_unit": "segment"}),
        ("money", 6, {"rate": Decimal(30)}),
    ],
)
def test_work_that_is_held_counts_against_the_budget(unit, amount, pay):
    project = many_translations(6, [2, 1, 3, 2, 2, 2])
    pool = make_pool(project, budget=budget(amount, unit))
    held = []
    with pytest.raises(Refused, match="budget"):
        held.extend(draw(rater, pool) for rater in translators(project, 12, **pay))
    for work in held:
        # Nearly twice as slow as expected.
        studies.enter(work, {"minutes": 1.9 * 3.7 * 5 * judgements([work]) / 60})
        studies.rate(work)
    assert Decimal(amount) / 3 < Ledger(pool, take_stock(pool).pace).spent(unit) <= Decimal(amount)


def test_someone_without_a_rate_cannot_draw_on_a_budget_of_money():
    project = many_translations()
    with pytest.raises(Refused, match="has no rate"):
        draw(add_translator(project), make_pool(project, budget=budget(100, "money")))


def test_the_work_of_someone_left_out_is_drawn_again_but_stays_paid_for():
    project = many_translations(2, [1, 1])
    pool = make_pool(project, budget=budget(6))
    careless, careful = translators(project, 2)
    assert len(drain(pool, [careless])) == 2
    set_left_out(careless, True, "Too quick", "Sample")
    assert len(drain(pool, [careful])) == 1


def test_withdrawn_work_is_not_reopened_beyond_the_budget():
    project = many_translations(2, [1])
    pool = make_pool(project, budget=budget(2))
    first, second = translators(project, 2)
    work = draw(first, pool)
    studies.rate(work, submit=False)
    take_back(first, keys=[work.key])
    draw(second, pool)
    with pytest.raises(Refused, match="has no room"):
        reopen(work, "Sample")


def test_work_is_not_reassigned_to_someone_whom_the_budget_cannot_pay():
    project = many_translations(2, [1])
    pool = make_pool(project, budget=budget(5, "money"))
    cheap, dear = (add_translator(project, rate=Decimal(rate), pay_unit="document") for rate in (2, 9))
    work = draw(cheap, pool)
    with pytest.raises(Refused, match="has no room"):
        reassign(cheap.assignments.all(), dear, "Sample")
    assert list(Assignment.objects.all()) == [work]


def test_practice_that_has_lain_idle_still_comes_first():
    project = many_translations(2)
    studies.add_exercise(project.documents.first(), "practice", range(1, 3), list(project.translations.all()))
    pool = make_pool(project, protocol="grid")
    rater, other = translators(project, 2)
    practice = draw(rater, pool)
    let_hours_pass(30)
    draw(other, pool)
    assert Assignment.objects.get(pk=practice.pk).is_lapsed
    assert draw(rater, pool) == practice


class TestAnAbandonedClaim:
    def abandoned(self, **options):
        project = many_translations(2, [2])
        self.pool = make_pool(project, hours_to_hold=2, **options)
        self.first, self.second = translators(project, 2)
        self.work = draw(self.first, self.pool)
        studies.enter(self.work, {"score/1/1/score": 40})
        let_hours_pass(3)

    def test_is_held_while_its_rater_saves(self):
        self.abandoned()
        studies.enter(self.work, {"score/1/2/score": 50})
        with pytest.raises(Refused, match="No passage is left"):
            draw(self.second, self.pool)

    def test_goes_back_to_its_rater_if_it_is_still_free(self):
        self.abandoned(budget=budget(4))
        assert pool_standing(self.second, self.pool).can_draw
        assert table(self.pool.project, "coverage")[0]["open"] == 0
        assert draw(self.first, self.pool) == self.work
        assert not pool_standing(self.second, self.pool).can_draw

    def test_is_held_again_after_a_late_save(self):
        self.abandoned()
        assert pool_standing(self.second, self.pool).can_draw
        studies.enter(self.work, {"score/1/2/score": 50})
        with pytest.raises(Refused, match="No passage is left"):
            draw(self.second, self.pool)

    def test_counts_when_it_comes_late_and_the_budget_has_room(self):
        self.abandoned(budget=budget(8))
        studies.rate(draw(self.second, self.pool))
        studies.rate(self.work)
        assert [row["counted"] for row in table(self.pool.project, "coverage")] == [2, 2]

    def test_keeps_its_late_saves_but_waits_for_a_budget_that_has_gone_to_another(self):
        self.abandoned(budget=budget(4))
        assert draw(self.second, self.pool).document == self.work.document
        with pytest.raises(Conflict, match="All that you entered is saved"):
            studies.rate(self.work, lambda *_: 77)
        assert studies.values_of(self.work)["score/2/2/score"] == 77
        save_campaign(self.pool, pool_design(self.pool.project, budget=budget(8)))
        assert submit(self.first, self.work.key).status == "submitted"


@pytest.mark.parametrize("seed", range(4))
def test_whatever_happens_the_kept_stock_is_the_true_one_and_the_budget_holds(seed):
    generator = random.Random(seed)
    project = many_translations(5, [2, 1, 3, 2, 1])
    pool = make_pool(project, raters_per_passage=2, budget=budget(70), hours_to_hold=2)
    raters = translators(project, 5)

    def finish(rater):
        for work in rater.assignments.open()[:1]:
            studies.rate(work)

    actions = [
        *[lambda rater: draw(rater, pool, generator)] * 6,
        *[finish] * 4,
        lambda rater: let_hours_pass(1.5),
        lambda rater: take_back(rater),
        lambda rater: set_left_out(rater, not rater.is_left_out, "A reason", "Sample"),
        lambda rater: add_authors(generator.choice(project.translations.all()), [rater]),
    ]
    compared = 0
    for _ in range(50):
        rater = generator.choice(raters)
        rater.refresh_from_db()
        try:
            generator.choice(actions)(rater)
        except Refused:
            continue
        assert judgements(pool.assignments.filter(status="submitted") | pool.assignments.held()) <= 70
        if kept := kept_stock(pool):
            assert lacking(kept) == lacking(take_stock(pool))
            compared += 1
    assert compared > 5


def lacking(stock):
    return {
        (passage.document, translation): short[index]
        for index, passage in enumerate(stock.passages)
        for translation, short in zip(stock.translations, stock.short, strict=True)
    }
