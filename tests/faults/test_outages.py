import os
import shutil
import signal
import subprocess
from contextlib import suppress

import pytest

from tests.support import services


@pytest.mark.parametrize("fault", ["stopped", "frozen", "emptied"])
def test_rating_goes_on_without_redis_and_the_results_catch_up(team, fault):
    team.start_web()
    worker = team.start("worker")
    first, second = team.add_study("short", 1, 2)
    team.start_typing()
    team.submit(first)
    team.see_results_catch_up("short", 1)
    assert team.site.health()["status"] == "ok"

    if fault == "emptied":
        # With the worker held, the messages are surely among what is lost.
        os.killpg(worker.pid, signal.SIGSTOP)
    else:
        team.redis.stop() if fault == "stopped" else team.redis.process.send_signal(signal.SIGSTOP)
        assert team.site.health()["broker"] == "failing"
    team.submit(second)
    team.see_typing_go_on()
    if fault == "emptied":
        team.redis.empty()
        os.killpg(worker.pid, signal.SIGCONT)
    else:
        team.redis.start() if fault == "stopped" else team.redis.process.send_signal(signal.SIGCONT)

    team.see_results_catch_up("short", 2)
    assert not team.failures()
    team.check_saves()


def test_rating_goes_on_with_neither_redis_nor_workers(team):
    team.redis.stop()
    team.start_web()
    team.start_typing()
    team.submit(*team.add_study("short", 1, 1))
    assert team.site.health() == {
        "status": "degraded",
        "database": "ok",
        "broker": "failing",
        "workers": "failing",
        "queue": "ok",
    }
    team.start("worker")
    team.redis.start()
    team.see_results_catch_up("short", 1)
    assert not team.failures()
    team.check_saves()


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_postgresql_is_restarted_under_saves_and_a_job(team, data, mode):
    team.start_web()
    team.start_typing()
    team.site.run("import", "study", data / "ort/ort_wmt.json")
    team.start("worker")
    services.eventually(lambda: team.query("select 1 from jobs_chunk where is_claimed"), 120)
    team.postgresql.stop(mode)
    services.eventually(lambda: team.failures()[503] > 8)
    assert team.site.health()["status"] == "down"
    team.postgresql.start()
    team.see_typing_go_on()
    team.see_jobs_end()
    assert set(team.failures()) == {503}
    team.check_saves()
    assert len(team.table("study", "metric-correlations"))


@pytest.fixture
def small_disk(embedded):
    (folder := embedded.site.folder / "data").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", folder]).returncode:
        pytest.skip("Mounting a small disk needs root.")
    yield folder
    embedded.site.kill()
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_the_disk_fills_up(embedded, small_disk):
    site = embedded.site
    embedded.start_web()
    [link] = embedded.add_study("short", 1, 1)
    embedded.start_typing()
    embedded.submit(link)
    with suppress(OSError), (small_disk / "filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    assert shutil.disk_usage(small_disk).free == 0
    # SQLite goes on for as long as its log has room of its own.
    services.eventually(lambda: embedded.failures()[503] > 100, 120)
    refused = site.attempt("backup", small_disk / "backup.zip")
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert not list(small_disk.glob("*backup.zip")) + list(small_disk.glob(".unfinished*"))

    (small_disk / "filler").unlink()
    embedded.see_typing_go_on()
    embedded.see_results_catch_up("short", 1)
    assert set(embedded.failures()) == {503}
    embedded.check_saves()
    assert embedded.query("pragma integrity_check") == [("ok",)]
