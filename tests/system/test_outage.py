import io
import json

import pandas as pd
from playwright.sync_api import expect

from tests.support import services, studies
from tests.support.browsing import CHROMIUM_ARGUMENTS, chromium_path, field, saved, start


def test_server_killed_more_typing_browser_closed_and_both_started_again(chromium, tmp_path):
    def open_browser():
        return chromium.browser_type.launch_persistent_context(
            tmp_path / "profile", executable_path=chromium_path(), args=CHROMIUM_ARGUMENTS
        )

    (tmp_path / "texts.csv").write_bytes(studies.as_csv(studies.sample_rows(1, 2, ["Alpha"])))
    with services.Installation(tmp_path) as site:
        site.run("import", "study", "texts.csv", "--source-lang", "de", "--target-lang", "en")
        link = site.run("invite", "study", "Sample rater", "--url", site.url).strip()
        site.run("assign", "study")
        site.serve()
        with open_browser() as browser:
            page = start(browser.new_page(), link)
            page.keyboard.type("12")
            saved(page)
            site.kill()
            page.keyboard.type("3,5t4cTyped in the dark")
            expect(page.locator("#saving-state")).to_have_text("Offline")
        site.serve()
        with open_browser() as browser:
            page = start(browser.new_page(), link)
            expect(field(page, "comment/2")).to_have_value("Typed in the dark")
            saved(page)
        rows = pd.read_csv(
            io.StringIO(site.run("export", "study", "segment-ratings", "--include-unfinished"))
        )
    assert rows.loc[0, "spelling":"overall"].tolist() == [1, 2, 3.5, 6, 6, 6, 6]
    assert rows.loc[1, ["spelling", "comment"]].tolist() == [4, "Typed in the dark"]
    saves = site.query("select cast(changes as text) from projects_save")
    history = [entry for (changes,) in saves for entry in json.loads(changes)]
    written = [(entry["field"], entry["new"]) for entry in history if entry["field"] != "active"]
    assert len(written) == len(set(written))
