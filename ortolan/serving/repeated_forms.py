"""No form acts twice: a double click or a reload gets the answer that the first request got.

Forms need do nothing for this. Django masks the CSRF token anew for each page that it sends, so a request
with the same token, address and entries as the one before is a repeat.
"""

import hashlib
import json
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import salted_hmac
from pydantic import BaseModel, ConfigDict

from annotation.jobs import waiting
from annotation.projects.models import SentForm
from ortolan.serving.middleware import OUTAGES, outage_answer

TOKEN_FIELD = "csrfmiddlewaretoken"
FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")
# An answer may show personal links, so it is erased long before the form is forgotten.
ANSWER_KEPT = timedelta(hours=1)
FORM_KEPT = timedelta(days=30)
PATIENCE_SECONDS = 120
POLL_SECONDS = 0.05


def _digest(purpose: str, *parts: object) -> bytes:
    return salted_hmac(f"ortolan.forms.{purpose}", json.dumps(parts), algorithm="sha256").digest()


def _file_digests(request: HttpRequest) -> list[tuple[str, str | None, str]]:
    digests = []
    for field in request.FILES:
        for file in request.FILES.getlist(field):
            content = hashlib.sha256()
            for chunk in file.chunks():
                content.update(chunk)
            file.seek(0)
            digests.append((field, file.name, content.hexdigest()))
    return digests


@dataclass(frozen=True)
class _Fingerprint:
    form: str
    entries: str
    # Made from the page's token and the session's cookie, so neither the database nor a later visitor has it.
    cipher: Fernet


def _fingerprint(request: HttpRequest) -> _Fingerprint | None:
    """None unless the request comes from a page's form."""
    if request.method != "POST" or request.content_type not in FORM_TYPES or request.path.startswith("/api/"):
        return None
    token = request.POST.get(TOKEN_FIELD)
    if not token:
        return None
    form = _digest("form", token, request.get_full_path()).hex()
    entries = _digest("entries", form, list(request.POST.lists()), _file_digests(request)).hex()
    cookies = [
        request.COOKIES.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)
    ]
    return _Fingerprint(form, entries, Fernet(urlsafe_b64encode(_digest("answer", token, cookies))))


class _Answer(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: bytes


def _encrypted(response: HttpResponse, cipher: Fernet) -> bytes:
    answer = _Answer(
        status=response.status_code,
        headers=dict(response.headers),
        cookies=[cookie.OutputString() for cookie in response.cookies.values()],
        content=response.content,
    )
    return cipher.encrypt(answer.model_dump_json().encode())


def _decrypted(encrypted: bytes, cipher: Fernet) -> HttpResponse:
    answer = _Answer.model_validate_json(cipher.decrypt(encrypted))
    response = HttpResponse(answer.content, status=answer.status, headers=answer.headers)
    for cookie in answer.cookies:
        response.cookies.load(cookie)
    return response


def _sent_already(*, is_unanswered: bool) -> HttpResponse:
    page = render_to_string("errors/sent_already.html", {"is_unanswered": is_unanswered})
    return HttpResponse(page, status=409, headers={"Cache-Control": "no-store"})


def forget_old_forms() -> None:
    now = timezone.now()
    SentForm.objects.filter(sent_at__lt=now - FORM_KEPT).delete()
    SentForm.objects.filter(sent_at__lt=now - ANSWER_KEPT).exclude(answer=b"").update(answer=b"")


def _claim_or_repeat(fingerprint: _Fingerprint) -> HttpResponse | None:
    """None if this request is the one to act. Otherwise the first one's answer, once there is one."""
    with transaction.atomic():
        forget_old_forms()
        # A preview sends its form at each change. Going back to an earlier choice is no repeat.
        SentForm.objects.filter(form=fingerprint.form).exclude(entries=fingerprint.entries).delete()
        sent, is_first = SentForm.objects.get_or_create(form=fingerprint.form, entries=fingerprint.entries)
    deadline = time.monotonic() + PATIENCE_SECONDS
    if not is_first and sent.answer is None:
        with waiting.stand_in() as may_wait:
            while may_wait and not is_first and sent.answer is None and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)
                # The first request gives its claim up if it fails.
                sent, is_first = SentForm.objects.get_or_create(form=sent.form, entries=sent.entries)
    if is_first:
        return None
    if sent.answer is None:
        return _sent_already(is_unanswered=True)
    try:
        return _decrypted(bytes(sent.answer), fingerprint.cipher)
    except InvalidToken:
        return _sent_already(is_unanswered=False)


def _keep(fingerprint: _Fingerprint, response: HttpResponse) -> None:
    sent = SentForm.objects.filter(entries=fingerprint.entries)
    # A download changes nothing, and what has failed may be tried again.
    if response.streaming or response.status_code >= 400:
        sent.delete()
    else:
        sent.update(answer=_encrypted(response, fingerprint.cipher))


class AnswerRepeatedForms:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        fingerprint = _fingerprint(request)
        if fingerprint is None:
            return self.get_response(request)
        try:
            earlier_answer = _claim_or_repeat(fingerprint)
        except OUTAGES as error:
            return outage_answer(request, error)
        if earlier_answer is not None:
            return earlier_answer
        response = self.get_response(request)
        # The form has acted, and its sender must hear so even if the database has just gone.
        with suppress(*OUTAGES):
            _keep(fingerprint, response)
        return response
