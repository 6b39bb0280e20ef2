"""The server's own address, for the links that it prints and sends."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from annotation.common.errors import Refused
from annotation.common.phrasing import quoted

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def clean_address(url: str) -> str:
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or url != f"{parts.scheme}://{parts.netloc}":
        raise Refused(f"{quoted(url)} is not an address like https://ortolan.example.org, with no path.")
    return url


def remember_address(url: str) -> None:
    """Lets commands print links that lead to the server as it was last started."""
    (settings.DATA_DIR / "address").write_text(url, encoding="utf-8")


def site_address(request: HttpRequest | None = None) -> str:
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    if request:
        return request.build_absolute_uri("/").rstrip("/")
    remembered = settings.DATA_DIR / "address"
    return str(remembered.read_text(encoding="utf-8")) if remembered.exists() else DEFAULT_ADDRESS


def link_address(site: str, token: str) -> str:
    return site + reverse("join", args=[token])


def open_link_address(site: str, token: str) -> str:
    return site + reverse("arrive", args=[token])
