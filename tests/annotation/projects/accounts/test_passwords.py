"""Forgotten passwords, and the limits on guessing."""

import io
import re

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from annotation.projects.accounts import sign_in_limits, sign_up
from annotation.projects.accounts.api_tokens import issue_token
from annotation.projects.accounts.password_reset import reset_link
from annotation.projects.members.links import issue_link
from annotation.projects.members.removing_accounts import reset_password
from annotation.projects.models import Event, User
from tests.support.browsing import PASSWORD
from tests.support.forms import click
from tests.support.services import eventually
from tests.support.studies import account_client, account_for, add_translator, make_project, text_of, url

NEW = dict.fromkeys(["new_password1", "new_password2"], "another sample one")


def reset_by(link):
    client = Client()
    form = client.get(link[link.index("/reset/") :], follow=True)
    return text_of(client.post(form.request["PATH_INFO"], NEW, follow=True))


def sign_in(client, username, password=PASSWORD):
    return client.post(reverse("sign-in"), {"username": username, "password": password}).status_code


def test_the_owner_gets_back_in_without_email_by_a_link_that_works_once(db):
    sign_up.create_account(name="Sample Owner", username="owner", password=PASSWORD, is_owner=True)
    stolen = Client()
    assert sign_in(stolen, "owner") == 302
    call_command("account-link", stdout=(printed := io.StringIO()), stderr=io.StringIO())
    assert "has been changed" in reset_by(printed.getvalue().strip())
    assert "no longer works" in reset_by(printed.getvalue().strip())
    assert User.objects.get().check_password("another sample one")
    assert stolen.get("/").status_code == 302


def test_a_letter_goes_only_to_the_address_that_is_the_user_name(project, settings, mailoutbox, client):
    settings.SENDS_EMAIL = True
    settings.ALLOWED_HOSTS = ["*"]
    member = add_translator(project, email="set-by-a-coordinator@example.org")
    sign_up.create_account(name="Sample", username="own@example.org", password=PASSWORD, member=member)
    for typed in (member.email, "unknown@example.org", "\0", *["Own@example.org"] * 5):
        answer = client.post(reverse("forgotten"), {"username": typed}, headers={"Host": "forged.example"})
        assert "on its way" in text_of(answer)
    eventually(lambda: len(mailoutbox) >= sign_in_limits.RESET_LETTERS)
    assert [each.to for each in mailoutbox] == [["own@example.org"]] * sign_in_limits.RESET_LETTERS
    assert "forged" not in mailoutbox[0].body
    assert "has been changed" in reset_by(re.search(r"http\S+", mailoutbox[0].body)[0])


def test_whoever_had_their_password_removed_can_have_their_user_name_again(project):
    user = account_for(project)
    member = user.memberships.get()
    reset_password(member, "Sample")
    sign_up.create_account(name="Sample", username=user.username, password=PASSWORD, member=member)
    assert User.objects.count() == 1


def test_wrong_passwords_from_a_shared_address_lock_out_neither_others_nor_a_known_browser(project):
    victim = account_for(project)
    other = account_for(project)
    own_browser = Client()
    sign_in(own_browser, victim.username)
    own_browser.post(reverse("sign-out"))
    guesser = Client()
    sign_in(guesser, other.username)
    for _ in range(10):
        sign_in(guesser, victim.username, "wrong")
    assert sign_in(Client(), victim.username) == 429
    assert (sign_in(Client(), other.username), sign_in(own_browser, victim.username)) == (302, 302)


@pytest.mark.parametrize("page", ["join", "setup"])
def test_guessing_links_is_limited_and_keeps_no_one_out(project, client, page):
    link = reverse("join", args=[issue_link(add_translator(project))])
    statuses = [
        client.get(reverse(page, args=[f"{at:064}"])).status_code
        for at in range(sign_in_limits.WRONG_LINKS + 1)
    ]
    assert statuses == [404] * sign_in_limits.WRONG_LINKS + [429]
    assert Client().post(link).status_code == 302


def test_one_link_cannot_open_sessions_without_end(project):
    busy, other = (reverse("join", args=[issue_link(add_translator(project))]) for _ in range(2))
    statuses = [Client().post(busy).status_code for _ in range(sign_in_limits.STARTS_OF_A_LINK + 1)]
    assert (statuses[-2:], Client().post(other).status_code) == ([302, 429], 302)


def signed_in(user):
    client = Client()
    client.force_login(user, sign_up.BACKEND)
    return client


def api_status(token):
    return Client().get(reverse("api-projects"), headers={"Authorization": f"Bearer {token}"}).status_code


@pytest.mark.parametrize("way", ["changing", "resetting"])
def test_a_new_password_revokes_that_accounts_api_tokens(project, way):
    user = account_for(project)
    tokens = [issue_token(user, "Own"), issue_token(account_for(project), "Another's")]
    if way == "changing":
        page = text_of(
            signed_in(user).post(reverse("password"), {"old_password": PASSWORD, **NEW}, follow=True)
        )
    else:
        page = reset_by(reset_link(user))
    assert "1 API token was revoked" in page
    assert list(map(api_status, tokens)) == [401, 200]
    assert Event.objects.filter(project=None, text=f"Changed the password of account {user.pk}.").exists()


@pytest.fixture
def in_two_projects(project):
    """A member of `project` whose account is in another too."""
    other = make_project([], "Other")
    user = account_for(other)
    member = add_translator(project, roles=["researcher"])
    sign_up.claim_membership(member, user)
    member.refresh_from_db()
    return member, other


def test_a_coordinator_of_one_project_can_only_part_someone_from_a_shared_account(project, in_two_projects):
    member, other = in_two_projects
    user = member.user
    client = account_client(project)
    refused = client.post(url("reset-account", project, member.pk), follow=True)
    assert "a project that you do not coordinate" in text_of(refused)
    assert "Other" not in text_of(refused)
    [link] = click(client, refused, "Part them from the account").context["links"].values()
    log = " ".join(project.events.values_list("text", flat=True))
    assert "It keeps its password, but no longer opens this project." in log
    assert "Removed the password" not in log
    assert sign_in(old := Client(), user.username) == 302
    assert [old.get(url("results", each)).status_code for each in (project, other)] == [404, 200]

    typed = {"name": "Sample", "username": "anew", "password": PASSWORD, "repeated": PASSWORD}
    (new := Client()).post(link, typed)
    assert [new.get(url("results", each)).status_code for each in (project, other)] == [200, 404]


def test_whoever_coordinates_both_projects_resets_the_password_for_both(project, in_two_projects):
    member, other = in_two_projects
    token = issue_token(member.user, "Sample")
    session = signed_in(member.user)
    coordinator = account_for(project)
    sign_up.claim_membership(add_translator(other, roles=["coordinator"]), coordinator)
    client = signed_in(coordinator)
    link = click(client, client.get(url("person", project, member.pk)), "Reset the password").context["link"]
    assert sign_in(Client(), member.user.username) == 200
    assert (api_status(token), session.get("/").status_code) == (401, 302)
    for each in (project, other):
        assert each.events.filter(text__startswith="Removed the password", actor=coordinator.name).exists()
    assert "has been changed" in reset_by(link)
    assert sign_in(Client(), member.user.username, NEW["new_password1"]) == 302
    assert member.user.memberships.count() == 2


def test_no_coordinator_resets_the_owners_password(project):
    member = add_translator(project)
    sign_up.create_account(
        name="Sample Owner", username="owner", password=PASSWORD, is_owner=True, member=member
    )
    account_client(project).post(url("reset-account", project, member.pk))
    assert sign_in(Client(), "owner") == 302
