"""Open links, and people who come by them."""

from datetime import timedelta
from urllib.parse import urlencode

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.rating.models import OpenLink, Participant
from annotation.rating.open_links.joining import find_open_link, wording_digest
from annotation.rating.open_links.platforms import ID_PARAMETERS, SUBMISSION_PARAMETERS
from annotation.rating.open_links.saved_links import create_link
from tests.support import studies


def make_link(campaign, name="Sample class", places=10, **terms):
    """The link, and the token of its address."""
    link = OpenLink(campaign=campaign, name=name, places=places, **terms)
    link.expires_at = timezone.now() + timedelta(days=1)
    return link, create_link(link)


def address(token, **query):
    return reverse("arrive", args=[token]) + (f"?{urlencode(query)}" if query else "")


def send_form(client, token, network="192.0.2.1", **entries):
    """A platform's parameters go in the address, and the rest in the form."""
    names = [name for name in entries if name in (*ID_PARAMETERS[:2], *SUBMISSION_PARAMETERS)]
    query = {name: entries.pop(name) for name in names}
    entries.setdefault("wording", wording_digest(find_open_link(token) or OpenLink()))
    return client.post(address(token, **query), entries, REMOTE_ADDR=network)


class Visitor:
    """Someone who has joined, with their browser."""

    def __init__(self, client):
        self.client = client
        self.member = Participant.objects.latest("pk").member

    @property
    def work(self):
        return self.member.assignments.open().first()

    def page(self):
        return studies.text_of(self.client.get(studies.url("my-work", self.member.project), follow=True))

    def go_on(self):
        return self.client.post(studies.url("go-on", self.member.project))

    def work_through(self, score=lambda name, position, number: 5):
        """Returns the page that they end on."""
        while self.work:
            studies.rate(self.work, score)
            self.go_on()
        return self.page()


def join(token, **entries):
    client = Client()
    response = send_form(client, token, **entries)
    assert response.status_code == 302, studies.text_of(response)
    return Visitor(client)
