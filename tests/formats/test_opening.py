import gzip
import json
import urllib.request
from pathlib import Path

import pytest

from tests.formats.tables import assert_whole
from tests.support.raters import Rater
from tests.support.services import Installation


def downloaded(site, token, name):
    query = "?unfinished=true" if name in ("segment-ratings", "document-ratings") else ""
    address = f"{site.url}/api/v1/projects/demo/tables/{name}.jsonl{query}"
    request = urllib.request.Request(address, headers={"Authorization": f"Bearer {token}"})
    return list(map(json.loads, urllib.request.urlopen(request)))


@pytest.mark.parametrize("stored", ["ortolan.sqlite3.gz", "backup.zip", "project.zip"])
@pytest.mark.parametrize("folder", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda each: each.name)
def test_it_opens_whole_and_can_be_worked_in(folder, stored, tmp_path):
    expected = json.loads(gzip.decompress((folder / "expected.json.gz").read_bytes()))
    with Installation(tmp_path, **{"DATABASE_URL": ""} if "sqlite" in stored else {}) as site:
        if stored == "project.zip":
            site.run("import", "demo", folder / stored)
            expected["link"] = site.run("invite", "demo", "Sample rater").split("/")[-2]
        elif stored == "backup.zip":
            site.run("restore", folder / stored)
        else:
            (tmp_path / "data").mkdir()
            (tmp_path / "data/ortolan.sqlite3").write_bytes(gzip.decompress((folder / stored).read_bytes()))
        site.serve()
        if stored == "project.zip":
            script = (
                "from annotation.projects.accounts.api_tokens import *; "
                "print(issue_token(User.objects.create(is_owner=True), 'T'))"
            )
            expected["token"] = site.run("shell", "-v0", "-c", script).strip()
        tables = expected["tables"]
        assert_whole(tables, {name: downloaded(site, expected["token"], name) for name in tables})
        assert Rater(f"{site.url}/join/{expected['link']}/").save({"score/1/1/grammar": 3})
