"""The tutorials' commands, run as they are printed."""

import re
import shlex

import pandas as pd
import pytest

from tests.support.services import CHECKOUT, Installation

TUTORIALS = CHECKOUT / "docs/tutorials"


@pytest.fixture
def site(tmp_path):
    """In a folder that has the repository's files where the tutorials expect them."""
    for name in ("ortolan", "docs"):
        (tmp_path / name).symlink_to(CHECKOUT / name)
    return Installation(tmp_path)


def follow(site, tutorial, browser_parts):
    """`browser_parts` names the function of tutorial_parts.py that stands in for a step, by its heading."""
    steps = (TUTORIALS / tutorial).read_text().split("\n## ")[1:]
    headings = [step.partition("\n")[0] for step in steps]
    assert set(browser_parts) <= set(headings)
    for heading, step in zip(headings, steps, strict=True):
        for block in re.findall(r"```sh\n(.*?)```", step, re.DOTALL):
            for line in block.replace("\\\n", "").splitlines():
                program, *arguments = shlex.split(line)
                assert program == "ortolan"
                site.run(*arguments)
        if part := browser_parts.get(heading):
            site.run("shell", "-v0", "-c", f"from tests.support.tutorial_parts import {part}; {part}()")


def test_a_first_rating_study(site):
    follow(site, "rating-study.md", {"4. Rate": "rate"})
    overall = pd.read_csv(site.folder / "ranking.csv").query("judgement == 'overall'")
    assert list(overall["translation"]) == ["Careful", "Agency", "Hasty", "Word by word"]
    assert overall["low"].notna().all()
    assert len(pd.read_csv(site.folder / "ratings.csv")) == 8 * 4


def test_an_optimal_reference(site):
    parts = {"4. Sign and publish": "make_the_reference", "5. Have the systems rated": "rate"}
    follow(site, "optimal-reference.md", parts)
    correlations = pd.read_csv(site.folder / "correlations.csv")
    with_the_ort = correlations.query("references == 'ORT' and statistic == 'kendall_b'")
    assert set(with_the_ort["n"]) == {30 * 2}
    assert (with_the_ort["value"] > 0).all()
    pairs = pd.read_csv(site.folder / "pairs.csv").query("first == 'ORT' or second == 'ORT'")
    assert pairs["verdict"].mode()[0] == "undecided"


def test_an_esa_campaign(site):
    follow(site, "esa-campaign.md", {"4. Mark errors and score": "empty_the_pool"})
    ranking = pd.read_csv(site.folder / "ranking.csv")
    assert list(ranking["translation"]) == ["Alpha", "Beta", "Gamma"]
    assert ranking["n"].sum() == 90
    assert set(pd.read_csv(site.folder / "pairs.csv")["verdict"]) == {"better"}
    assert len(pd.read_csv(site.folder / "scores.csv", header=None)) == 90


def test_every_button_that_they_name_exists():
    sources = [*CHECKOUT.glob("templates/**/*.html"), *CHECKOUT.glob("static/js/**/*.js")]
    sources += [*CHECKOUT.glob("annotation/**/*.py"), *CHECKOUT.glob("scoring/rendering/**/*.py")]
    product = "\n".join(path.read_text() for path in sources)
    manual = "\n".join(path.read_text() for path in TUTORIALS.glob("*.md"))
    buttons = set(re.findall(r"\*\*(.+?)\*\*", manual))
    assert buttons
    assert [button for button in buttons if button not in product] == []
