"""The judge against llama.cpp's server with a small model. It proves the protocol, not the quality."""

import json
import os
import urllib.request
from collections import Counter

import pytest

from annotation.common.errors import Refused
from annotation.projects.models import ErrorSpan
from scoring.rendering.tables import records_of
from scoring.reports.judge_orders import tokens_spent
from tests.models.small_gguf import MODEL, write_gguf
from tests.scoring.reports.test_judge import judge_report, judged, previewed
from tests.support import studies
from tests.support.judge_service import KEY
from tests.support.services import Installation, eventually, free_port, running

ROWS = [
    ["document", "source", "Careful", "Hasty"],
    ["weather", "Es regnet heute.", "It is raining today.", "It rain tomorrow."],
    ["weather", "Der Wind ist kalt.", "The wind is cold.", "The wine is cold."],
]


def is_healthy(address):
    try:
        return urllib.request.urlopen(f"{address}/health", timeout=5).status == 200
    except OSError:
        return False


@pytest.fixture(scope="module", autouse=True)
def llama_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("llama")
    write_gguf(folder / "model.gguf")
    port = free_port()
    command = [os.environ["LLAMA_SERVER"], "--model", folder / "model.gguf", "--api-key", KEY]
    command += [
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--threads",
        "1",
        "--parallel",
        "1",
        "--ctx-size",
        "2048",
    ]
    with (
        (folder / "log").open("w") as log,
        running(command, stdout=log, stderr=log),
        pytest.MonkeyPatch.context() as patch,
    ):
        eventually(lambda: is_healthy(f"http://127.0.0.1:{port}"), 300)
        settings = {
            "URL": f"http://127.0.0.1:{port}/v1",
            "MODEL": MODEL,
            "KEY": KEY,
            "PARALLEL": "1",
            "TIMEOUT": "900",
            "OPTIONS": '{"max_tokens": 120}',
        }
        for name, value in settings.items():
            patch.setenv(f"ORTOLAN_JUDGE_{name}", value)
        yield


@pytest.mark.parametrize("task", ["rubric", "esa", "mqm"])
def test_a_project_is_judged(db, task):
    project = studies.make_project(ROWS)
    order = {"task": task, "references": ["Careful"]}
    estimate = previewed(project, **order).settings["tokens"]
    judged(project, **order)
    outcomes = Counter(row["outcome"] for row in records_of(judge_report(project), "judge-answers"))
    print(task, dict(outcomes), f"{tokens_spent(project)} tokens, and {estimate} estimated")
    assert outcomes.total() == 6
    # The server enforces the schema. So small a model may still ramble, or misquote.
    assert outcomes.keys() <= ({"answered"} if task == "rubric" else {"answered", "cut-off", "misquoted"})
    assert previewed(project, **order).settings["texts"] == 0


def test_a_span_is_placed_and_stored(db, monkeypatch):
    monkeypatch.delenv("ORTOLAN_JUDGE_OPTIONS")
    project = studies.make_project([ROWS[0], ROWS[2]])
    judged(project, translations=["Hasty"])
    span = ErrorSpan.objects.filter(judgement__judgement_set__judge__project=project).exclude(start=None)[0]
    print("Model-labelled:", ROWS[2][3][span.start : span.end], span.severity)
    assert 0 <= span.start < span.end <= len(ROWS[2][3])


def test_a_wrong_key_ends_the_run(db, monkeypatch):
    monkeypatch.setenv("ORTOLAN_JUDGE_KEY", "wrong")
    with pytest.raises(Refused, match="status 401"):
        judged(studies.make_project(ROWS))


def test_files_are_judged(tmp_path):
    (tmp_path / "source").write_text("Es regnet heute.\n")
    (tmp_path / "system").write_text("It is raining today.\n")
    arguments = ["-i", "system", "--source", "source", "-m", "judge", "--judge-task", "rubric"]
    printed = Installation(tmp_path).run(
        "score", *arguments, "--judge-answers", "answers", "--format", "jsonl"
    )
    assert 0 <= json.loads(printed)["score"] <= 6
