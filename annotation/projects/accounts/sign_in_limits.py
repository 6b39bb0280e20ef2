"""Limits on guessing. None goes by address alone, since a whole class may sit behind one."""

import hashlib
from ipaddress import IPv6Address
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from annotation.common.cleaning import UNSTORABLE
from annotation.common.sameness import name_key

WRONG_LINKS = 30
STARTS_OF_A_LINK = 60
RESET_LETTERS = 3
DEVICE_COOKIE = "ortolan_device"
DEVICE_SECONDS = 365 * 24 * 3600


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None = None) -> str:
    """Lets the sign-in limit count every spelling of a user name as one."""
    username = (credentials or {}).get("username") or request.POST.get("username", "")
    return name_key(UNSTORABLE.sub("", username))


def remember_device(request: HttpRequest, response: HttpResponseBase) -> None:
    """After a sign-in. From then on, this browser's attempts at that account are counted apart."""
    response.set_signed_cookie(
        DEVICE_COOKIE,
        "known",
        salt=request.user.get_username(),
        max_age=DEVICE_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def counted_address(request: HttpRequest) -> str:
    """For django-axes, which counts by address: a known browser gets a private one of its own."""
    if request.get_signed_cookie(DEVICE_COOKIE, "", salt=attempted_username(request)):
        digest = hashlib.sha256(request.COOKIES[DEVICE_COOKIE].encode()).digest()
        return str(IPv6Address(b"\xfd" + digest[:15]))
    return str(request.META.get("REMOTE_ADDR", ""))
