"""Tuning sets and reachability inside a project."""

import gzip
import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.projects.models import Role
from scoring.rendering.tables import records_of
from scoring.reports import freshness, requesting
from tests.support import studies
from tests.support.studies import account_client, analyse, text_of, url

ROWS = [
    ["document", "source", "Close", "Near", "Free"],
    ["one", "Das Haus ist klein.", "The house is small.", "The home is small.", "What a <b>tiny</b> place!"],
    ["one", "Das Haus ist alt.", "The house is old.", "The house is aged.", "x"],
    ["two", "Das Buch ist alt.", "The book is old.", "The book is very old.", ""],
]
PAIRS = "das/the das/that haus/home haus/house ist/is klein/small klein/little alt/old buch/book ./."
TABLE = "".join(
    f"{pair.replace('/', ' ||| ')} ||| 0.5 1 {0.9 - at / 20} 1\n" for at, pair in enumerate(PAIRS.split())
)
NAMES = ROWS[0][2:]


@pytest.fixture
def project(db):
    return studies.make_project(ROWS)


@pytest.fixture
def client(project):
    return account_client(project, Role.RESEARCHER)


def computed(client, project, page, kind, **choices):
    client.get(url(page, project), choices)
    analyse(project, kind)
    return client.get(url(page, project), choices)


def test_a_tuning_set_is_ready_to_use_and_points_out_junk(project, client):
    page = computed(client, project, "tuning-set", "inputs", inputs=NAMES, strategy="min-b1")
    assert "May be junk" in text_of(page)
    assert "&lt;b&gt;tiny" in text_of(page)
    report = page.context["report"]
    assert [row["input"] for row in records_of(report, "input-choices", 0)] == ["Free", "Free", "Near"]
    files = zipfile.ZipFile(io.BytesIO(b"".join(client.get(url("tuning-files", project, report.pk)))))
    lines = {name: files.read(name).decode().splitlines() for name in files.namelist()}
    assert [ROWS[1][4], "x", ROWS[3][3]] in lines.values()
    assert [row[1] for row in ROWS[1:]] in lines.values()
    assert client.get(url("report-zip", project, report.pk)).status_code == 200


@pytest.mark.parametrize(
    ("choices", "said"),
    [
        ({"strategy": "x-vs-all-but-x"}, "Free is the hardest"),
        ({"strategy": "backtranslate", "anchor": "Close"}, "Close the easiest"),
        ({"strategy": "backtranslate"}, "needs an anchor"),
        ({"strategy": "best-on-tuning"}, "Close on Near"),
        ({"strategy": "concat-all"}, "It has 6 lines"),
        ({"strategy": "fusion"}, "It has 3 lines"),
    ],
)
def test_the_other_strategies(project, client, choices, said):
    assert said in text_of(computed(client, project, "tuning-set", "inputs", inputs=NAMES, **choices))


def test_best_on_tuning_takes_its_outputs_from_translations(db):
    names = ["A", "B", "A on A", "A on B", "B on A", "B on B"]
    row = [
        "eins zwei drei vier",
        "one two",
        "three four",
        *["eins zwei drei vier"] * 2,
        *["eins zwei so so"] * 2,
    ]
    project = studies.make_project([["source", *names], row])
    page = computed(
        account_client(project), project, "tuning-set", "inputs", inputs=names[:2], strategy="best-on-tuning"
    )
    assert "By BLEU, B is the hardest" in text_of(page)


def add_table(client, project, content):
    return client.post(
        url("add-phrase-table", project), {"file": SimpleUploadedFile("table.gz", content)}, follow=True
    )


def test_a_free_reference_stays_out_of_reach_and_its_steps_can_be_read(project, client):
    add_table(client, project, gzip.compress(TABLE.encode()))
    table = project.phrase_tables.get()
    page = computed(
        client, project, "reachability", "oracle", table=table.pk, references=NAMES, together="on"
    )
    assert "Free stays furthest out of reach" in text_of(page)
    assert "upper bounds: the search has seen the reference" in text_of(page)
    report = page.context["report"]
    found = client.get(url("api-report", project, report.pk)).json()["tables"]["reachability"]
    bounds = {row["reference"]: row["upper_bound"] for row in found}
    assert bounds["Close"] == bounds["Close+Near+Free"] == 1 > bounds["Near"] > bounds["Free"]
    [_, replaced] = client.get(url("oracle-steps", project, report.pk)).context["results"][0]["steps"]
    assert [each[:2] for each in replaced["biphrases"] if each[2]] == [("haus", "house")]

    assignment = studies.first_work(project)
    report = requesting.ask(project, requesting.Reachability(**report.parameters))
    analyse(project, "oracle")
    studies.rate(assignment)
    report.refresh_from_db()
    assert freshness.status(report)["state"] == "done"
    client.post(url("remove-phrase-table", project, table.pk))
    assert not project.reports.filter(kind="oracle").exists()


def test_a_malformed_table_is_refused_with_its_line(project, client):
    assert "line 11: " in text_of(add_table(client, project, TABLE.encode() + b"nonsense\n"))
    assert not project.phrase_tables.exists()


def test_through_the_api(project, client):
    table = client.post(url("api-phrase-tables", project), TABLE, "application/octet-stream").json()["id"]
    wishes = {
        "oracle": {"reachability": {"table": table, "references": ["Close"], "operations": ["replace"]}},
        "inputs": {"tuning_set": {"inputs": NAMES, "strategy": "min-l"}},
    }
    for kind, wish in wishes.items():
        key = client.post(url("api-reports", project), wish, "application/json").json()["id"]
        analyse(project, kind)
        report = client.get(url("api-report", project, key)).json()
        assert (report["status"]["state"], report["refusal"]) == ("done", "")
    assert report["tables"]["input-choices"][1]["text"] == "x"
