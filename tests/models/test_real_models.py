import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.scoring.errors.test_terrorcat import results, wmt  # noqa: F401
from tests.scoring.reports.test_errors_and_more_metrics import rated, values
from tests.support import studies
from tests.support.services import Installation


def test_english_tags_lift_terrorcat(tmp_path, wmt):  # noqa: F811
    found = results(Installation(tmp_path), "evaluate", *wmt("cs", "en"), "--spacy", "en_core_web_sm")
    assert found[0]["wmt12_tau"] >= 0.21


def test_a_project_takes_its_tags_from_an_installed_model(db):
    client = studies.account_client(project := rated())
    client.post(studies.url("methods", project), {"tagger": "en_core_web_sm"})
    studies.analyse(project, "metrics")
    assert any(row["feature"].endswith(" NOUN") for row in studies.table(project, "terrorcat-weights"))


def test_the_embedding_metric_on_the_public_study(db, data):
    project = studies.make_project([], languages=("en", "cs"))
    studies.import_files(
        project, {name: (data / "ort" / name).read_bytes() for name in ("ort_human.json", "ort_wmt.json")}
    )
    studies.account_client(project).post(studies.url("methods", project), {"metrics": "embedding"})
    studies.analyse(project, "metrics")
    rows = [
        row
        for row in studies.table(project, "metric-correlations")
        if (row["judgement"], row["statistic"]) == ("WMT20", "kendall_b")
    ]
    print(found := {(row["metric"], row["references"]): round(row["value"], 3) for row in rows})
    assert all(0.05 < found["embedding", name] < 0.4 for name in ("P1", "P2", "P3", "N1"))


def test_the_real_comet_program_gives_its_scores_to_the_right_texts(db, tmp_path, monkeypatch):
    programs = Path(os.environ["COMET_ENVIRONMENT"], "bin")
    subprocess.run([programs / "python", Path(__file__).with_name("tiny_comet.py"), tmp_path], check=True)
    command = f"{programs / 'comet-score'} --gpus 0 --model {tmp_path}/checkpoints/model.ckpt"
    monkeypatch.setenv("ORTOLAN_COMET", command)
    for name, text in {
        "s": "Eins.\nEin viel längerer Satz.\n",
        "t": "One.\nA much\u2028longer one.\n",
        "r": "1.\nLong.\n",
    }.items():
        (tmp_path / name).write_text(text)
    theirs = subprocess.run(
        [*command.split(), "-s", "s", "-t", "t", "-r", "r"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    ours = Installation(tmp_path).run(
        "score", "--source", "s", "-i", "t", "-r", "r", "-m", "comet", "--sentence", "--format", "jsonl"
    )
    expected = [float(line.split()[-1]) for line in theirs.stdout.splitlines() if "Segment" in line]
    assert [json.loads(line)["score"] for line in ours.splitlines()] == pytest.approx(expected, abs=1e-4)

    studies.account_client(project := rated(documents=1)).post(
        studies.url("methods", project), {"metrics": "comet"}
    )
    studies.analyse(project, "metrics")
    assert len(values(project, "comet")) == 4
