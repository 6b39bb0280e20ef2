import copy
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.projects.members import inviting
from annotation.projects.members.links import find_link
from annotation.projects.models import SentForm
from ortolan.serving import repeated_forms
from tests.support import studies
from tests.support.browsing import PASSWORD
from tests.support.forms import filled_in
from tests.support.studies import account_client, add_translator, text_of, url


def tokens_in(response):
    return set(re.findall(r"/join/(\w+)/", text_of(response)))


@pytest.fixture
def new_link(project):
    """A coordinator, and the request that their click on “Make a new link” sends."""
    client = account_client(project)
    page = client.get(url("person", project, add_translator(project).pk))
    return client, filled_in(page, "Make a new link")


def test_a_reload_shows_the_same_link_which_stays_alive_and_is_not_stored_readably(new_link):
    client, request = new_link
    [token] = tokens_in(client.post(*request))
    assert tokens_in(client.post(*request)) == {token}
    assert find_link(token)
    assert token.encode() not in bytes(SentForm.objects.get().answer)


def test_the_form_of_a_page_that_is_opened_anew_acts_again(new_link):
    client, request = new_link
    [first] = tokens_in(client.post(*request))
    page = client.get(request[0].removesuffix("link/"))
    [second] = tokens_in(client.post(*filled_in(page, "Make a new link")))
    assert find_link(second)
    assert not find_link(first)


@pytest.mark.parametrize("since", ["an hour has passed", "they have signed out"])
def test_a_late_reload_neither_shows_the_link_nor_replaces_it(new_link, since):
    client, request = new_link
    [token] = tokens_in(client.post(*request))
    if since == "an hour has passed":
        SentForm.objects.update(sent_at=timezone.now() - timedelta(minutes=61))
    else:
        client.post(reverse("sign-out"))
    late = client.post(*request)
    assert late.status_code == 409
    assert "sent already" in text_of(late)
    assert not tokens_in(late)
    assert find_link(token)


def test_answers_are_erased_after_an_hour_and_forms_forgotten_after_a_month(db):
    for age in (timedelta(minutes=59), timedelta(minutes=61), timedelta(days=31)):
        SentForm.objects.create(entries=str(age), sent_at=timezone.now() - age, answer=b"page")
    repeated_forms.forget_old_forms()
    assert [bytes(sent.answer) for sent in SentForm.objects.order_by("pk")] == [b"page", b""]


def test_two_requests_that_race_invite_once_and_both_show_the_link(transactional_db, monkeypatch):
    project = studies.make_project([])
    client = account_client(project)
    request = filled_in(client.get(url("people", project)), "Invite", name="Sample Anna")
    second_waits = threading.Event()
    invite = inviting.invite
    stand_in = repeated_forms.waiting.stand_in
    monkeypatch.setattr(repeated_forms.waiting, "stand_in", lambda: second_waits.set() or stand_in())
    monkeypatch.setattr(inviting, "invite", lambda *given: second_waits.wait(60) and invite(*given))

    def send(_):
        tab = Client()
        tab.cookies = copy.deepcopy(client.cookies)
        try:
            return tokens_in(tab.post(*request))
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(send, range(2))
    assert first == second
    assert find_link(*first).member == project.members.get(name="Sample Anna")


def test_the_second_click_on_sign_in_is_signed_in_too(project):
    user = studies.account_for(project)
    client = Client(enforce_csrf_checks=True)
    request = filled_in(client.get(reverse("sign-in")), "Sign in", username=user.username, password=PASSWORD)
    before = copy.deepcopy(client.cookies)
    client.post(*request)
    client.cookies = before
    client.post(*request)
    assert client.get(url("people", project)).status_code == 200
    assert client.cookies["ortolan_session"]["httponly"]


def test_a_form_that_failed_can_be_sent_again(project, monkeypatch):
    client = account_client(project)
    request = filled_in(client.get(url("people", project)), "Invite", name="Sample Anna")

    def fail(*_):
        raise OperationalError("database or disk is full")

    for place, name in ((repeated_forms, "forget_old_forms"), (inviting, "invite")):
        with monkeypatch.context() as patch:
            patch.setattr(place, name, fail)
            assert client.post(*request).status_code == 503
    assert len(tokens_in(client.post(*request))) == 1


def test_other_entries_or_another_file_are_no_repeat(project):
    client = account_client(project)
    address, data = filled_in(client.get(url("upload", project)), "Preview")
    for word in ("eins", "eins", "zwei", "eins"):
        file = SimpleUploadedFile("more.csv", f"source,Delta\n{word},one\n".encode())
        client.post(address, data | {"file": file})
    assert project.uploads.count() == 3
