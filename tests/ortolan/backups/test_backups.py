import json
import os
import shutil
import signal
import threading
import zipfile

import pytest

from ortolan.backups.restoring import read_manifest
from tests.support import services, studies
from tests.support.raters import Rater, segment_scores

LANGUAGES = ["--source-lang", "de", "--target-lang", "en"]


@pytest.fixture
def install(tmp_path):
    def make(name, **variables):
        (tmp_path / name).mkdir()
        (tmp_path / name / "texts.csv").write_bytes(studies.as_csv(studies.sample_rows(1, 400)))
        return services.Installation(tmp_path / name, **variables)

    return make


def tables(path):
    """JSON columns are parsed, since each database spells them its own way."""

    def plain(value):
        return (
            json.loads(value) if isinstance(value, str) and value[:2] in ('{"', '["', "[[", "[{") else value
        )

    with zipfile.ZipFile(path) as archive:
        return {
            name.removesuffix(".jsonl"): [list(map(plain, json.loads(line))) for line in archive.open(name)]
            for name in archive.namelist()
            if name.endswith(".jsonl")
        }


def test_a_laptop_study_moves_to_postgresql_and_back(install, tmp_path):
    laptop = install("laptop", DATABASE_URL="")
    other = install("other", DATABASE_URL="")
    laptop.run("demo")
    laptop.run("export", "demo", "quality")
    laptop.run(
        "shell", "-c", "Project.objects.get().phrase_tables.create(size=256, content=bytes(range(256)))"
    )
    first = tmp_path / "first.zip"
    laptop.run("backup", first)
    assert first.stat().st_mode & 0o077 == 0
    with services.PostgreSQL() as database:
        server = install("server", DATABASE_URL=database.url)
        server.run("restore", first)
        second = tmp_path / "second.zip"
        server.run("backup", second)
        for table in ("segment-ratings", "consensus-history", "quality"):
            assert server.run("export", "demo", table) == laptop.run("export", "demo", table)
        server.run("import", "later", "texts.csv", *LANGUAGES)
        [(later,)] = server.query("select max(id) from projects_project")
        server.query("update projects_link set revoked_at = now() returning id")
        server.run("restore", first, "--overwrite")
        assert server.query("select count(*), count(revoked_at) from projects_link") == [(1, 1)]
        server.run("import", "last", "texts.csv", *LANGUAGES)
        assert server.query("select max(id) from projects_project")[0][0] > later
    assert "is empty" in other.attempt("backup", first, "--overwrite").stderr
    other.run("restore", second)
    third = tmp_path / "third.zip"
    other.run("backup", third)
    before = tables(first)
    after = tables(third)
    assert str(after["projects_event"][-2:]).count("Restored") == 2
    del after["projects_event"][-2:], before["jobs_job"], after["jobs_job"]
    assert after == before


def test_a_backup_taken_under_saves_is_of_one_moment_and_links_work_after_it(install, tmp_path):
    with install("busy") as site, install("copy") as copy:
        site.run("import", "study", "texts.csv", *LANGUAGES)
        link = site.run("invite", "study", "Sample rater", "--url", site.url).strip()
        site.run("assign", "study")
        site.serve()
        rater = Rater(link)
        done = threading.Event()
        rater.save(segment_scores(1, 3))

        def keep_saving():
            while not done.is_set():
                rater.save({"active": 1})

        (saving := threading.Thread(target=keep_saving)).start()
        backup = tmp_path / "backup.zip"
        site.run("backup", backup)
        done.set()
        saving.join()
        found = tables(backup)
        active_seconds = read_manifest(backup).tables["rating_assignment"].columns.index("active_seconds")
        assert len(found["projects_save"]) - 1 == found["rating_assignment"][0][active_seconds]
        assert len(found["projects_save"]) > 5
        services.eventually(lambda: list(site.folder.glob("data/backups/daily-*.zip")))

        copy.run("restore", backup)
        copy.serve()
        assert Rater(link.replace(site.url, copy.url)).path == rater.path
        copy.server.send_signal(signal.SIGTERM)
        assert copy.server.wait(30) == 0


def test_nothing_is_overwritten_unasked_and_a_damaged_backup_changes_nothing(install):
    site = install("site")
    site.run("import", "first", "texts.csv", *LANGUAGES)
    site.run("backup", "good.zip")
    site.run("import", "second", "texts.csv", *LANGUAGES)
    good = site.folder / "good.zip"
    (site.folder / "cut.zip").write_bytes(good.read_bytes()[:-200])
    for name, (old, new) in {
        "short": (b'"rows": 1200', b'"rows": 1201'),
        "later": (b"0001_initial", b"0099_later"),
    }.items():
        with zipfile.ZipFile(good) as source, zipfile.ZipFile(site.folder / f"{name}.zip", "w") as changed:
            for entry in source.namelist():
                changed.writestr(entry, source.read(entry).replace(old, new))
    for arguments, cause in [
        (["backup", "good.zip"], "--overwrite"),
        (["restore", "good.zip"], "has 2 projects"),
        (["restore", "cut.zip", "--overwrite"], "damaged"),
        (["restore", "short.zip", "--overwrite"], "damaged"),
        (["restore", "later.zip", "--overwrite"], "later version"),
    ]:
        result = site.attempt(*arguments)
        assert result.returncode == 1
        assert cause in result.stderr.splitlines()[-1]
    assert "Satz 400" in site.run("export", "second", "segments")
    site.run("restore", "good.zip", "--overwrite")
    assert "no project" in site.attempt("export", "second", "segments").stderr
    site.run("restore", max(site.folder.glob("data/backups/before-restore-*")), "--overwrite")
    assert "Satz 400" in site.run("export", "second", "segments")


def test_a_backup_comes_before_a_migration_and_is_upgraded_when_it_is_restored(install):
    old = install("old")
    new = install("new")
    old.run("import", "study", "texts.csv", *LANGUAGES)
    assert not (old.folder / "data/backups").exists()
    old.run("migrate", "scoring", "zero")
    shutil.rmtree(old.folder / "data/backups")
    segments = old.run("export", "study", "segments")
    [backup] = old.folder.glob("data/backups/before-migration-*.zip")
    assert "scoring_report" not in tables(backup)
    new.run("restore", backup)
    assert new.run("export", "study", "segments") == segments


def test_only_so_many_automatic_backups_are_kept(transactional_db, settings, tmp_path):
    from ortolan.backups import automatic

    settings.DATA_DIR = tmp_path
    (tmp_path / "backups").mkdir()
    old = [tmp_path / f"backups/daily-2020-01-{day:02}T000000.000000.zip" for day in range(1, 20)]
    for path in (*old, own := tmp_path / "backups/daily-my-own.zip"):
        path.touch()
        os.utime(path, (0, 0))
    assert automatic.age("daily").days > 1
    newest = automatic.take("daily")
    assert set((tmp_path / "backups").iterdir()) == {*old[-13:], newest, own}
    assert automatic.age("daily").days == 0
