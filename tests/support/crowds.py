"""Raters who draw from a pool over HTTP, as their pages do, and try again while the server is away."""

import http.client
import io
import json
import random
import threading
import time

import pandas as pd
from lxml import html

from tests.support.raters import Rater
from tests.support.services import eventually

INVITE_MANY = """
from annotation.projects.lifecycle import project_called
from annotation.projects.members.inviting import Person, invite
people = [Person(f"Sample {{number}}") for number in range({})]
print(*(token for _, token in invite(project_called("study"), people)))
"""


def invite_many(site, count):
    """To the project `study`. Gives their links."""
    return [
        f"{site.url}/join/{token}/"
        for token in site.run("shell", "-v0", "-c", INVITE_MANY.format(count)).split()
    ]


def open_wmt24_pool(site, data, *options):
    """Its 16 systems, three to a screen."""
    texts = data / "wmt24/txt"
    site.run("import", "study", texts, "--source-lang", "en", "--target-lang", "cs")
    systems = [path.stem for path in (texts / "system-outputs/en-cs").iterdir()]
    design = ["--translations", *systems, "--protocol", "da", "--per-screen", 3, "--passage-words", 100]
    site.run("assign", "study", "--pool", *design, *options)


class ServerAway(Exception):
    pass


class PoolRater(threading.Thread):
    """`pause` gives the seconds that a passage takes."""

    def __init__(self, link, pause):
        super().__init__(daemon=True)
        self.rater = Rater(link)
        self.my_work = self.rater.path
        self.pause = pause
        self.submitted = set()
        self.failures = 0
        # The seconds from pressing “Next passage” until its grid has arrived.
        self.waits = []
        self.has_ended = False

    def request(self, method, path, body=None, **headers):
        connection = self.rater.connection
        try:
            connection.request(method, path, body, self.rater.headers | headers)
            response = connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException):
            connection.close()
            raise ServerAway from None
        assert response.status in (200, 302), (path, response.status, content[:300])
        if response.status == 302:
            return self.request("GET", response.getheader("Location"))
        return path, content

    def next_grid(self):
        """Its address and its page, or None once nothing is offered."""
        page = html.fromstring(self.request("GET", self.my_work)[1])
        for link in page.xpath("//a[text() = 'Continue']/@href"):
            return self.request("GET", link)
        for form in page.xpath("//form[button = 'Next passage']"):
            started = time.perf_counter()
            token = f"csrfmiddlewaretoken={form.fields['csrfmiddlewaretoken']}"
            grid = self.request(
                "POST", form.action, token, **{"Content-Type": "application/x-www-form-urlencoded"}
            )
            self.waits.append(time.perf_counter() - started)
            return grid
        return None

    def rate(self, path, page):
        grid = json.loads(html.fromstring(page.decode()).get_element_by_id("page-data").text)
        scores = {
            f"score/{segment['position']}/{column}/score": random.Random(text).randint(40, 100)
            for segment in grid["segments"]
            for column, text in enumerate(segment["texts"], 1)
        }
        time.sleep(self.pause())
        self.request("POST", f"{path}values/", self.rater.batch(scores))
        self.request("POST", f"{path}submit/", b"{}")
        self.submitted.add(path)

    def run(self):
        time.sleep(self.pause())
        while not self.has_ended:
            try:
                grid = self.next_grid()
                if grid and grid[0] != self.my_work:
                    self.rate(*grid)
                self.has_ended = grid is None
            except ServerAway:
                self.failures += 1
                time.sleep(0.2 + self.pause())


def wait_for_submissions(raters, count):
    def has_enough():
        assert any(rater.is_alive() for rater in raters)
        return sum(len(rater.submitted) for rater in raters) >= count

    eventually(has_enough, 300)


def check_pool(site, raters, budget):
    """Gives the judgements that were bought."""
    assert all(rater.has_ended for rater in raters)
    stored = dict(site.query("select key, status from rating_assignment"))
    assert set(stored.values()) == {"submitted"}
    assert {path.split("/")[-2] for rater in raters for path in rater.submitted} <= stored.keys()
    coverage = pd.read_csv(io.StringIO(site.run("export", "study", "coverage")))
    assert coverage["counted"].max() == 1
    by_passage = coverage.groupby(["document", "first_segment"])["counted"].mean()
    # Only where the budget ran out may a passage be half done.
    assert by_passage.between(0, 1, "neither").sum() <= 3
    judgements = pd.read_csv(io.StringIO(site.run("export", "study", "judgements")))
    assert not judgements.duplicated(["document", "segment", "translation"]).any()
    assert judgements["translation"].nunique() == 16
    assert 0.9 * budget < len(judgements) <= budget
    return len(judgements)
