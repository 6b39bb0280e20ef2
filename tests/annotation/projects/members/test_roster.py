"""Rosters as people paste them. test_inviting.py has the plainest."""

from decimal import Decimal

import pytest

from annotation.common.errors import Refused
from annotation.projects.members.inviting import Person
from annotation.projects.members.rates import read_rate
from annotation.projects.members.roster import read_roster
from tests.support.forms import click, filled_in
from tests.support.studies import account_client, text_of, url

ANNA = Person("Anna Sample", email="anna@example.org", rate=Decimal(25))


@pytest.mark.parametrize(
    "text",
    [
        "Translator\tE-mail\tRate\nAnna Sample\tanna@example.org\t€25",
        "Our team, spring\n\nName;E-mail address;Rate (EUR/h)\nAnna Sample;anna@example.org;25,00\nTotal;;25",
        "No.,Surname,First name,Phone,Email,Hourly rate,Notes\n1,Sample,Anna,555,anna@example.org,25,new",
        '\ufeffsep=,\n"full_name","email","fee"\n"Anna Sample","anna@example.org","25,00 €"',
        "Jméno\tPříjmení\tE-mail\tSazba\nAnna\tSample\tanna@example.org\t25,-",
        "Name;Vorname;E-Mail-Adresse;Honorar\nSample;Anna;anna@example.org;25\u00a0€",
        "Kääntäjä\tSähköposti\tPalkkio\nAnna Sample\tanna@example.org\t25 €",
        "| Name | Mail | Pay |\n|---|---|---|\n| Anna Sample | <anna@example.org> | EUR 25 |",
        "Name, Email, Expertise, Rate\nAnna Sample, anna@example.org, 25",
        "Name\tEmail\tExpertise\tRate\nAnna Sample\tanna@example.org\tn/a\t25\t\t",
        "Translators:\n1. Anna Sample - anna@example.org - €25/h",
        "• Anna Sample (anna@example.org) 25 euros per hour",
        "Anna Sample: anna@example.org 25",
        "Anna Sample €25, mailto:anna@example.org",
        "7\tAnna\tSample\tanna@example.org\t25.00",
        "anna@example.org\tAnna\tSample\t€ 25",
        '```csv\nName,Mail,Rate,Notes\n"Anna\r\nSample",anna@example.org,２５,"one\n\ntwo"\n```',
        "To: Anna Sample <anna@example.org>, 25",
    ],
)
def test_one_person_in_many_shapes(text):
    assert read_roster(text, Person(""), "EUR") == [ANNA]


@pytest.mark.parametrize(
    "name", ["Translator 1", "Bob 2", "Sample Student", "Anna Sample (agency)", "Anna-Marie O'Sample", "样本"]
)
def test_a_name_stays_whole(name):
    assert read_roster(name, Person("")) == [Person(name)]


def test_a_first_person_without_an_address_is_no_header():
    people = read_roster("Sample\tA\t-\nSample\tB\tb@example.org", Person(""))
    assert [person.name for person in people] == ["Sample A", "Sample B"]


@pytest.mark.parametrize(
    ("text", "amount", "unit"),
    [
        ("$25.50", "25.5", None),
        ("1 200 Kč/document", "1200", "document"),
        ("1,200.50", "1200.5", None),
        ("1.200,50 €", "1200.5", None),
        ("CHF 1'200", "1200", None),
        ("0,085 per segment", "0.085", "segment"),
        ("25 EUR an hour", "25", "hour"),
        ("25 hourly", "25", "hour"),
    ],
)
def test_rates(text, amount, unit):
    rate = read_rate(text)
    assert (rate.amount, rate.unit) == (Decimal(amount), unit)


def test_a_heading_or_a_column_gives_the_unit():
    [by_heading] = read_roster("Name\tRate per segment\nSample A\t0,40", Person(""))
    [by_column] = read_roster("Name\tRate\tUnit\nSample A\t9\tper document", Person(""))
    assert (by_heading.pay_unit, by_column.pay_unit) == ("segment", "document")


@pytest.mark.parametrize(
    ("text", "currency", "cause"),
    [
        ("Sample A, $25", "EUR", r"Line 1: This rate is in \$, but the project’s pay is in EUR"),
        ("Name;Rate (CZK)\nSample A;300", "€", "Line 2: This rate is in CZK"),
        ("Sample A, €25\nSample B, £20", "", "Line 2: This rate is in £, but an earlier one is in €"),
        ("Sample A, €0.08/word", "", "cannot be per “word”"),
        ("Name;Rate per word\nSample A;0.08", "", "cannot be per “word”"),
        ("Sample A; €1.200", "", "“€1.200” is not a rate"),
        ('"Sample\nA";1\n\nSample B;1,200', "", "Line 4: "),
        ("Sample A; €20-25", "", "“€20-25” is not a rate"),
        ("Sample A; +420 555 010 000", "", "is not a rate"),
        ("Name;Rate;Fee\nSample A;1;2", "", "“2” is a second rate"),
        ("Name;Expertise\nSample A;senior", "", "“senior” is no expertise"),
        ("Sample A, a@example.org, Prague", "", "“Prague” is no address"),
        ("Sample A\0, 12,5", "", "NUL"),
    ],
)
def test_what_is_ambiguous_is_named(text, currency, cause):
    with pytest.raises(Refused, match=cause):
        read_roster(text, Person(""), currency)


def test_the_preview_invites_no_one_and_says_what_was_passed_over(project):
    client = account_client(project)
    roster = "Team\nTranslator\tE-mail\tPhone\tRate\nAnna Sample\tanna@example.org\t555\t€25"
    preview = click(client, client.get(url("invite-many", project)), "Preview", roster=roster)
    for said in (
        "1 translator to invite",
        "per hour",
        "Line 1 is taken for a title",
        "Not read: “Phone”",
        "in €",
    ):
        assert said in text_of(preview)
    edited = click(client, preview, "Invite them all", roster=roster.replace("25", "30"))
    assert "no one has been invited yet" in text_of(edited)
    assert project.members.count() == 1

    request = filled_in(edited, "Invite them all")
    links = client.post(*request).context["links"]
    [(member, link)] = links.items()
    assert (member.name, member.rate) == ("Anna Sample", 30)
    assert link in text_of(client.post(*request))


def test_one_persons_rate_may_have_the_projects_currency(project):
    project.currency = "EUR"
    project.save()
    client = account_client(project)
    typed = {"name": "Sample A", "roles": "translator", "pay_unit": "hour"}
    assert "pay is in EUR" in text_of(client.post(url("people", project), typed | {"rate": "$9"}))
    client.post(url("people", project), typed | {"rate": "€9 per document"})
    assert project.members.filter(rate=9, pay_unit="document").exists()
