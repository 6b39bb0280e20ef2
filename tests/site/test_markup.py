"""Markup in what people type stays text, wherever it goes."""

import io
import re
import zipfile

import pytest
from lxml import etree

from annotation.consensus.actions import rounds
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole
from annotation.exchange.exports.registry import EXPORTS
from annotation.exchange.tables.registry import TABLES
from annotation.projects.accounts import sign_up
from annotation.projects.lifecycle import ProjectDetails, change_project
from annotation.projects.members.links import issue_link
from annotation.projects.rubric import Rubric
from annotation.rating.campaigns.reminders import remind
from tests.support import studies
from tests.support.studies import text_of
from tests.support.urls import project_addresses

MARKUP = '=<xss a="1">\'</script>$\\input{x}$&%_'


def marked(text):
    return f"{MARKUP} {text}"


@pytest.fixture
def visits(db, client):
    """The answers of every page and download, for an owner who also translates."""
    names = [marked(each) for each in studies.NAMES]
    _, *rows = studies.sample_rows(3)
    project = studies.make_project(
        [["document", "source", *names], *(list(map(marked, each)) for each in rows)]
    )
    rubric = Rubric.from_lines(f"<xss>$_%: {MARKUP}\nOverall: {MARKUP}", 0, 6)
    change_project(project, ProjectDetails(marked("study"), "de", "en", MARKUP, rubric, "<xss>"))
    people = [
        studies.add_translator(project, marked(at), email=f"{at}@example.org", rate=1) for at in range(2)
    ]
    user = sign_up.create_account(
        name=MARKUP, username="<xss>", password="x", is_owner=True, member=people[0]
    )
    client.force_login(user, sign_up.BACKEND)
    exercise = studies.add_exercise(
        project.documents.last(), "practice", range(1, 3), list(project.translations.all())
    )
    issue_link(people[1], MARKUP)
    studies.assign(project)
    for member in people:
        for assignment in member.assignments.filter(exercise=None):
            studies.enter(assignment, {"comment/1": MARKUP, "edit/1/1": MARKUP})
            studies.rate(
                assignment, lambda name, position, number, member=member: names.index(name) + member.pk % 2
            )
    plan = rounds.RoundPlan(
        marked("round"), list(project.documents.all()[:1]), dict.fromkeys(people, PanelRole.CREATOR)
    )
    round = rounds.open_round(project, plan, Actor(coordinator=MARKUP))
    studies.analyse(project)
    known = {
        "round_id": round.pk,
        "text_id": round.texts.get().pk,
        "key": people[0].assignments.filter(exercise=None).first().key,
        "member_id": people[1].pk,
        "document_id": project.documents.first().pk,
        "translation_id": project.translations.first().pk,
        "exercise_id": exercise.pk,
        "report_id": project.reports.get(kind="ratings").pk,
    }
    addresses = list(project_addresses(project, known).values())
    addresses += [studies.url("download", project, name, "csv") for name in TABLES]
    addresses += [studies.url("export", project, name) + f"?rater={people[0].pseudonym}" for name in EXPORTS]
    return project, {
        each: client.get(each, follow=True) for each in ["/", "/status/", "/password/", *addresses]
    }


def files_of(name, response):
    content = response.getvalue()
    if not content.startswith(b"PK"):
        return {name: content}
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {each: archive.read(each) for each in archive.namelist()}


def test_in_pages_figures_latex_exports_file_names_and_emails(visits, mailoutbox):
    project, answers = visits
    kinds = set()
    for address, response in answers.items():
        assert response.status_code in (200, 404, 405), address
        assert response["X-Content-Type-Options"] == "nosniff"
        name = response.get("Content-Disposition", "")
        assert not re.search(r"[<>\\/]", name), name
        if "html" in response["Content-Type"]:
            assert "<xss" not in text_of(response), address
            continue
        for path, content in files_of(name.rstrip('"'), response).items():
            assert not re.search(r"[<>\\]|^/|\.\./", path), path
            kinds.add(kind := path.rpartition(".")[2])
            if kind in ("svg", "xml", "tmx", "xlf", "xliff"):
                assert not etree.fromstring(content).xpath(
                    "//*[local-name() = 'xss' or local-name() = 'f'][contains(., 'xss') or @a]"
                ), path
            assert kind != "html" or b"<xss" not in content, path
            assert kind != "tex" or b"\\input{" not in content, path
            assert kind != "csv" or not re.search(rb'(?m)(^|,)"?=<xss', content), path
    assert {"svg", "tex", "csv", "tmx", "xml", "html"} <= kinds
    assert sum("&lt;xss" in text_of(each) for each in answers.values() if not each.streaming) > 30

    remind(project, "https://example.org", MARKUP)
    assert [each.message().get_content_type() for each in mailoutbox] == ["text/plain"] * 2
    assert MARKUP in mailoutbox[0].subject
