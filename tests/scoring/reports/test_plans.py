import io
import json
import zipfile
from decimal import Decimal

import pytest
from django.core.management import call_command

from annotation.common.errors import Refused
from annotation.consensus.actions.publishing import publish
from annotation.consensus.models import Desk
from annotation.projects.models import Role
from annotation.rating.models import Assignment
from scoring.rendering.tables import records_of
from scoring.reports.plan_requests import PlanRequest, measured_prices
from scoring.reports.requesting import ask
from tests.support import studies
from tests.support.panels import COORDINATOR, Panel
from tests.support.reference_studies import planted_references
from tests.support.studies import account_client, analyse, text_of, url

REFERENCES = {"Junk": 0.8, "Fair": 0.45, "Fine": 0.0}
PRICES = {"Junk": 1.0, "Fair": 1.0, "Fine": 3.0}


def planned(project, **request):
    report = ask(project, PlanRequest(**request))
    analyse(project, "requests")
    report.refresh_from_db()
    return report


def printed(capsys, project, *arguments):
    call_command("plan-references", project.slug, *arguments, "--format", "jsonl")
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_the_command_prints_the_planted_plan_first(db, capsys):
    project = planted_references(REFERENCES, gaps=0.2)
    lines = printed(capsys, project, "--price", "junk=1", "Fair=1", "--price", "Fine=3", "--budget", "3")
    assert list(lines[0]) == ["references", "cost", "value", "low", "high"]
    assert (lines[0]["references"], lines[0]["cost"]) == ("Fine", 3)
    assert [line["value"] for line in lines] == sorted((line["value"] for line in lines), reverse=True)
    assert all(line["low"] < line["value"] < line["high"] and line["cost"] <= 3 for line in lines)
    assert {"Fair+Fine": 0.66}.items() <= {
        line["references"]: line.get("last_share") for line in lines
    }.items()


def test_the_public_study(db, data, capsys):
    project = studies.make_project([], languages=("en", "cs"))
    studies.import_files(
        project, {name: (data / "ort" / name).read_bytes() for name in ("ort_human.json", "ort_wmt.json")}
    )
    report = planned(project, prices={"P1": 1.0, "P2": 1.0, "P3": 2.0, "N1": 3.0}, budget=7.0)
    plans = {row["references"]: row for row in records_of(report, "reference-plans")}
    for name, expected in {"P1+P2": 0.214, "N1": 0.203, "N1+P1+P2+P3": 0.225}.items():
        assert plans[name]["where_chosen"] == pytest.approx(expected, abs=0.001)
        assert expected - 0.015 < plans[name]["value"] <= plans[name]["where_chosen"]
    assert plans["P1+P2"]["verdict"] == "undecided"

    report = planned(project, prices={"P1": 1.0, "post-edits by students": 0.5}, budget=1.5)
    costs = {row["references"]: row["cost"] for row in records_of(report, "reference-plans")}
    assert costs == {"P1": 1, "P1 post-edited by students": 1.5, "P1+P1 post-edited by students": 1.5}

    report = planned(project, prices={"P1": 1.0}, budget=1.0, judgement="overall")
    [ceiling] = records_of(report, "noise-ceiling")
    assert 0.6 < ceiling["value"] < 0.9
    assert "sets a ceiling of about" in report.sections[1]["sentence"]


def test_the_page_says_what_to_buy_and_what_cannot_be_told_apart(db):
    project = planted_references({"Junk": 0.8, "Fine": 0.0, "Also fine": 0.02})
    client = account_client(project, Role.RESEARCHER)
    query = {"price-Junk": 1, "price-Fine": 3, "price-Also%20fine": 2, "budget": 3}
    client.get(url("planner", project), query)
    analyse(project, "requests")
    response = client.get(url("planner", project), query)
    for words in (
        "For 3 a segment, the first choice is",
        "66% of Fine",
        "Undecided",
        "The first is better",
        "more than once",
    ):
        assert words in text_of(response)
    assert "Not listed" not in text_of(response)
    report = response.context["report"]
    assert b"<svg" in client.get(url("report-figure", project, report.pk, "budgets-1", "svg")).content
    archive = zipfile.ZipFile(io.BytesIO(b"".join(client.get(url("report-zip", project, report.pk)))))
    assert "tables/reference-plans.csv" in archive.namelist()
    assert "Give from 1 to 30 prices" in text_of(client.get(url("planner", project), {"budget": 3}))


def test_the_api_plans(db):
    project = planted_references(REFERENCES)
    client = account_client(project, Role.RESEARCHER)
    wish = {"plan": {"prices": PRICES, "budget": 3, "metric": "bleu"}}
    asked = client.post(url("api-reports", project), wish, "application/json").json()
    analyse(project, "requests")
    tables = client.get(url("api-report", project, asked["id"])).json()["tables"]
    assert tables["reference-plans"][0]["references"] == "Fine"
    assert [row["budget"] for row in tables["reference-budgets"]] == [1, 2, 3, 4, 5]


def test_a_reference_of_too_few_documents_is_left_out_and_named(db):
    project = planted_references(REFERENCES, covers={"Fine": 2})
    report = planned(project, prices=PRICES, budget=5.0)
    assert "No plan has Fine" in report.sections[0]["sentence"]
    assert len({row["n"] for row in records_of(report, "reference-plans")}) == 1


def test_with_few_documents_no_plan_is_called_better(db):
    report = planned(planted_references(REFERENCES, documents=4), prices=PRICES, budget=3.0)
    assert "too few documents to compare plans" in report.sections[0]["sentence"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--price", "SysA=1"], "cannot be bought"),
        (["--price", "Fine=1", "fine=2"], "two prices"),
        (["--price", "Fine"], "no time and rates"),
        (["--price", "post-edits by students=1"], "at least one translation"),
        (["--price", "Fine=100"], "The cheapest costs 100"),
        (["--price", "Fine=1", "--judgement", "Nobody"], "no judgement"),
    ],
)
def test_bad_requests_name_the_cause(db, capsys, arguments, cause):
    with pytest.raises(Refused, match=cause):
        printed(capsys, planted_references(REFERENCES, documents=3), *arguments, "--budget", "1")


def test_post_editing_is_priced_by_the_time_and_rates_of_each_expertise(db):
    project = studies.make_project()
    raters = [studies.add_translator(project, expertise=expertise) for expertise in ("student", "layman")]
    project.members.filter(expertise="student").update(rate=Decimal(18))
    studies.assign(project, raters)
    for assignment in Assignment.objects.all():
        studies.rate(assignment)
    Assignment.objects.update(minutes=15)
    # A quarter of an hour for three translations of three segments.
    assert measured_prices(project) == {"post-edits by students": 0.5}
    assert 'value="0.5"' in text_of(account_client(project).get(url("planner", project)))
    request = PlanRequest(prices={"Alpha": 1.0, "post-edits by students": None}, budget=2.0)
    assert ask(project, request).parameters["prices"] == {"Alpha": 1, "post-edits by students": 0.5}


def test_an_ort_is_priced_by_its_panels_time(project):
    panel = Panel(project, creators=2)
    panel.agree().sign()
    publish(panel.text, COORDINATOR, panel.text.version)
    for creator in panel.creators:
        Desk.objects.update_or_create(
            text=panel.text, member=creator.member, defaults={"active_seconds": 1800}
        )
    assert measured_prices(project) == {}
    project.members.update(rate=Decimal(30))
    assert list(measured_prices(project).values()) == [30 / panel.text.length]
