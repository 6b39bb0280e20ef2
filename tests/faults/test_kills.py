import os
import signal
import time

import pytest

from tests.faults.conftest import LANGUAGES
from tests.support import services, studies


def test_the_web_process_is_killed_in_mid_save(either):
    either.start_web()
    either.start_typing()
    for _ in range(5):
        either.site.kill()
        services.eventually(lambda: not either.site.is_listening())
        either.start_web()
        either.see_typing_go_on()
    assert either.failures()[0] >= 5
    either.check_saves()


def test_one_of_several_web_processes_is_killed_and_comes_back(team):
    team.start_web()
    team.start_typing()

    def others():
        return [
            each
            for each, command in services.children(team.site.server.pid).items()
            if "spawn_main" in command
        ]

    [killed] = others()
    os.kill(killed, signal.SIGKILL)
    services.eventually(lambda: others() not in ([], [killed]))
    team.see_typing_go_on()
    team.check_saves()


def test_a_worker_is_killed_in_mid_job(team, data):
    team.site.run("import", "study", data / "ort/ort_wmt.json")
    worker = team.start("worker")
    services.eventually(lambda: team.query("select 1 from jobs_chunk where is_claimed"), 120)
    os.killpg(worker.pid, signal.SIGKILL)
    team.start("worker")
    team.see_jobs_end()
    assert team.query("select attempt, crashes from jobs_job where kind = 'references'") == [(2, 1)]
    blocks = team.query("select signature, md5(keys) from scoring_scoreblock")
    assert len(blocks) == len(set(blocks))
    found = team.table("study", "metric-correlations")
    [value] = found.query("metric == 'ter' and references == 'N1' and statistic == 'kendall_b'")["value"]
    assert value == pytest.approx(0.188065, abs=1e-3)


CRASHING_METRIC = """
import os
from scoring.metrics.scorers import Scorer

class Crash(Scorer):
    name = label = "crash"

    def score(self, *texts):
        print("once more", file=open("crashes", "a"), flush=True)
        os.kill(os.getpid(), 9)
"""
CHOOSE_IT = (
    "from scoring.reports.preferences import *; change_preferences(Project.objects.get(), metrics=['crash'])"
)


def test_a_job_that_always_crashes_its_worker_stops_being_retried(either):
    site = either.site
    (site.folder / "crashing.py").write_text(CRASHING_METRIC)
    site.environment |= {"ORTOLAN_METRICS": "crashing:Crash", "PYTHONPATH": str(site.folder)}
    site.run("demo")
    site.run("shell", "-c", CHOOSE_IT)
    either.start("worker") if either.redis else either.start_web()
    services.eventually(
        lambda: not either.query("select 1 from jobs_job where state in ('queued', 'running')"), 300
    )
    [(kind, error)] = either.query("select kind, error from jobs_job where state = 'failed'")
    assert (kind, "stopped 3 times" in error) == ("metrics", True)
    assert len((site.folder / "crashes").read_text().splitlines()) == 3


def large_table(drill):
    (drill.site.folder / "large.csv").write_bytes(studies.as_csv(studies.sample_rows(2000, 20)))


def test_an_import_command_is_killed_halfway(either):
    large_table(either)
    importing = either.start("import", "large", "large.csv", *LANGUAGES)
    services.eventually(lambda: "Storing the contents" in either.site.logs(), 60)
    time.sleep(0.1)
    importing.kill()
    assert importing.wait() == -signal.SIGKILL
    for table in ("project", "document", "segment", "translatedsegment"):
        assert either.query(f"select count(*) from projects_{table}") == [(0,)]
    assert "40,000 segments" in either.site.run("import", "large", "large.csv", *LANGUAGES)


UPLOAD_IT = """
from pathlib import Path
from annotation.exchange.importing.uploads import *
from annotation.projects.lifecycle import ProjectDetails, create_project
upload = receive(create_project(ProjectDetails("large", "de", "en")), [(10**7, File.at(Path("large.csv")))])
ask(upload, UploadStep.IMPORT, Choices())
"""


def test_an_upload_whose_worker_is_killed_halfway_is_imported_once(either):
    large_table(either)
    either.site.run("migrate")
    either.site.run("shell", "-c", UPLOAD_IT)

    def start():
        return either.start("worker") if either.redis else either.start("serve", "--port", either.site.port)

    worker = start()
    services.eventually(lambda: either.query("select 1 from jobs_job where step like 'Storing%'"), 60)
    time.sleep(0.3)
    os.killpg(worker.pid, signal.SIGKILL)
    worker.wait()
    assert either.query("select count(*) from projects_segment") == [(0,)]
    start()
    services.eventually(lambda: either.query("select 1 from exchange_upload where is_imported"), 120)
    assert either.query("select count(*) from projects_translatedsegment") == [(120_000,)]
    assert either.query("select count(*) from projects_event where text like 'Imported%'") == [(1,)]
