"""Forgotten passwords, and the limits on guessing."""

import io
import re

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from annotation.projects.accounts import sign_in_limits, sign_up
from annotation.projects.members.links import issue_link
from annotation.projects.members.removing_accounts import reset_password
from annotation.projects.models import User
from tests.support.browsing import PASSWORD
from tests.support.services import eventually
from tests.support.studies import account_for, add_translator, text_of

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
