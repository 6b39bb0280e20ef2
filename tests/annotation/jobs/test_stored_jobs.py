"""Jobs that format 1 stored are done after an upgrade."""

import gzip
import sqlite3
from contextlib import closing

from tests.support.services import CHECKOUT, Installation, eventually

CUT_OFF_IN_MID_JOB = """
delete from jobs_job;
insert into jobs_job (id, project_id, kind, state, attempt, crashes, progress, step, error, queued_at)
    select 1, min(id), 'references', 'running', 1, 0, 0, '', '', '2026-01-01' from projects_project;
insert into jobs_job (id, project_id, kind, state, attempt, crashes, progress, step, error, queued_at)
    select 2, min(id), 'ratings', 'queued', 0, 0, 0, '', '', '2026-01-01' from projects_project;
insert into jobs_chunk (job_id, handler, payload, is_claimed)
    values (1, 'scoring.analysis.stored_scores.score_chunk', '{}', 0);
"""


def test_a_running_job_with_chunks_and_a_waiting_one(tmp_path):
    database = tmp_path / "data/ortolan.sqlite3"
    database.parent.mkdir()
    database.write_bytes(gzip.decompress((CHECKOUT / "tests/formats/1/ortolan.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(CUT_OFF_IN_MID_JOB)
    with Installation(tmp_path, DATABASE_URL="") as site:
        site.run("migrate")
        assert site.query("select handler from jobs_chunk") == [("metric-statistics",)]
        site.serve()
        computed = "select kind from scoring_report where version is not null and key = '' and error = ''"
        eventually(lambda: {("ranking",), ("ratings",), ("references",)} <= set(site.query(computed)), 120)
        assert site.query("select kind from jobs_job where state = 'failed'") == []
