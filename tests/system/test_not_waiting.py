"""While one project's analysis takes for ever, a real server goes on with everything else."""

import json
import urllib.request
from concurrent.futures import ThreadPoolExecutor

from ortolan.serving.threads import THREADS
from tests.support import studies
from tests.support.raters import Rater
from tests.support.services import Installation, eventually

LANGUAGES = ["--source-lang", "de", "--target-lang", "en"]
BLOCKING_METRIC = """
import time
from pathlib import Path
from scoring.metrics.scorers import Scorer

class Blocking(Scorer):
    name = label = "blocking"

    def score(self, sources, hypotheses, references):
        Path("begun").touch()
        while not Path("released").exists():
            time.sleep(0.05)
        return [len(hypothesis) for hypothesis in hypotheses]
"""
SET_UP = """
from annotation.projects.accounts.api_tokens import issue_token
from scoring.reports.preferences import change_preferences
change_preferences(Project.objects.get(slug="slow"), metrics=["blocking"])
print(issue_token(User.objects.create(is_owner=True), "Sample"))
"""


def test_no_save_import_or_other_project_waits_for_an_analysis(tmp_path):
    (tmp_path / "blocking.py").write_text(BLOCKING_METRIC)
    (tmp_path / "texts.csv").write_bytes(studies.as_csv(studies.sample_rows()))
    scores = [["document", "segment", "system", "score"], *(["doc1", at, "Beta", at] for at in (1, 2, 3))]
    (tmp_path / "scores.csv").write_bytes(studies.as_csv(scores))
    with Installation(tmp_path, ORTOLAN_METRICS="blocking:Blocking", PYTHONPATH=str(tmp_path)) as site:
        site.run("import", "slow", "texts.csv", "scores.csv", *LANGUAGES)
        token = site.run("shell", "-c", SET_UP).split()[-1]
        site.serve()
        eventually((tmp_path / "begun").exists, 120)

        def fetch(address, body=None):
            url = address if address.startswith("http") else f"{site.url}/api/v1/projects/{address}"
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/octet-stream"}
            with urllib.request.urlopen(urllib.request.Request(url, body, headers), timeout=60) as response:
                return response.read()

        site.run("import", "other", "texts.csv", "scores.csv", *LANGUAGES)
        link = site.run("invite", "other", "Sample rater", "--url", site.url).strip()
        site.run("assign", "other")
        assert b"bleu" in fetch("other/tables/metric-correlations.csv")
        rows = [["long", f"Satz {at}. " * 150, f"Sentence {at}. " * 100] for at in range(900)]
        large = studies.as_csv([["document", "source", "Alpha"], *rows])
        upload = json.loads(fetch("slow/imports/?name=large.csv", large))
        eventually(lambda: site.query("select is_imported from exchange_upload") == [(True,)], 60)
        assert "url" in upload

        with ThreadPoolExecutor(2 * THREADS) as pool:
            downloads = [
                pool.submit(fetch, "slow/tables/metric-correlations.csv") for _ in range(2 * THREADS)
            ]
            rater = Rater(link)
            for position in (1, 2, 3):
                assert rater.save({f"score/{position}/1/grammar": 3})
            assert not any(download.done() for download in downloads)
            (tmp_path / "released").touch()
            assert all(b"blocking" in download.result() for download in downloads)
