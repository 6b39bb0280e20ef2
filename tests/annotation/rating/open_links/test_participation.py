import pytest

from annotation.common.errors import Refused
from annotation.projects.lifecycle import set_state
from annotation.projects.members.finding import translators
from annotation.projects.models import ProjectState
from annotation.rating.campaigns.pool.drawing import draw, pools_for
from annotation.rating.campaigns.reassigning import reassign
from annotation.rating.models import Participant
from tests.support import pools, studies
from tests.support.corrections import correct
from tests.support.open_links import address, join, make_link
from tests.support.scripts import ApiRefusal
from tests.support.studies import account_client, rate, url

RETURN = "https://example.org/done?cc={code}"


def add_exercise(project, purpose, document="doc5"):
    """Its faults are noticed by a score of 5, and missed by one of 100."""
    translations = list(project.translations.all())
    document = project.documents.get(name=document)
    return studies.add_exercise(document, purpose, range(1, 3), translations, protocol="da", with_faults=True)


def careless(name, position, number):
    return 100


def test_practice_two_passages_and_a_check_end_with_the_code(project, pool):
    add_exercise(project, "practice")
    add_exercise(project, "check", "doc4")
    terms = {"practice_percent": 100, "failed_checks_to_stop": 1, "completion_code": "C0DE"}
    visitor = join(make_link(pool, passages=2, return_address=RETURN, **terms)[1])
    assert visitor.work.is_practice
    for done in range(3):
        rate(visitor.work)
        assert f"You have submitted {done} of 3 passages" in visitor.page()
        assert "C0DE" not in visitor.page()
        visitor.go_on()
    rate(visitor.work)
    assert "Finish and get my code" in visitor.page()
    visitor.go_on()
    assert 'href="https://example.org/done?cc=C0DE"' in visitor.page()
    assert "Take it back" not in visitor.page()
    visitor.go_on()
    assert visitor.member.assignments.filter(exercise=None).count() == 2


def test_each_gets_a_code_of_their_own_which_stays(pool):
    _, token = make_link(pool, passages=1)
    visitors = [join(token), join(token)]
    pages = [visitor.work_through() for visitor in visitors]
    codes = list(Participant.objects.order_by("pk").values_list("code", flat=True))
    assert len(set(codes)) == 2
    assert all(f'value="{code}"' in page for code, page in zip(codes, pages, strict=True))
    visitors[0].go_on()
    assert codes[0] in visitors[0].page()


@pytest.mark.parametrize("address", [RETURN, "https://example.org/done?cc=C0DE"])
def test_whoever_fails_the_practice_gets_no_work_and_no_completion_code(project, pool, address):
    add_exercise(project, "practice")
    terms = {"completion_code": "C0DE", "stop_code": "N0PE", "return_address": address}
    visitor = join(make_link(pool, practice_percent=50, **terms)[1])
    rate(visitor.work, careless)
    visitor.client.post(url("draw", project, pool.pk))
    assert visitor.work is None
    visitor.go_on()
    page = visitor.page()
    assert "practice were too far" in page
    assert "N0PE" in page
    assert "C0DE" not in page
    assert visitor.member.assignments.count() == 1


def test_leaving_the_practice_to_lapse_is_no_way_round_it(project, pool):
    add_exercise(project, "practice")
    visitor = join(make_link(pool, practice_percent=50)[1])
    practice = visitor.work
    pools.let_hours_pass(1000)
    assert visitor.go_on().url == url("grid", project, practice.key)
    assert visitor.member.assignments.get().is_held


def test_failed_checks_stop_someone_until_a_coordinator_lets_them_go_on(project, pool):
    add_exercise(project, "check")
    visitor = join(make_link(pool, passages=2, failed_checks_to_stop=2)[1])
    assert "attention checks were missed" in visitor.work_through(careless)
    member = visitor.member
    member.refresh_from_db()
    assert member.is_left_out
    assert member.participant.code == ""
    account_client(project).post(url("excuse-participant", project, member.pk))
    visitor.go_on()
    assert "You have finished" in visitor.work_through(careless)
    assert {row["rater"] for row in studies.table(project, "judgements")} == {member.pseudonym}


def test_a_script_lets_someone_go_on_who_was_stopped(project, pool, api):
    add_exercise(project, "check")
    visitor = join(make_link(pool, passages=2, failed_checks_to_stop=2)[1])
    excusing = f"members/{visitor.member.pk}/excuse/"
    with pytest.raises(ApiRefusal, match="has not been stopped"):
        api.post(excusing)
    visitor.work_through(careless)
    assert api.post(excusing)["standing"] == "available"
    visitor.go_on()
    assert "You have finished" in visitor.work_through(careless)


def test_an_empty_pool_ends_with_a_code_and_a_pause_does_not(project):
    visitor = join(make_link(pools.make_pool(project), passages=50, completion_code="C0DE")[1])
    rate(visitor.work)
    set_state(project, ProjectState.PAUSED, "Sample")
    visitor.go_on()
    assert "C0DE" not in visitor.page()
    set_state(project, ProjectState.OPEN, "Sample")
    visitor.go_on()
    assert "C0DE" in visitor.work_through()
    assert visitor.member.assignments.count() == 5


def test_a_participant_works_in_their_links_campaign_alone(project):
    invited = studies.add_translator(project)
    own = pools.make_pool(project, raters=[invited])
    other = pools.make_pool(project, "Other", protocol="esa")
    visitor = join(make_link(own)[1])
    member = visitor.member
    assert pools_for(member) == [own]
    with pytest.raises(Refused, match="for other raters"):
        draw(member, other)
    studies.assign(project)
    assert translators(project) == [invited]
    with pytest.raises(Refused, match="came by an open link"):
        reassign(invited.assignments.all(), member, "Sample")
    assert [work.campaign for work in member.assignments.all()] == [own]
    assert member.name not in studies.text_of(account_client(project).get(url("new-campaign", project)))


def test_a_correction_does_not_wait_for_someone_who_has_left(project, pool):
    visitor = join(make_link(pool, passages=1)[1])
    work = visitor.work
    visitor.work_through()
    correct(project, "Neu.", rate_again=True, position=1, document=work.document.name)
    assert visitor.work is None


@pytest.mark.parametrize("budget", [None, pools.budget(3)])
def test_whoever_has_rated_gets_the_checks_though_the_pool_runs_out_first(db, budget):
    project = pools.many_translations(3, [1, 2])
    add_exercise(project, "check", "doc2")
    pool = pools.make_pool(project, budget=budget)
    visitor = join(make_link(pool, passages=100_000, failed_checks_to_stop=1)[1])
    assert "attention checks were missed" in visitor.work_through(careless)


def test_a_participant_cannot_state_the_minutes_that_they_are_paid_for(project, pool):
    visitor = join(make_link(pool)[1])
    [answer] = studies.enter(visitor.work, {"minutes": 600})
    assert answer["outcome"] == "refused"
    assert visitor.work.minutes is None
    page = visitor.client.get(url("grid", project, visitor.work.key))
    assert 'class="finish field" hidden' in studies.text_of(page)


def test_coming_back_keeps_the_cookie_in_case_the_answer_is_lost(pool):
    _, token = make_link(pool)
    visitor = join(token)
    cookie = visitor.client.session.session_key
    visitor.client.post(address(token))
    assert visitor.client.session.session_key == cookie


def test_signing_out_asks_a_participant_first(project, pool):
    assert "You will need a personal link to come back" in join(make_link(pool)[1]).page()
    invited = studies.link_client(studies.add_translator(project))
    assert "data-confirm" not in studies.text_of(invited.get(url("my-work", project)))


def test_only_the_last_submission_stands_above_the_way_on(pool):
    visitor = join(make_link(pool, passages=3)[1])
    for _ in range(3):
        visitor.go_on()
        rate(visitor.work)
    above, below = visitor.page().split("Finish and get my code")
    assert (above.count("Take it back"), below.count("Take it back")) == (1, 2)


def test_the_coordinator_is_warned_of_a_check_that_one_score_throughout_would_pass(project):
    check = add_exercise(project, "check")
    client = account_client(project)
    warning = "Someone who gives 75 to every text would meet all these expectations"
    assert warning in studies.text_of(client.get(url("exercise", project, check.pk)))
    check.expectations.filter(pk=check.expectations.first().pk).update(ranges={"score": [80, 100]})
    assert "to every text" not in studies.text_of(client.get(url("exercise", project, check.pk)))
