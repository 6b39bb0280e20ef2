import io
import random
import re
import zipfile

import pytest

from annotation.common.errors import Refused
from annotation.jobs.queue import put_back
from annotation.projects.models import Project, Role
from annotation.rating.campaigns.design import Task
from annotation.rating.campaigns.task_form import TaskForm
from annotation.rating.grid.suggestions import suggestions_in
from ortolan.backups.deleted_projects import bring_back, delete_project, deleted_projects
from scoring.models import JudgeConsent, ReportKind
from scoring.rendering.tables import records_of
from scoring.reports import judge_switch, requesting
from scoring.reports.judge import judging
from scoring.reports.judge_orders import JudgeOrder
from tests.support import studies
from tests.support.corrections import correct
from tests.support.judge_service import KEY, TOKENS, Raw, completion, stand_in
from tests.support.reference_studies import add_scores
from tests.support.studies import account_client, analyse, table, text_of, url

NAMES = ("Alpha", "Beta", "Gamma", "Delta")


@pytest.fixture
def server(monkeypatch):
    with stand_in(monkeypatch) as server:
        server.answer = marking
        yield server


def wrong_words(texts):
    return [word for word in texts["translation"].rstrip(".").split() if word.startswith("x")]


def marking(texts):
    words = wrong_words(texts)
    return {"errors": [{"text": word, "severity": "minor"} for word in words], "score": 100 - 20 * len(words)}


def rated(documents=8, raters=3):
    """The raters see the true order of the translations through noise of their own."""
    project = studies.make_project(studies.sample_rows(documents, 2, NAMES))
    generator = random.Random(1)
    members = [studies.add_translator(project) for _ in range(raters)]
    studies.assign(project, members)
    for member in members:
        for assignment in member.assignments.order_by("document__position"):
            noise = {(name, position): generator.randint(0, 3) for name in NAMES for position in range(3)}
            studies.rate(
                assignment,
                lambda name, position, _, noise=noise: 6 - NAMES.index(name) - noise[name, position],
            )
    return project


def previewed(project, **order):
    preview = judge_switch.ask_for_preview(project, JudgeOrder(**{"task": "esa", **order}))
    analyse(project, "requests")
    preview.refresh_from_db()
    return preview


def judged(project, token_cap=10**6, **order):
    judge_switch.switch_on(project, previewed(project, **order).settings["key"], token_cap, "Sample")
    analyse(project, "judging")


def judge_report(project):
    analyse(project, "judge")
    return requesting.find(project, ReportKind.JUDGE)


def test_with_no_service_the_pages_say_what_is_needed(project, monkeypatch):
    client = account_client(project)
    for name in ("judge", "set-up-judge"):
        assert "ORTOLAN_JUDGE_URL" in text_of(client.get(url(name, project)))
    refused = client.post(url("api-judge-previews", project), {"task": "esa"}, "application/json")
    assert (refused.status_code, "ORTOLAN_JUDGE_URL" in refused.json()["detail"]) == (400, True)
    monkeypatch.setenv("ORTOLAN_JUDGE_MODEL", "some-model")
    assert "Only ORTOLAN_JUDGE_URL is still missing" in text_of(client.get(url("judge", project)))


def test_nothing_is_sent_until_a_coordinator_has_seen_the_preview_and_agreed(db, server):
    project = studies.make_project()
    client = account_client(project)
    analyse(project)
    choices = {"without_reference": "on", "references": "Alpha", "prompt": "Be <b>strict</b>."}
    address = client.post(url("set-up-judge", project) + "?task=esa", choices).url
    analyse(project, "requests", "judging")
    page = client.get(address)
    assert "30 texts will go to 127.0.0.1" in text_of(page)
    assert "Be &lt;b&gt;strict" in text_of(page)
    assert not server.received

    consent = page.context["consent"].initial
    assert (
        account_client(project, Role.RESEARCHER).post(url("switch-judge-on", project), consent).status_code
        == 403
    )
    client.post(url("switch-judge-on", project), consent)
    assert "Switch it off" in text_of(client.get(url("judge", project)))
    analyse(project, "judging", "judge")
    assert len(server.received) == 30
    assert not any(name in str(request.body) for request in server.received for name in studies.NAMES)
    shown = text_of(client.get(url("judge", project)))
    assert "30 of 30 answers gave a score" in shown
    assert f"spent {30 * TOKENS:,} of" in shown
    assert KEY not in shown
    assert "30 texts to 127.0.0.1" in project.events.last().text
    assert not JudgeConsent.objects.exists()


def test_the_api_previews_and_switches(project, server):
    client = account_client(project)

    def post(name, body):
        return client.post(url(name, project), body, "application/json")

    preview = post(
        "api-judge-previews", {"task": "mqm", "translations": ["beta"], "documents": ["doc1"]}
    ).json()
    analyse(project, "requests")
    settings = client.get(url("api-report", project, preview["id"])).json()["settings"]
    assert settings["texts"] == 3
    assert post("api-judge", {"key": "0" * 64, "token_cap": 9000}).status_code == 409
    assert "cap leaves" in post("api-judge", {"key": settings["key"], "token_cap": 10**9}).json()["detail"]
    assert post("api-judge", {"key": settings["key"], "token_cap": 9000}).json()["is_on"]
    assert not client.delete(url("api-judge", project)).json()["is_on"]
    analyse(project, "judging")
    assert not server.received


@pytest.mark.parametrize("change", ["text", "service"])
def test_consent_lapses_when_the_texts_or_the_service_change(project, server, monkeypatch, change):
    judge_switch.switch_on(project, previewed(project).settings["key"], 10**6, "Sample")
    if change == "text":
        project.translations.first().texts.update(text="Confidential.")
    else:
        monkeypatch.setenv("ORTOLAN_JUDGE_URL", f"http://127.0.0.1:{server.server_port}/other")
    with pytest.raises(Refused, match="changed since the preview"):
        analyse(project, "judging")
    assert not server.received


def test_a_run_resumes_after_the_cap_a_fault_and_a_dead_worker_and_pays_once(project, server, monkeypatch):
    monkeypatch.setenv("ORTOLAN_JUDGE_PARALLEL", "1")
    with pytest.raises(Refused, match="cap"):
        judged(project, token_cap=2700)
    first_run = len(server.received)
    assert 0 < first_run == project.judgement_sets.get().judgements.count() < 15

    server.answer = lambda texts: Raw(401, f"Wrong key {KEY}")
    with pytest.raises(Refused):
        judged(project)
    shown = text_of(account_client(project).get(url("judge", project)))
    assert ("status 401" in shown, "Resume the run" in shown, KEY in shown) == (True, True, False)

    server.answer = marking
    store_reply = judging._store_reply

    def store_and_lose_the_job(*arguments):
        store_reply(*arguments)
        put_back(project.jobs.filter(kind="judging"))
        monkeypatch.setattr(judging, "_store_reply", store_reply)

    monkeypatch.setattr(judging, "_store_reply", store_and_lose_the_job)
    judged(project)
    assert len(server.received) == 18 + 1
    assert project.judgement_sets.get().judgements.count() == 18
    assert previewed(project).settings["texts"] == 0


def test_it_is_a_metric_and_enters_nothing_of_peoples(db, server):
    project = rated()
    human_tables = ("ranking", "quality", "agreement", "judgements", "error-spans", "span-rates")
    analyse(project, "ranking", "ratings", "spans")
    before = {name: table(project, name) for name in human_tables}
    judged(project, references=["Alpha"])
    analyse(project, "ranking", "ratings", "spans", "metrics")
    assert {name: table(project, name) for name in human_tables} == before
    rows = [
        row
        for row in table(project, "metric-correlations")
        if (row["metric"], row["statistic"]) == ("Judge 1", "kendall_b")
    ]
    assert {(row["references"], row["n"]) for row in rows} == {(None, 64), ("Alpha", 48)}
    assert all(row["value"] > 0.5 and "model:stand-in|task:esa" in row["signature"] for row in rows)
    shown = text_of(account_client(project).get(url("more-metrics", project)))
    assert re.search(r"Judge 1 with no reference [\w ]+ chrF against Alpha", shown)
    assert "Under Alpha, Judge 1 " in shown
    assert (shown.count("Judge 1 and chrF"), shown.count("Judge 1 with no reference and chrF")) == (1, 1)
    assert all(f"task:esa|nrefs:{count}" in shown for count in (0, 1))


def test_the_page_compares_it_with_a_rater_and_says_whether_the_ort_helps(db, server):
    project = rated()
    project.translations.filter(name="Alpha").update(kind="ort")

    def guessing_without_a_reference(texts):
        if "reference" in texts:
            return marking(texts)
        return {"errors": [], "score": random.Random(texts["translation"]).randint(0, 100)}

    server.answer = guessing_without_a_reference
    judged(project, references=["Alpha"])
    report = judge_report(project)
    verdicts = {row["judge"]: row["verdict"] for row in records_of(report, "judge-against-rater")}
    assert verdicts == {"Judge 1": "worse", "Judge 1 with Alpha": "better"}
    client = account_client(project, Role.RESEARCHER)
    shown = text_of(client.get(url("judge", project)))
    assert "Judge 1 is worse than one rater." in shown
    assert "Judge 1 with Alpha is better than Judge 1 with no reference." in shown
    assert "Set up a run" not in shown
    archive = zipfile.ZipFile(io.BytesIO(b"".join(client.get(url("report-zip", project, report.pk)))))
    assert "tables/judge-spans.csv" in archive.namelist()


def test_a_judge_that_favours_a_translation_is_found_out(db, server):
    project = rated(raters=1)
    server.answer = lambda texts: marking(texts) | ({"score": 100} if len(wrong_words(texts)) == 3 else {})
    judged(project)
    sentences = " ".join(section["sentence"] for section in judge_report(project).sections)
    assert "Delta higher" in sentences
    assert "at least two people" in sentences


def test_unusable_answers_are_missing_and_counted_and_answers_are_text(db, server):
    project = rated(documents=1, raters=1)
    project.translations.get(name="Alpha").texts.update(text="<script>alert(1)</script>")
    answers = {
        0: {"errors": [{"text": "<script>", "severity": "major"}], "score": 0},
        1: completion(None, refusal="No."),
        2: {"errors": [{"text": "absent", "severity": "minor"}], "score": 50},
    }
    server.answer = lambda texts: answers.get(len(wrong_words(texts))) or marking(texts)
    judged(project)
    scores = {
        (row["translation"], row["outcome"], row["score"])
        for row in records_of(judge_report(project), "judge-answers")
    }
    assert scores == {
        ("Alpha", "answered", 0),
        ("Beta", "refused", None),
        ("Gamma", "misquoted", None),
        ("Delta", "answered", 40),
    }
    assert project.judgement_sets.get().judgements.count() == 4
    shown = text_of(account_client(project).get(url("judge", project)))
    assert "2 refused and 2 quoting words that are not in the text" in shown
    assert ("&lt;script&gt;: major" in shown, "<script>alert" in shown) == (True, False)


def test_the_rubric_is_the_projects_own(project, server):
    server.answer = lambda texts: dict.fromkeys(project.rubric.keys, 5.5)
    judged(project, task="rubric", translations=["Alpha"])
    assert {row["category"] for row in records_of(judge_report(project), "judge-scores")} == set(
        project.rubric.keys
    )


def test_its_spans_can_be_suggested_to_raters(project, server):
    judged(project)
    labels = dict(TaskForm(None, project, Task(), {}).fields["suggestions"].choices).values()
    assert "Model-labelled: Judge 1" in labels
    studies.add_translator(project)
    request = {"protocol": "esa", "suggestions": "Judge 1"}
    assert (
        account_client(project).post(url("api-assignments", project), request, "application/json").status_code
        < 300
    )
    text = project.translations.get(name="Beta").texts.select_related("segment").first()
    place = text.translation_id, text.segment.position
    [span] = suggestions_in(project.campaigns.get(), text.segment.document_id, {place: text.text})[place]
    assert (span.text, span.severity, span.origin) == ("x1y0", "minor", "suggested")


def test_answers_move_with_the_project_and_consent_does_not(project, server):
    judged(project, references=["Alpha"])
    judge_switch.switch_on(project, previewed(project, task="mqm").settings["key"], 10**6, "Sample")
    copy = studies.make_project([], "Moved")
    studies.import_file(copy, studies.export(project, "archive"), "study.zip")
    copy = Project.objects.get(pk=copy.pk)
    assert previewed(copy, references=["Alpha"]).settings["texts"] == 0
    assert [judge.judgement_set.name for judge in copy.judges.all()] == ["Judge 1", "Judge 1 with Alpha"]
    assert not JudgeConsent.objects.filter(project=copy).exists()


def test_a_translation_that_only_shares_a_text_is_not_taken_for_judged(db, server):
    project = studies.make_project(
        [["source", "Asked", "Other"], ["Ja.", "Yes.", "Yes."], ["Nein.", "No.", "Nay."]]
    )
    judged(project, translations=["Asked"])
    assert {row["translation"] for row in records_of(judge_report(project), "judge-answers")} == {"Asked"}


def test_a_corrected_reference_outdates_its_scores_and_only_those_are_sent_again(db, server):
    project = studies.make_project(studies.sample_rows(2, 2))
    add_scores(project, [(segment, name, segment) for segment in range(4) for name in ("Beta", "Gamma")])
    judged(project, references=["Alpha"], without_reference=False, translations=["Beta", "Gamma"])
    correct(project, "Quite new.", "Alpha", rate_again=True)
    analyse(project, "metrics")
    rows = [row for row in table(project, "metric-correlations") if row["metric"] == "Judge 1"]
    assert {row["n"] for row in rows} == {6}
    assert len(list(records_of(judge_report(project), "judge-answers"))) == 6
    order = {"references": ["Alpha"], "without_reference": False, "translations": ["Beta", "Gamma"]}
    assert previewed(project, **order).settings["texts"] == 2


def test_removing_the_scores_keeps_the_answers(project, server):
    judged(project)
    assert studies.export(project, "mt-metrics-eval")
    client = account_client(project)
    assert "Model-labelled scores" in text_of(client.get(url("texts", project)))
    client.post(url("remove-scores", project, project.judgement_sets.get().pk))
    assert not project.judges.exists()
    judged(project)
    assert (len(server.received), project.judgement_sets.get().judgements.count()) == (18, 18)


def test_a_deleted_project_comes_back_with_its_judge(transactional_db, server):
    project = studies.make_project()
    judged(project, references=["Alpha"])
    delete_project(project, "Study")
    bring_back(deleted_projects()[0].path)
    assert len(list(records_of(judge_report(Project.objects.get()), "judge-answers"))) == 30
