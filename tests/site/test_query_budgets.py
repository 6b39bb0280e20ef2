"""No page, list or download makes more queries for a larger project, or more than its budget."""

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.exchange.exports.registry import EXPORTS
from annotation.exchange.formats.choices import Choices
from annotation.exchange.formats.files import File
from annotation.exchange.importing import uploads
from annotation.exchange.models import UploadStep
from annotation.exchange.tables.registry import TABLES
from annotation.projects.accounts import sign_up
from annotation.projects.accounts.api_tokens import issue_token
from annotation.projects.models import User
from annotation.rating.campaigns.pool.drawing import draw
from scoring.rendering.figure_files import digest
from scoring.reports.requesting import parts
from tests.support import studies
from tests.support.open_links import join, make_link
from tests.support.panels import Panel
from tests.support.pools import budget, make_pool
from tests.support.urls import ALLOWED, OUTSIDE_PROJECTS, project_addresses

USUAL_BUDGET = 20
BUDGETS = {
    **dict.fromkeys(["round-text", "api-round-text"], 25),
    # These read many tables, each once.
    **dict.fromkeys(["downloads", "api-reports", "api-report"], 46),
    **dict.fromkeys(["campaign", "campaign-preview", "table coverage"], 30),
    "anonymise": 40,
    # With a pool, and with a second campaign's judgements.
    **dict.fromkeys(["assignments", "my-work"], 42),
    **dict.fromkeys(["pool", "export mt-metrics-eval"], 26),
    "export archive": 60,
    **dict.fromkeys(["report-zip", "api-report-zip"], 212),
}
# These need a secret in their address, and read one row.
BY_TOKEN = {"setup", "join", "arrive", "reset"}


class Study:
    """A project with `size` times as many of everything that a page could loop over."""

    def __init__(self, size):
        names = [*studies.NAMES, "Delta", "Epsilon"][: 2 + size]
        rows = studies.sample_rows(documents=8 * size, segments=7 + size, names=names)
        self.project = project = studies.make_project(rows, f"Study of size {size}")
        translations = list(project.translations.all())
        for document in project.documents.reverse()[:size]:
            self.exercise = studies.add_exercise(document, "check", range(1, 3), translations)
        self.raters = [studies.add_translator(project, rate=10) for _ in range(2 * size)]
        studies.assign(project)
        self.rate()
        self.pool = make_pool(project, budget=budget(500, "money"), aim="best")
        for rater in self.raters * 2:
            studies.rate(draw(rater, self.pool))
        self.open_link, token = make_link(self.pool, rate=10, questions="Town?")
        self.participants = [join(token, answer_1="Sampleton") for _ in range(2 * size)]
        for number in range(size):
            self.import_scores(rows, f"scores {number}.csv")
            self.panel = Panel(project, creators=1 + size, documents=2 * size, name=f"ORT {number}")
            self.panel.agree().adopt("A better wording.")
        self.drafting = Panel(project, creators=1 + size, drafts=(), documents=2 * size, name="In drafting")
        studies.analyse(project)
        studies.analyse(project, "pools")
        # Drawing them would be most of this test's time.
        figures = [figure for report in project.reports.all() for figure in parts(report, "figures")]
        for key in set(map(digest, figures)):
            project.drawings.create(digest=key, svg=b"<svg/>")
        self.upload = uploads.receive(project, [(1, File.of("more.csv", studies.as_csv(rows)))])
        uploads.ask(self.upload, UploadStep.PREVIEW, Choices())

    def rate(self):
        """Each rater submits half of their work, and has begun the rest."""
        for rater in self.raters:
            for place, assignment in enumerate(rater.assignments.filter(exercise=None).order_by("document")):
                studies.enter(assignment, {"comment/1": "A remark.", "edit/1/1": "A post-edit."})
                studies.rate(assignment, lambda name, position, number: number, submit=place % 2 == 0)

    def import_scores(self, rows, file_name):
        documents = sorted({row[0] for row in rows[1:]})
        scores = [[document, 1, name, len(name)] for document in documents for name in studies.NAMES]
        studies.import_file(self.project, [["document", "segment", "system", "score"], *scores], file_name)

    def known(self):
        project = self.project
        report = project.reports.get(kind="ratings")
        report.settings["files"] = {"quality-1": {}}
        report.save()
        return {
            "round_id": self.panel.round.pk,
            "text_id": self.panel.key,
            "key": self.raters[0].assignments.filter(exercise=None).earliest("document").key,
            "assignment_id": self.raters[0].assignments.first().pk,
            "member_id": self.raters[0].pk,
            "document_id": project.documents.first().pk,
            "segment_id": project.documents.first().segments.first().pk,
            "translation_id": project.translations.first().pk,
            "upload_id": self.upload.pk,
            "set_id": project.judgement_sets.first().pk,
            "campaign_id": project.campaigns.first().pk,
            "handout_id": project.campaigns.first().handouts.get().pk,
            "exercise_id": self.exercise.pk,
            "link_id": self.open_link.pk,
            "report_id": report.pk,
            "table_id": project.phrase_tables.create(name="table", size=0, content=b"").pk,
            "part": "quality-1",
            "image": "svg",
            "table": "quality",
            "extension": "csv",
            "export": "tmx",
        }

    def addresses(self):
        project = self.project
        known = self.known()
        addresses = project_addresses(project, known)
        for name, kind in (("tuning-files", "inputs"), ("oracle-steps", "oracle")):
            addresses[name] = studies.url(name, project, project.reports.create(kind=kind, key=kind).pk)
        tuning_set = project.reports.get(kind="inputs")
        addresses["api-tuning-files"] = studies.url("api-tuning-files", project, tuning_set.pk)
        for name in ("pool", "api-pool"):
            addresses[name] = studies.url(name, project, self.pool.pk)
        for name in ("draft", "api-draft"):
            addresses[name] = self.drafting.url(name)
        for name in OUTSIDE_PROJECTS - BY_TOKEN:
            addresses[name] = reverse(name)
        for name in TABLES:
            addresses[f"table {name}"] = studies.url("download", project, name, "csv")
        for name in EXPORTS:
            addresses[f"export {name}"] = studies.url("export", project, name)
        addresses["export archive"] += "?without_sealed_drafts=true"
        addresses["export workbook"] += f"?rater={self.raters[0].pseudonym}"
        return addresses

    def clients(self, owner):
        as_owner = Client()
        as_owner.force_login(owner, sign_up.BACKEND)
        return {
            "owner": as_owner,
            "rater": studies.link_client(self.raters[0]),
            "creator": studies.link_client(self.panel.members[0]),
            "drafter": studies.link_client(self.drafting.members[0]),
        }


def count_queries(study, owner):
    """By the name of the address and the visitor, for each request that is answered."""
    counts = {}
    addresses = study.addresses()
    for visitor, client in study.clients(owner).items():
        for name, address in addresses.items():
            # The first request may fill a cache, such as a report's figures.
            client.get(address).getvalue()
            with CaptureQueriesContext(connection) as queries:
                response = client.get(address)
                response.getvalue()
            if response.status_code in (200, 302, 405) and "/sign-in/" not in response.get("Location", ""):
                counts[name, visitor] = len(queries)
    return counts


def test_queries_stay_within_their_budgets_at_two_sizes(db):
    owner = User.objects.create(name="Sample Owner", username="owner", is_owner=True)
    issue_token(owner, "First")
    small = count_queries(Study(size=1), owner)
    issue_token(owner, "Second")
    large = count_queries(Study(size=2), owner)

    answered = {name for name, _ in large}
    everything = {*ALLOWED, *OUTSIDE_PROJECTS, *(f"table {name}" for name in TABLES)}
    everything |= {f"export {name}" for name in EXPORTS}
    grown = {key: (small.get(key), count) for key, count in large.items() if count > small.get(key, 0)}
    over_budget = {key: count for key, count in small.items() if count > BUDGETS.get(key[0], USUAL_BUDGET)}
    assert everything - answered == BY_TOKEN
    assert grown == {}
    assert over_budget == {}, str(over_budget)
