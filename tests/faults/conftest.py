import io
import json
import threading
import time
from collections import Counter
from contextlib import ExitStack

import pandas as pd
import pytest

from tests.support import services, studies
from tests.support.raters import CATEGORIES, Rater, segment_scores

SEGMENTS = 1500
LANGUAGES = ["--source-lang", "de", "--target-lang", "en"]


class Typist(threading.Thread):
    """Like the page's outbox, it sends a batch until it is acknowledged, and never again after that."""

    def __init__(self, link):
        super().__init__(daemon=True)
        self.rater, self.acknowledged, self.failures = Rater(link), 0, Counter()
        self.stopping, self.has_ended = threading.Event(), False
        self.start()

    def run(self):
        while self.acknowledged < SEGMENTS and not self.stopping.wait(0.1):
            position = self.acknowledged + 1
            body = self.rater.batch(segment_scores(position, 1, position % 7) | {"active": 60})
            while (status := self.rater.post(body)) != 200:
                self.failures[status] += 1
                time.sleep(0.1)
            self.acknowledged = position
        self.has_ended = True


class Drill:
    """An installation, with ways to put it under load and to check what it kept."""

    def __init__(self, site, stack):
        self.site, self.stack, self.typists = site, stack, []
        self.postgresql = self.redis = None
        self.query = site.query

    def start(self, *arguments):
        return self.stack.enter_context(self.site.started(*arguments))

    def start_web(self):
        self.site.serve(command="web" if self.redis else "serve")

    def add_study(self, name, segments, raters, translations=("Alpha",)):
        (self.site.folder / "texts.csv").write_bytes(
            studies.as_csv(studies.sample_rows(1, segments, translations))
        )
        self.site.run("import", name, "texts.csv", *LANGUAGES)
        links = [
            self.site.run("invite", name, f"Sample {at}", "--url", self.site.url).strip()
            for at in range(raters)
        ]
        self.site.run("assign", name)
        return links

    def start_typing(self):
        self.typists = list(map(Typist, self.add_study("typing", SEGMENTS, 4)))
        self.see_typing_go_on()

    def see_typing_go_on(self):
        before = [each.acknowledged for each in self.typists]
        services.eventually(
            lambda: all(
                each.acknowledged >= count + 3 for each, count in zip(self.typists, before, strict=True)
            ),
            60,
        )

    def failures(self):
        return sum((each.failures for each in self.typists), Counter())

    def check_saves(self):
        """Each save adds a minute to a counter, which shows one that was applied twice."""
        for each in self.typists:
            each.stopping.set()
        services.eventually(lambda: all(each.has_ended for each in self.typists), 60)
        rows, documents = (
            self.table("typing", f"{each}-ratings", "--include-unfinished")
            for each in ("segment", "document")
        )
        for number, typist in enumerate(self.typists, 1):
            own = rows[rows["rater"] == f"rater-{number:02}"].dropna(subset=CATEGORIES)
            assert list(own["segment"]) == list(range(1, typist.acknowledged + 1))
            assert own[CATEGORIES].eq(own["segment"] % 7, axis=0).all(axis=None)
        assert list(documents.sort_values("rater")["active_minutes"]) == [
            each.acknowledged for each in self.typists
        ]

    def table(self, *arguments):
        return pd.read_csv(io.StringIO(self.site.run("export", *arguments)))

    def submit(self, link):
        """Of a study with one segment and one translation. Returns the seconds that it took."""
        rater = Rater(link)
        rater.save(segment_scores(1, 1) | {f"total/1/{key}": 5 for key in CATEGORIES})
        started = time.monotonic()
        assert rater.post(b"{}", "submit/") == 200
        return time.monotonic() - started

    def see_results_catch_up(self, slug, submitted):
        def counted():
            found = self.query(
                "select cast(settings as text) from scoring_report join projects_project on "
                f"project_id = projects_project.id where slug = '{slug}' and kind = 'ratings'"
            )
            return [json.loads(each).get("submitted") for (each,) in found]

        services.eventually(lambda: counted() == [submitted], 150)
        self.see_jobs_end()

    def see_jobs_end(self):
        services.eventually(
            lambda: not self.query("select 1 from jobs_job where state in ('queued', 'running')"), 240
        )
        assert self.query("select kind, error from jobs_job where state = 'failed'") == []


@pytest.fixture
def embedded(tmp_path):
    with ExitStack() as stack:
        yield Drill(stack.enter_context(services.Installation(tmp_path)), stack)


@pytest.fixture
def team(embedded):
    drill, enter = embedded, embedded.stack.enter_context
    drill.postgresql, drill.redis = enter(services.PostgreSQL(durable=True)), enter(services.Redis())
    drill.site.environment |= {"DATABASE_URL": drill.postgresql.url, "REDIS_URL": drill.redis.url}
    return drill


@pytest.fixture(params=["embedded", "team"])
def either(request):
    return request.getfixturevalue(request.param)
