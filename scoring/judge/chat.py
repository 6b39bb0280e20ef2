"""One request by the OpenAI-compatible chat protocol, with its waits and further attempts."""

import json
import threading
import time
import urllib.request
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from typing import NamedTuple
from urllib.error import HTTPError, URLError

from pydantic import BaseModel, Field, ValidationError

from annotation.common.cleaning import UNSTORABLE
from annotation.common.phrasing import quoted
from scoring.judge.answers import Outcome, Reply
from scoring.judge.service import Service
from scoring.judge.setups import JsonObject

MOST_ATTEMPTS = 6
# Without Retry-After, the wait starts at this and doubles.
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 300
LONGEST_BODY = 200_000
MOST_TOKENS_BELIEVED = 10**9
WORTH_REPEATING = {408, 429, 500, 502, 503, 504, 529}
# These concern one request, such as a text that is too long. Any other concerns them all.
ABOUT_THE_TEXT = {400, 413, 422}


class ServiceFault(Exception):
    """Going on would not help. The message is for the user, and holds no key."""


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int = Field(0, ge=0, le=MOST_TOKENS_BELIEVED)


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _Response(NamedTuple):
    status: int
    retry_after: str
    body: bytes


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """The key must go only where the operator has said."""

    def redirect_request(self, *_: object) -> None:
        return None


def seconds_to_wait(retry_after: str) -> float | None:
    """The header is a number of seconds, or a date."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    try:
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except ValueError:
        return None


def _read(response: HTTPResponse | HTTPError, deadline: float) -> bytes:
    """A socket's timeout starts anew with each byte, so a service that drips needs the deadline."""
    body = b""
    while len(body) < LONGEST_BODY and (piece := response.read1(LONGEST_BODY)):
        body += piece
        if time.monotonic() > deadline:
            raise TimeoutError
    if len(body) < LONGEST_BODY and response.length:
        raise ConnectionResetError
    return body


class Chat:
    """Threads share one, so that a wait which the service asks for holds them all."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.stopped = threading.Event()
        self._opener = urllib.request.build_opener(_NoRedirects)
        self._lock = threading.Lock()
        self._not_before = 0.0

    def _storable(self, text: str) -> str:
        """Some services repeat the key in their errors."""
        if self.service.key:
            text = text.replace(self.service.key, "[key]")
        return UNSTORABLE.sub("\ufffd", text)

    def _post(self, request: JsonObject) -> _Response:
        headers = {"Content-Type": "application/json", "User-Agent": "Ortolan"}
        if self.service.key:
            headers["Authorization"] = f"Bearer {self.service.key}"
        message = urllib.request.Request(self.service.endpoint, json.dumps(request).encode(), headers)
        deadline = time.monotonic() + self.service.timeout_seconds
        try:
            response = self._opener.open(message, timeout=self.service.timeout_seconds)
        except HTTPError as error:
            response = error
        with response:
            retry_after = response.headers.get("Retry-After", "").strip()
            return _Response(response.status, retry_after, _read(response, deadline))

    def _reply(self, body: bytes, most_tokens: int) -> Reply:
        try:
            completion = _Completion.model_validate_json(body)
        except ValidationError:
            return Reply(Outcome.FAILED, "Its answer is not a chat completion.", most_tokens)
        choice = completion.choices[0]
        outcome = Outcome.ANSWERED
        if choice.message.refusal or choice.finish_reason == "content_filter":
            outcome = Outcome.REFUSED
        elif choice.finish_reason == "length":
            outcome = Outcome.CUT_OFF
        content = choice.message.refusal or choice.message.content or ""
        if outcome != Outcome.ANSWERED:
            content = self._storable(content)
        reported_tokens = completion.usage.total_tokens if completion.usage else 0
        return Reply(outcome, UNSTORABLE.sub("\ufffd", content), reported_tokens or most_tokens)

    def _complaint(self, response: _Response) -> str:
        words = self._storable(response.body.decode(errors="replace"))
        return f"It answered with status {response.status}: {quoted(words, 200)}."

    def _hold_back(self, seconds: float) -> None:
        if seconds > LONGEST_WAIT_SECONDS:
            raise ServiceFault(f"It asks to be left alone for {seconds / 60:,.0f} minutes.")
        with self._lock:
            self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _wait_for_turn(self) -> None:
        while not self.stopped.is_set() and (seconds := self._not_before - time.monotonic()) > 0:
            self.stopped.wait(seconds)

    def ask(self, request: JsonObject, most_tokens: int) -> Reply | None:
        """None if it was stopped first. What the service may have charged unseen counts as `most_tokens`."""
        complaint = ""
        wait = 0.0
        for attempt in range(MOST_ATTEMPTS):
            self._hold_back(wait)
            self._wait_for_turn()
            if self.stopped.is_set():
                return None
            wait = FIRST_WAIT_SECONDS * 2**attempt
            try:
                response = self._post(request)
            except URLError as error:
                raise ServiceFault(f"It cannot be reached: {self._storable(str(error.reason))}.") from None
            except TimeoutError:
                # It may be charged for all the same, so it is not sent again unasked.
                return Reply(
                    Outcome.FAILED, f"It took more than {self.service.timeout_seconds:g} s.", most_tokens
                )
            except (OSError, HTTPException):
                return Reply(Outcome.FAILED, "It broke the connection off.", most_tokens)
            if response.status == HTTPStatus.OK:
                return self._reply(response.body, most_tokens)
            complaint = self._complaint(response)
            if response.status in ABOUT_THE_TEXT:
                break
            if response.status not in WORTH_REPEATING:
                raise ServiceFault(complaint)
            asked_wait = seconds_to_wait(response.retry_after)
            if asked_wait is not None:
                self._hold_back(asked_wait)
                wait = 0
        return Reply(Outcome.FAILED, complaint, 0)
