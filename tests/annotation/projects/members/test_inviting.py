import email
import email.policy
import re
from decimal import Decimal

import pytest
from aiosmtpd.controller import Controller

from annotation.common.errors import Refused
from annotation.projects.members.inviting import Person
from annotation.projects.members.links import find_link, revoke_links
from annotation.projects.members.roster import read_roster
from tests.support import studies
from tests.support.services import free_port
from tests.support.studies import account_client, text_of, url


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sample A\r\n\r\nSample B ", [Person("Sample A"), Person("Sample B")]),
        ("Name\tE-mail\nSample\tA\ta@example.org", [Person("Sample A", email="a@example.org")]),
        ("Sample A, Student, 12,50", [Person("Sample A", expertise="student", rate=Decimal("12.5"))]),
        ("Sample, A; 20; layman", [Person("Sample, A", expertise="layman", rate=Decimal(20))]),
        ("Sample A a@example.org", [Person("Sample A", email="a@example.org")]),
        ("a@example.org", [Person("a@example.org", email="a@example.org")]),
        (
            '"Sample, A" <a@example.org>; Sample B <b@example.org>',
            [Person("Sample, A", email="a@example.org"), Person("Sample B", email="b@example.org")],
        ),
    ],
)
def test_lists_as_people_paste_them(text, expected):
    assert read_roster(text, Person("")) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Sample A\nSample B, profesional", "Line 2: Is “profesional” meant to be professional"),
        ("Sample A, Sample B", "several names"),
        ("Sample A, a@example", "not an e-mail address"),
        ("Sample A; 1,200", "not a rate"),
        ("Sample A\nsample  a", "twice"),
        ("a@example.org, b@example.org", "a second email"),
        ("Name, Email", "names no one"),
    ],
)
def test_ambiguous_lists_name_the_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        read_roster(text, Person(""))


def test_a_list_is_invited_whole_or_not_at_all(project):
    client = account_client(project)
    studies.add_translator(project, "Sample C")
    assert "already in this" in text_of(
        client.post(url("invite-many", project), {"roster": "Sample A\nSample C"})
    )
    assert project.members.count() == 2
    typed = {"roster": "=Sample A\nSample B, student, 30", "expertise": "layman", "rate": "12,5"}
    page = client.post(url("invite-many", project), typed)
    assert [find_link(link.split("/")[-2]).member for link in page.context["links"].values()] == [
        *page.context["links"]
    ]
    assert [(each.expertise, each.rate) for each in page.context["links"]] == [
        ("layman", 12.5),
        ("student", 30),
    ]
    assert page.context["all_links"].startswith("'=Sample A\t")


@pytest.fixture
def mailbox(settings):
    letters = []

    class Handler:
        async def handle_RCPT(self, server, session, envelope, address, options):
            if address.startswith("nobody"):
                return "550 No such user here"
            envelope.rcpt_tos.append(address)
            return "250 OK"

        async def handle_DATA(self, server, session, envelope):
            letters.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    server = Controller(Handler(), "127.0.0.1", free_port(), server_hostname="localhost")
    server.start()
    settings.SENDS_EMAIL = True
    settings.EMAIL_HOST = "127.0.0.1"
    settings.EMAIL_PORT = server.port
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    yield letters
    server.stop()


def holder(letter):
    return find_link(re.search(r"/join/(\w+)/", letter.get_content())[1]).member.name


def test_invitations_and_reminders_carry_links_that_work(project, mailbox):
    client = account_client(project)
    roster = "Sample Á, a@example.org\nSample B, b@example.org\nSample C, c@example.org\nSample D"
    assert "E-mailed 3 people" in text_of(
        client.post(url("invite-many", project), {"roster": roster, "send": "on"})
    )
    assert [(letter["To"], holder(letter)) for letter in mailbox[:1]] == [("a@example.org", "Sample Á")]
    studies.assign(project)
    for assignment in project.members.get(name="Sample B").assignments.all():
        studies.rate(assignment)
    revoke_links(project.members.get(name="Sample C"))
    client.post(url("remind", project))
    [reminder] = mailbox[3:]
    assert "2 documents left" in reminder.get_content()
    assert holder(reminder) == holder(mailbox[0]) == "Sample Á"


def test_the_link_is_still_shown_when_the_mail_server_is_down(project, mailbox, settings):
    settings.EMAIL_PORT = free_port()
    typed = {"name": "Sample A", "email": "a@example.org", "roles": "translator", "send": "on"}
    page = text_of(account_client(project).post(url("people", project), typed))
    assert "The e-mail to Sample A failed" in page
    assert "/join/" in page
    assert "could not be reached" in page
    assert "Errno" not in page


def test_a_refused_address_is_told_in_words_and_the_others_get_their_letters(project, mailbox):
    roster = "Sample A, nobody@example.org\nSample B, b@example.org"
    page = account_client(project).post(url("invite-many", project), {"roster": roster, "send": "on"})
    assert (
        "E-mailed 1 person. The e-mail to Sample A failed: the mail server refused the address. "
        "It said “No such user here”."
    ) in text_of(page)
    assert project.events.filter(text__startswith="E-mailed").get().text.endswith("Sample B (rater-03).")
