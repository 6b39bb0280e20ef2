import io
import signal

import pandas as pd
import psycopg2
import pytest

from tests.support import services, studies


@pytest.fixture
def site(tmp_path):
    (tmp_path / "texts.csv").write_bytes(studies.as_csv(studies.sample_rows()))
    # A user's own script of this name must not shadow the package.
    (tmp_path / "scoring.py").write_text("raise SystemExit('shadowed')")
    with services.Installation(tmp_path) as installation:
        yield installation


def job_states(site):
    return [state for (state,) in site.query("select state from jobs_job where kind = 'ratings'")]


def test_a_study_by_command_on_an_empty_folder(site):
    assert "New: 2 documents" in site.run(
        "import", "study", "texts.csv", "--source-lang", "de", "--target-lang", "en"
    )
    link = site.run("invite", "study", "Sample rater", "--url", "https://example.org")
    assert link.startswith("https://example.org/join/")
    assert "2 assignments" in site.run("assign", "study", "--translations", "alpha", "Beta")
    site.run("export", "study", "segments", "-o", "out.xlsx")
    assert "Nothing is new" in site.run("import", "study", "out.xlsx")
    site.run("demo")
    quality = pd.read_csv(io.StringIO(site.run("export", "demo", "quality"))).query(
        "level == 'document' and category == 'overall'"
    )
    assert list(quality.sort_values("mean")["translation"]) == ["Word by word", "Hasty", "Agency", "Careful"]


def test_bad_input_gets_one_line_and_creates_nothing(site):
    (site.folder / "bad.csv").write_text("source,A\nOne.,Eins.\n,Zwei.\n")
    for arguments, cause in [
        (["import", "new", "texts.csv"], "--source-lang"),
        (
            ["import", "new", "texts.csv", "bad.csv", "--source-lang", "de", "--target-lang", "en"],
            "bad.csv, row 3",
        ),
        (["import", "new", "absent.csv"], "absent.csv"),
        (["worker"], "REDIS_URL"),
        (["export", "new", "segments"], "There is no project"),
    ]:
        result = site.attempt(*arguments)
        assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
        assert cause in result.stderr


def test_an_analysis_cut_off_by_a_kill_is_finished_after_the_next_start(site):
    site.serve("--demo")
    services.eventually(lambda: job_states(site) == ["running"])
    site.kill()
    site.serve()
    services.eventually(lambda: job_states(site) == ["done"], 240)
    assert "Cannot listen" in site.attempt("serve", "--port", site.port).stderr


def test_a_frozen_redis_loses_no_job(site):
    with services.Redis() as redis:
        site.environment["REDIS_URL"] = redis.url
        redis.process.send_signal(signal.SIGSTOP)
        site.run("demo")
        redis.process.send_signal(signal.SIGCONT)
        with site.started("worker"):
            services.eventually(lambda: job_states(site) == ["done"], 120)


def test_workers_share_the_chunks_of_one_job(site, data):
    with services.PostgreSQL() as database, services.Redis() as redis:
        site.environment |= {"DATABASE_URL": database.url, "REDIS_URL": redis.url}
        site.run("import", "study", data / "ort/ort_wmt.json")
        # The second worker would otherwise be busy with these.
        site.query("delete from jobs_job where kind != 'references' returning id")
        with site.started("worker", "--concurrency", 2), psycopg2.connect(database.url) as watching:
            watching.autocommit = True
            cursor, at_once = watching.cursor(), set()

            def is_done():
                cursor.execute("select count(*) from jobs_chunk where is_claimed")
                at_once.add(cursor.fetchone()[0])
                cursor.execute("select state from jobs_job where kind = 'references'")
                return cursor.fetchone()[0] in ("done", "failed")

            services.eventually(is_done, 240)
        assert max(at_once) == 2
        found = pd.read_csv(io.StringIO(site.run("export", "study", "metric-correlations")))
    [value] = found.query("metric == 'ter' and references == 'N1' and statistic == 'kendall_b'")["value"]
    assert value == pytest.approx(0.188065, abs=1e-3)
