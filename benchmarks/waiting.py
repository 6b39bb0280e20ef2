"""What people wait for while a large analysis runs, and the results pages of a large project."""

import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from benchmarks.reports import multiplied
from benchmarks.support.api import OWNER_TOKEN, preview_by_api
from benchmarks.support.measuring import page_milliseconds, report, seconds
from benchmarks.support.sites import hand_out_study, installation, owner_client, use_in_this_process
from benchmarks.support.texts import real_texts
from tests.support.raters import Rater
from tests.support.services import eventually

DOWNLOADS = 8
SAVES = 40
DOCUMENTS = 5000


def _download(site: Any, token: str) -> None:
    address = f"{site.url}/api/v1/projects/large/tables/metric-correlations.csv"
    # It may well run out of patience, or outlive the server.
    with suppress(OSError):
        urllib.request.urlopen(urllib.request.Request(address, headers={"Authorization": f"Bearer {token}"}))


def _slowest_save(rater: Any, column: int) -> float:
    waits = [rater.save({f"score/{position}/{column}/overall": 5}) for position in range(1, SAVES + 1)]
    return float(1000 * max(waits))


def during_an_analysis(site: Any) -> None:
    site.run("import", "large", *multiplied(site.folder, 10))
    site.run(
        "import",
        "other",
        real_texts(site.folder / "first.csv", 1, 20),
        "--source-lang=en",
        "--target-lang=cs",
    )
    [link] = hand_out_study(site, real_texts(site.folder / "small.csv", 1, SAVES))
    token = site.run("shell", "-v0", "-c", OWNER_TOKEN).strip()
    site.serve()
    left = "select distinct project_id from jobs_job where state in ('queued', 'running')"
    eventually(lambda: len(site.query(left)) == 1, 120)

    content = real_texts(site.folder / "texts.csv", 120, 20).read_bytes()
    name = f"Another project's preview of {len(content) / 2**20:.1f} MB, by a worker"
    report(name, seconds(partial(preview_by_api, site, token, content)), "s", at_most=1)
    rater = Rater(link)
    report(f"The slowest of {SAVES} saves", _slowest_save(rater, 1), "ms")
    with ThreadPoolExecutor(DOWNLOADS) as pool:
        downloads = [pool.submit(_download, site, token) for _ in range(DOWNLOADS)]
        time.sleep(1)
        report(f"  while {DOWNLOADS} downloads wait", _slowest_save(rater, 2), "ms", at_most=100)
        if any(download.done() for download in downloads):
            raise SystemExit("The analysis ended too soon to measure anything.")
        site.kill()


def with_many_documents(site: Any) -> None:
    hand_out_study(site, real_texts(site.folder / "many.csv", DOCUMENTS, 2), 2)
    use_in_this_process(site)
    from annotation.projects.lifecycle import project_called
    from benchmarks.pages import fill_with_ratings
    from tests.support import studies

    project = project_called("study")
    fill_with_ratings(project, segments=2)
    took = seconds(partial(studies.analyse, project, "ranking", "ratings"))
    report(f"Ranking and rating report of {DOCUMENTS:,} documents", took, "s")
    client = owner_client()
    for page in ("results", "ranking", "ratings"):
        report(
            f"  the {page} page", page_milliseconds(client, studies.url(page, project), 5), "ms", at_most=300
        )


def main() -> None:
    for measure in (during_an_analysis, with_many_documents):
        with installation() as site:
            measure(site)


if __name__ == "__main__":
    main()
