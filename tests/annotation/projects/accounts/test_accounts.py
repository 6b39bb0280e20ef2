import logging

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from annotation.projects.accounts import sign_up
from annotation.projects.members import inviting
from annotation.projects.members.changing import change_member
from annotation.projects.members.links import find_link, issue_link
from annotation.projects.models import Link, Member, Role, Token, User
from ortolan.serving.logs import TokenHidingFormatter
from tests.support.browsing import PASSWORD
from tests.support.studies import account_client, add_translator, link_client, make_project, text_of, url

SIGN_UP = {"name": "Sample Owner", "username": "Owner", "password": PASSWORD, "repeated": PASSWORD}


def test_the_models_and_the_migrations_agree(db):
    call_command("makemigrations", check=True, dry_run=True)


def test_the_setup_link_works_once(client, db):
    address = reverse("setup", args=[sign_up.setup_token()])
    assert "too short" in text_of(client.post(address, {**SIGN_UP, "password": "short", "repeated": "short"}))
    assert client.post(address, SIGN_UP).url == "/"
    assert client.post(address, {**SIGN_UP, "username": "second"}).status_code == 404
    assert [(user.username, user.is_owner) for user in User.objects.all()] == [("owner", True)]


def test_sign_in_ignores_case_and_locks_after_ten_wrong_passwords(client, db):
    sign_up.create_account(name="Sample", username="owner", password=PASSWORD)
    assert client.post(reverse("sign-in"), {"username": "OWNER", "password": PASSWORD}).status_code == 302
    client.logout()
    for attempt in range(10):
        client.post(reverse("sign-in"), {"username": ["Owner", "owner"][attempt % 2], "password": "wrong"})
    assert client.post(reverse("sign-in"), {"username": "owner", "password": PASSWORD}).status_code == 429


def test_changing_the_password(project):
    client = account_client(project)
    typed = {
        "old_password": PASSWORD,
        "new_password1": "another sample one",
        "new_password2": "another sample one",
    }
    assert "has been changed" in text_of(client.post(reverse("password"), typed, follow=True))
    assert User.objects.get().check_password("another sample one")


def test_fetching_a_link_changes_nothing_and_only_its_hash_is_kept(client, project):
    token = issue_link(add_translator(project))
    assert "Start" in text_of(client.get(reverse("join", args=[token])))
    assert client.get(url("my-work", project)).url.startswith("/sign-in/")
    assert token not in str(list(Link.objects.values()))


def test_a_new_link_signs_the_old_one_out(project):
    member = add_translator(project)
    client = link_client(member)
    assert client.get(url("my-work", project)).status_code == 200
    assert "/join/" in text_of(account_client(project).post(url("new-link", project, member.pk)))
    assert client.get(url("my-work", project)).status_code == 302


def test_a_link_reaches_neither_other_projects_nor_other_roles(project):
    member = add_translator(project, "Sample namesake")
    other = make_project(name="Other")
    add_translator(other, "Sample namesake")
    client = link_client(member)
    Member.objects.filter(pk=member.pk).update(roles=Role.values)
    assert client.get(url("my-work", project)).status_code == 200
    assert client.get(url("people", project)).status_code == 403
    assert client.get(url("my-work", other)).status_code == 404


def test_a_researcher_sets_a_password_through_the_link(client, project):
    [(_, token)] = inviting.invite(project, [inviting.Person("Sample researcher", [Role.RESEARCHER])])
    response = client.post(reverse("join", args=[token]), SIGN_UP, follow=True)
    assert response.redirect_chain[-1][0] == url("results", project)
    client.logout()
    client.post(reverse("join", args=[token]), {**SIGN_UP, "username": "second"})
    assert User.objects.count() == 1


def test_promotion_revokes_a_link_that_may_have_been_passed_around(project):
    member = add_translator(project)
    token = issue_link(member)
    assert change_member(member, inviting.Person(member.name, Role.values))
    assert find_link(token) is None


@pytest.mark.parametrize(
    "shape",
    [
        "/join/{}",
        "/setup/{}",
        "/reset/{}",
        "?next=%2Fjoin%2F{}",
        "Bearer ortolan_{}",
        "redis://:{}@redis:6379/0",
    ],
)
def test_logs_hold_no_secret(shape):
    record = logging.makeLogRecord({"msg": "At %s now", "args": (shape.format("ab" * 32),)})
    assert TokenHidingFormatter().format(record) == f"At {shape.format('***')} now"


def test_a_token_acts_as_its_account_until_it_is_revoked(project):
    browser = account_client(project)
    script = Client(enforce_csrf_checks=True)
    address = url("api-rounds", project)
    token = browser.post(reverse("tokens"), {"name": "Notebook"}).context["token"]
    headers = {"Authorization": f"Bearer {token}"}
    assert script.get(address).status_code == 401
    assert script.get(address, headers=headers).json() == {"results": [], "next": None}
    assert script.post(address, {}, "application/json", headers=headers).json() == {
        "detail": "name: Field required."
    }
    assert token not in text_of(browser.get(reverse("tokens"))) + str(list(Token.objects.values()))
    browser.post(reverse("tokens"), {"revoke": Token.objects.get().pk})
    assert script.get(address, headers=headers).status_code == 401
