import threading
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from annotation.common.errors import Refused
from annotation.projects.rubric import DEFAULT_RUBRIC
from scoring.judge import chat
from scoring.judge.asking import Asking, unanswered
from scoring.judge.prompts import JudgeTask
from scoring.judge.service import named_service
from scoring.judge.setups import Texts, judge_setup
from tests.support.judge_service import KEY, TOKENS, Raw, completion, stand_in

GOOD = {"errors": [], "score": 90}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(chat, "FIRST_WAIT_SECONDS", 0.001)
    with stand_in(monkeypatch) as server:
        yield server


def numbered(count):
    return [Texts("Quelle", f"Text {number}") for number in range(count)]


def run(wanted, stored=None, cap=10**9, is_wanted=lambda: True, **settings):
    stored = {} if stored is None else stored
    service = replace(named_service(), **settings)
    setup = judge_setup(service, JudgeTask.ESA, "", DEFAULT_RUBRIC, ("de", "en"))
    asking = Asking(service, setup, cap, stored.__setitem__)
    asking.ask_all(unanswered(setup, wanted, stored), is_wanted)
    return asking, [stored.get(setup.key(texts)) for texts in wanted]


def in_turn(*responses):
    remaining = iter(responses)
    return lambda texts: next(remaining, GOOD)


def test_each_text_is_paid_for_once(server):
    stored = {}
    run(numbered(3) * 2, stored)
    asking, _ = run(numbered(4), stored)
    assert (len(server.received), asking.tokens) == (4, TOKENS)
    request = server.received[0]
    assert (request.path, request.authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert request.body["response_format"]["json_schema"]["strict"] is True


def test_what_goes_wrong_with_one_text_is_kept_and_only_failures_are_asked_again(server):
    server.answer = in_turn(
        completion(None, refusal="I will not."),
        completion(None, "content_filter"),
        completion('{"errors": [', "length"),
        Raw(400, "The text is too long."),
        Raw(200, "<html>"),
        Raw(200, '{"choices"', {"Content-Length": 500}),
    )
    stored = {}
    asking, replies = run(numbered(7), stored, parallel=1)
    assert [reply.outcome for reply in replies] == [
        "refused",
        "refused",
        "cut-off",
        *["failed"] * 3,
        "answered",
    ]
    assert not asking.trouble
    run(numbered(7), stored, parallel=1)
    assert [request.texts["translation"] for request in server.received[7:]] == ["Text 3", "Text 4", "Text 5"]


def test_retry_after_is_honoured(server):
    server.answer = in_turn(Raw(429, headers={"Retry-After": "1"}), Raw(503))
    _, [reply] = run(numbered(1))
    assert reply.outcome == "answered"
    assert server.received[1].at - server.received[0].at >= 1


def test_retry_after_may_be_a_date():
    assert 3000 < chat.seconds_to_wait(formatdate(time.time() + 3600, usegmt=True)) <= 3600
    assert [chat.seconds_to_wait(header) for header in ("0.5", "", "soon", "-1")] == [0.5, None, None, None]


@pytest.mark.parametrize(
    ("response", "requests", "words"),
    [
        (Raw(401, f"The key {KEY} is wrong."), 1, "status 401"),
        (Raw(302, headers={"Location": "/elsewhere"}), 1, "status 302"),
        (Raw(429, headers={"Retry-After": "3600"}), 1, "60 minutes"),
        (Raw(400, f"No schemas for {KEY}."), 5, "5 times in a row"),
        (Raw(500), 30, "status 500"),
    ],
)
def test_a_service_that_cannot_work_ends_the_run_and_the_key_stays_secret(
    server, caplog, response, requests, words
):
    server.answer = lambda texts: response
    asking, replies = run(numbered(20), parallel=1)
    assert (len(server.received), words in asking.trouble) == (requests, True)
    assert KEY not in f"{asking.trouble} {replies} {caplog.text} {named_service()}"


def test_a_service_that_has_gone_ends_the_run(server):
    server.shutdown()
    server.socket.shutdown(2)
    asking, replies = run(numbered(2))
    assert ("cannot be reached" in asking.trouble, replies) == (True, [None, None])


def test_a_silent_service_times_out_and_counts_against_the_cap(server):
    released = threading.Event()
    server.answer = lambda texts: released.wait() and GOOD
    asking, [reply] = run(numbered(1), timeout_seconds=0.2)
    released.set()
    assert reply.outcome == "failed"
    assert asking.tokens > 1000


def test_the_cap_holds_and_the_next_run_resumes(server):
    stored = {}
    asking, _ = run(numbered(60), stored, cap=4000)
    assert "cap" in asking.trouble
    assert 0 < len(server.received) * TOKENS == asking.tokens <= 4000
    run(numbered(60), stored)
    assert len(server.received) == len(stored) == 60


def test_a_run_that_is_stopped_keeps_all_that_was_sent(server):
    stored = {}
    run(numbered(60), stored, is_wanted=lambda: len(stored) < 5)
    assert 5 <= len(stored) == len(server.received) < 60


def test_options_replace_ours(server, monkeypatch):
    options = '{"temperature": null, "max_tokens": null, "max_completion_tokens": 77}'
    monkeypatch.setenv("ORTOLAN_JUDGE_OPTIONS", options)
    run(numbered(1))
    assert server.received[0].body.keys() == {"max_completion_tokens", "model", "messages", "response_format"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("URL", ""),
        ("MODEL", ""),
        ("URL", "secret/v1"),
        ("URL", "http://user:secret@127.0.0.1/v1"),
        ("KEY", "secret\nline"),
        ("CAP", "secret"),
        ("OPTIONS", "secret"),
        ("OPTIONS", '{"max_tokens": null}'),
    ],
)
def test_a_wrong_setting_is_named_but_not_shown(server, monkeypatch, name, value):
    monkeypatch.setenv(f"ORTOLAN_JUDGE_{name}", value)
    with pytest.raises(Refused, match=f"ORTOLAN_JUDGE_{name}") as refusal:
        named_service()
    assert "secret" not in str(refusal.value)
