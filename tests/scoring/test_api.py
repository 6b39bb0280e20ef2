"""Rankings, methods, phrase tables and reports' files by script."""

import io
import zipfile

import pytest

from scoring.reports.preferences import preferences_of
from tests.support import studies
from tests.support.scripts import ApiRefusal
from tests.support.studies import add_translator, rate


def test_the_ranking_is_never_silently_out_of_date(project, api):
    rater = add_translator(project)
    studies.assign(project, protocol="da")
    for work in rater.assignments.all():
        rate(work, lambda name, position, number: {"Alpha": 50, "Beta": 90, "Gamma": 70}[name] + position)
    with pytest.raises(ApiRefusal, match="409 It is still being computed"):
        api.get("ranking/")
    assert api.rows("ranking/", stale=True) == []
    studies.analyse(project, "ranking")
    ranked = [(row["translation"], row["mean"]) for row in api.rows("ranking/")]
    assert ranked == [("Beta", 92), ("Gamma", 72), ("Alpha", 52)]
    assert api.rows("ranking/pairs/") == studies.table(project, "ranking-pairs")
    address = f"reports/{project.reports.get(kind='ranking').pk}/"
    assert api.post(f"{address}recompute/")["status"]["state"] == "queued"


def test_methods_are_chosen_from_what_is_offered(project, api):
    rate(studies.first_work(project))
    [own] = api.get("methods/")["offered"]["left_out"]
    api.patch("methods/", references=["Gamma"], scope="all")
    assert preferences_of(project).training_sets == [[project.pk, ""]]
    assert api.patch("methods/", left_out=[own])["references"] == ["Gamma"]
    assert preferences_of(project).training_sets == []
    for field, value in (("tagger", "os.path"), ("metrics", ["unknown"]), ("left_out", ["999:"])):
        with pytest.raises(ApiRefusal, match=f"{field}: .* cannot be chosen"):
            api.patch("methods/", **{field: value})
    with pytest.raises(ApiRefusal, match="mine: line 1"):
        api.call("POST", "methods/conllu/", b"1 x", name="mine")
    tagged = api.call("POST", "methods/conllu/", b"1\triver\t_\tNOUN" + b"\t_" * 6)
    assert (tagged["tagger"], tagged["scope"]) == ("conllu", "all")
    assert len(preferences_of(project).tagged_sentences) == 1


def test_a_phrase_table_goes_with_its_results(project, api):
    table = api.call("POST", "phrase-tables/", b"Satz ||| river ||| 0.5 1 0.9 1\n", name="small")
    api.post("reports/", reachability={"table": table["id"], "references": ["Alpha"]})
    address = f"phrase-tables/{table['id']}/"
    api.delete(address, dry_run=True)
    assert api.get(address) == table
    api.delete(address)
    assert api.rows("phrase-tables/") == []
    assert not project.reports.filter(kind="oracle").exists()


def test_a_reports_files_are_downloaded(project, api):
    address = f"reports/{api.post('reports/', tuning_set={'inputs': ['Alpha', 'Beta']})['id']}/"
    studies.analyse(project, "inputs")
    tuning_set = zipfile.ZipFile(io.BytesIO(api.get(f"{address}tuning-set.zip")))
    assert any(b"Satz 1 in Text 1." in tuning_set.read(name) for name in tuning_set.namelist())
    report = zipfile.ZipFile(io.BytesIO(api.get(f"{address}report.zip")))
    assert any("input-choices" in name for name in report.namelist())
