import io
import random
from collections import Counter
from decimal import Decimal

import pytest
from django.core.management import call_command

from annotation.common.errors import Refused
from annotation.rating.campaigns.pool.drawing import draw
from annotation.rating.campaigns.pool.opening import PoolPreview
from annotation.rating.campaigns.pool.outlook import outlook_of
from annotation.rating.campaigns.pool.summary import PoolSummary
from annotation.rating.models import Assignment, Campaign
from tests.support import studies
from tests.support.forms import click
from tests.support.open_links import make_link
from tests.support.pools import (
    budget,
    drain,
    let_hours_pass,
    make_pool,
    many_translations,
    pool_design,
    shown,
)
from tests.support.studies import account_client, add_translator, link_client, text_of, url

pytestmark = pytest.mark.django_db


def words(response):
    return " ".join(text_of(response).split())


def assign(project, *arguments):
    call_command("assign", project.slug, *arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def test_a_pool_is_designed_previewed_and_opened_before_it_has_any_rater():
    project = many_translations()
    client = account_client(project)
    everything = list(project.translations.values_list("pk", flat=True))
    form = client.get(url("new-campaign", project))
    entries = {"translations": everything, "supply": "pool", "per_screen": 3, "budget": 1000, "aim": "best"}
    preview = click(client, form, "Save and preview", **entries)
    assert "No one can draw from it yet" in words(preview)
    assert not Campaign.objects.get().is_open_pool
    opened = click(client, preview, "Open the pool")
    assert "Opened a pool of 12 screens, with 56 judgements. The budget is 1,000 judgements." in words(opened)
    again = click(
        client, client.get(url("campaign-design", project, Campaign.objects.get().pk)), "Save and preview"
    )
    assert "Raters are drawing by it" in words(again)
    assert not project.events.filter(text__contains="changed the").exists()


def test_a_rater_draws_from_my_work_and_reads_why_there_is_no_more():
    project = many_translations(2, [1])
    make_pool(project)
    client = link_client(add_translator(project))
    page = client.get(url("my-work", project))
    assert not Assignment.objects.exists()
    grid = click(client, page, "Next passage")
    work = Assignment.objects.get()
    assert grid.request["PATH_INFO"] == url("grid", project, work.key)
    assert "Next passage" not in words(client.get(url("my-work", project)))
    let_hours_pass(25)
    assert "0 are being rated" in words(account_client(project).get(url("assignments", project)))
    assert "Back in the pool" in words(client.get(url("my-work", project)))
    assert "All that you entered is kept" in words(client.get(url("grid", project, work.key)))
    studies.rate(work)
    assert "No passage is left for you just now. Thank you!" in words(client.get(url("my-work", project)))


def test_the_command_opens_a_pool_and_changes_only_what_it_is_given():
    project = many_translations(8)
    add_translator(project, rate=Decimal(2), pay_unit="document")
    options = ["--campaign", "Big", "--pool", "--per-screen", "4", "--budget", "50", "--aim", "best"]
    assert "Would open a pool of 8 screens, with 64 judgements" in assign(project, *options, "--dry-run")
    assert not Campaign.objects.exists()
    assign(project, *options)
    assign(project, "--campaign", "Big", "--budget", "60")
    pool = Campaign.objects.get()
    assert (pool.is_open_pool, pool.aim, pool.per_screen, pool.budget) == (True, "best", 4, 60)
    assert not Assignment.objects.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Show all in turn with --per-screen"),
        (["--per-screen", "7"], "room for 1 to 6"),
        (["--per-screen", "3", "--aim", "best"], "need a pool"),
        (["--pool", "--budget", "0"], "more than 0"),
        (["--pool", "--budget", "nan"], "more than 0"),
        (["--pool", "--budget", "0.3"], "whole number"),
        (["--pool", "--raters-per-document", "2000000000"], "between 1 and 1000"),
        (["--pool", "--unsuggested", "2000000000"], "from 0 to 99"),
        (["--pool", "--hours-to-hold", "0"], "more than 0 hours"),
    ],
)
def test_the_command_names_what_is_wrong(arguments, message):
    project = many_translations(8)
    add_translator(project)
    with pytest.raises(Refused, match=message):
        assign(project, *arguments)
    assert not Campaign.objects.exists()


def test_the_api_takes_back_the_design_that_it_lists():
    project = many_translations()
    pool = make_pool(project, budget=budget("12.5", "hours"), aim="ranking", most_per_rater=3)
    client = account_client(project)
    [listed] = client.get(url("api-campaigns", project)).json()["results"]
    body = {key: value for key, value in listed.items() if key not in ("id", "is_finished")}
    answer = client.post(url("api-assignments", project), body, content_type="application/json")
    assert answer.json()["pool"]["judgements"] == 56
    assert client.get(url("api-campaigns", project)).json()["results"] == [listed]
    assert client.get(url("api-pool", project, pool.pk)).json()["budget_left"] == 12.5


def test_the_preview_says_if_the_budget_buys_no_passage():
    project = many_translations()
    add_translator(project)
    preview = PoolPreview(Campaign(project=project), pool_design(project, budget=budget(6)))
    assert "does not cover the next passage" in preview.shortfalls[0]


def test_the_preview_says_if_the_budget_is_lowered_below_what_is_spent():
    project = many_translations()
    pool = make_pool(project)
    drain(pool, [add_translator(project)])
    add_translator(project)
    preview = PoolPreview(pool, pool_design(project, budget=budget(6), raters_per_passage=2))
    assert preview.shortfalls == [
        "The budget is used up, with 56 judgements spent or set aside. Raise it to go on."
    ]


def test_the_preview_counts_those_who_will_come_by_an_open_link():
    project = many_translations()
    pool = make_pool(project)
    link, _ = make_link(pool, rate=Decimal(2), pay_unit="document")
    design = pool_design(project, budget=budget(13, "money"), raters_per_passage=1)
    preview = PoolPreview(pool, design)
    assert (preview.affordable.pay, preview.whole.pay, preview.shortfalls) == (12, 24, [])
    link.rate = None
    link.save()
    assert "those who join by Sample class cannot draw" in PoolPreview(pool, design).shortfalls[0]


def test_without_any_rate_no_one_is_told_that_money_buys_everything():
    project = many_translations()
    options = ["--pool", "--per-screen", "3", "--budget", "1", "--budget-unit", "money"]
    output = assign(project, *options)
    assert "No one has a rate yet, so it is not known how far the budget goes." in output
    assert "Spread evenly" not in output
    page = account_client(project).get(url("campaign-preview", project, Campaign.objects.get().pk))
    assert "Within 1.00" not in words(page)


@pytest.mark.parametrize(
    ("amount", "reason"), [(20, "The budget has no room for the next screen"), (56, "All passages are rated")]
)
def test_the_page_says_when_an_open_pool_gives_no_more(amount, reason):
    project = many_translations()
    pool = make_pool(project, budget=budget(amount))
    client = account_client(project)
    assert reason not in words(client.get(url("pool", project, pool.pk)))
    for seed in range(5):
        drain(pool, [add_translator(project)], seed=seed)
    assert reason in words(client.get(url("pool", project, pool.pk)))


def scores(qualities, noise, seed=1):
    generator = random.Random(seed)
    return lambda name, *_: round(min(100, max(0, generator.gauss(qualities[int(name[1:])], noise))))


def test_the_page_says_what_is_open_and_what_more_would_cost():
    project = many_translations(3, [1] * 14)
    pool = make_pool(project, aim="best", stops_when_met=True)
    drain(
        pool,
        [add_translator(project, rate=Decimal(2), pay_unit="document") for _ in range(2)],
        scores([70, 66, 20], 8),
    )
    studies.analyse(project, "pools")
    page = words(account_client(project).get(url("pool", project, pool.pk)))
    assert "S0 (71.36) cannot be told apart from S1 (65.79)" in page
    assert "S0 is better than S2." in page
    assert "more judgements</strong> would decide it" in page
    assert "That is more than the pool has left of those two." in page
    assert Campaign.objects.get().is_open_pool


def test_rivals_that_were_dropped_early_are_judged_again_until_the_winner_can_be_declared():
    project = many_translations(6, [1] * 60)
    pool = make_pool(project, aim="best", stops_when_met=True)
    rater = add_translator(project)
    score = scores([80, 68, 68, 20, 20, 20], 6)
    generator = random.Random(1)
    while Campaign.objects.get().is_open_pool:
        for _ in range(4):
            studies.rate(draw(rater, pool, generator), score)
        studies.analyse(project, "pools")
    assert pool.assignments.count() <= 36


def test_aiming_at_the_best_drops_the_losers_and_stops_once_the_winner_is_clear():
    project = many_translations(6, [1] * 60)
    pool = make_pool(project, aim="best", per_screen=2, stops_when_met=True)
    # The severe rater must not drag down whatever they happen to get.
    raters = {add_translator(project): 0, add_translator(project): -15}
    score = scores([80, 74, 35, 30, 30, 30], 6)
    generator = random.Random(1)
    while Campaign.objects.get().is_open_pool:
        for rater, leniency in [*raters.items()] * 3:
            studies.rate(draw(rater, pool, generator), lambda name, *_, by=leniency: max(0, score(name) + by))
        studies.analyse(project, "pools")
    counts = Counter(name for work in pool.assignments.all() for name in shown(work))
    assert min(counts["S0"], counts["S1"]) > max(counts[f"S{loser}"] for loser in range(2, 6))
    assert counts.total() < 6 * 60 / 4
    assert outlook_of(pool).conclusions[0].startswith("S0 (")
    assert "is better than each of the others" in outlook_of(pool).conclusions[0]
    assert project.events.filter(text="Closed the pool Pool, since its aim is met.").exists()


def test_losers_get_enough_documents_for_a_verdict_though_the_leaders_stay_tied():
    project = many_translations(5, [1] * 30)
    pool = make_pool(project, aim="best", per_screen=2)
    rater = add_translator(project)
    score = scores([80, 80, 30, 20, 10], 5)
    generator = random.Random(1)
    for _ in range(10):
        for _ in range(4):
            studies.rate(draw(rater, pool, generator), score)
        studies.analyse(project, "pools")
    placings = outlook_of(pool).placings
    assert all(6 <= loser.judgements <= 9 for loser in placings[2:])
    assert all(loser.rank_from > 1 for loser in placings[2:])
    assert "too few documents" not in outlook_of(pool).conclusions[0]


def test_passages_that_only_the_losers_have_left_cannot_decide_between_the_leaders():
    project = many_translations(8, [1] * 20)
    pool = make_pool(project, aim="best", per_screen=2)
    rater = add_translator(project)
    score = scores([80, 76, *[20] * 6], 6)
    generator = random.Random(1)
    for _ in range(10):
        for _ in range(4):
            studies.rate(draw(rater, pool, generator), score)
        studies.analyse(project, "pools")
    summary = PoolSummary(pool)
    assert [placing.judgements for placing in summary.outlook.placings[:2]] == [20, 20]
    assert summary.more.judgements < summary.judgements_left
    page = words(account_client(project).get(url("pool", project, pool.pk)))
    assert "That is more than the pool has left of those two." in page
