"""The whole path, as people walk it, on both ways to run Ortolan."""

import json
from contextlib import ExitStack

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support import services
from tests.support.browsing import create_owner, press, saved, start
from tests.support.raters import CATEGORIES

BASE_SCORES = {"P1": 3, "P2": 2, "P3": 1, "N1": 4}


@pytest.fixture(params=["sqlite", "postgresql and redis"])
def site(request, tmp_path):
    with ExitStack() as stack:
        variables = {}
        if request.param != "sqlite":
            variables["DATABASE_URL"] = stack.enter_context(services.PostgreSQL()).url
            variables["REDIS_URL"] = stack.enter_context(services.Redis()).url
        site = stack.enter_context(services.Installation(tmp_path, **variables))
        site.serve()
        if variables:
            stack.enter_context(site.started("worker"))
        yield site
        assert "Traceback" not in site.logs()


def set_up_study(page, site, data):
    create_owner(page, site.printed_link("setup"))
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Project name").fill("ORT")
    page.get_by_label("Source language").fill("English")
    page.get_by_label("Target language").fill("Czech")
    page.get_by_role("button", name="Create project").click()

    page.get_by_role("link", name="Import texts").click()
    page.get_by_label("File").set_input_files(data / "ort/translations_raw.csv")
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Name of column B").fill("P1")
    page.get_by_label("Role of column F").select_option("ignore")
    expect(page.locator("#outcome .chips").first).to_contain_text("50 documents579 segments4 translations")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("status")).to_contain_text("Imported from", timeout=120_000)

    links = []
    for name, expertise in (("Sample rater A", "professional"), ("Sample rater B", "student")):
        page.get_by_role("link", name="People").click()
        page.get_by_label("Name").fill(name)
        page.get_by_label("Expertise").select_option(expertise)
        page.get_by_role("button", name="Invite").click()
        links.append(page.get_by_label(name).input_value())

    page.get_by_role("link", name="Assignments").click()
    page.get_by_role("link", name="Hand out work").click()
    page.get_by_label("Segments to rate").fill("3")
    page.get_by_role("button", name="Save and preview").click()
    page.get_by_role("button", name="Hand out 100").click()
    expect(page.get_by_role("status")).to_contain_text("100 assignments to 2 translators")
    return links


def rate_document(page, raw, tenth):
    """Tells the columns apart as a person would have to, by their texts. Returns what was typed."""
    shown = json.loads(page.locator("#page-data").text_content())
    heading = raw.index[raw["source"].str.strip() == shown["title"]][0]
    rows = raw.loc[heading + 1 :].query("source != ''").head(3)
    columns = [[segment["texts"][at] for segment in shown["segments"]] for at in range(4)]
    names = [
        next(name for name in BASE_SCORES if [text.strip() for text in rows[name]] == texts)
        for texts in columns
    ]
    typed = {}
    for position in (1, 2, 3, 0):
        for name in names:
            low = BASE_SCORES[name]
            if position == 2:
                press(page, "Escape")
                page.keyboard.type(f"e{name} edited")
                press(page, "Escape")
            page.keyboard.type(f"{position}{low},{tenth}{low + 1} ")
            typed[shown["title"], position, name] = [position, low + tenth / 10, *[low + 1] * 5]
    page.get_by_label("Segment 1, comment").fill(f"Comment {tenth}, “quoted”")
    page.get_by_label("Minutes spent").fill("12,5")
    saved(page)
    page.get_by_role("button", name="Submit", exact=True).click()
    page.get_by_role("button", name="Submit anyway").click()
    expect(page.locator(".toolbar")).to_contain_text("2 of 50")
    return typed


def download(page, name):
    with page.expect_download() as arriving:
        page.get_by_role("link", name=f"{name} as CSV", exact=True).click()
    return pd.read_csv(arriving.value.path())


def test_from_a_spreadsheet_to_ratings_under_the_right_names(site, browser, data):
    raw = pd.read_csv(data / "ort/translations_raw.csv", dtype=str, keep_default_na=False)
    raw.columns = ["source", "P1", *raw.columns[2:]]
    coordinator = browser.device()
    links = set_up_study(coordinator, site, data)
    coordinator.get_by_role("link", name="Results").click()
    typed = {
        expertise: rate_document(start(browser.device(), link), raw, tenth)
        for link, expertise, tenth in zip(links, ("professional", "student"), (3, 7), strict=True)
    }

    expect(coordinator.locator(".heading")).to_contain_text(
        "2 submitted assignments by 2 raters", timeout=120_000
    )
    coordinator.get_by_role("link", name="Ratings", exact=True).click()
    expect(coordinator.locator(".heading")).to_contain_text(
        "2 submitted assignments by 2 raters", timeout=120_000
    )
    expect(coordinator.locator("#quality table").first.locator("tbody th")).to_have_text(
        ["N1", "P1", "P2", "P3"]
    )
    coordinator.get_by_role("link", name="Downloads").click()
    segments, documents = download(coordinator, "segment-ratings"), download(coordinator, "document-ratings")
    for expertise, expected in typed.items():
        own = pd.concat([segments, documents.assign(segment=0)])
        own = own[own["expertise"] == expertise]
        assert own.set_index(["document", "segment", "translation"])[CATEGORIES].T.to_dict("list") == expected
    edited = segments["text"] + (segments["translation"] + " edited").where(segments["segment"] == 2, "")
    assert list(segments["post_edit"].str.removeprefix("'")) == list(edited.str.removeprefix("'"))
    assert set(segments["comment"].dropna()) == {"Comment 3, “quoted”", "Comment 7, “quoted”"}
    assert set(documents["minutes"]) == {12.5}
    assert (documents["active_minutes"] > 0).all()
    assert len(download(coordinator, "segments")) == 579
    site.run("analyze", "ort")
    assert download(coordinator, "metric-correlations")["value"].notna().any()
