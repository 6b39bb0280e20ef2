"""What differs between installations: the data folder, the secret key and the addresses of services."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from filelock import FileLock
from platformdirs import user_data_path

from annotation.common.errors import Refused

LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]


def data_folder() -> Path:
    folder = Path(os.environ.get("ORTOLAN_DATA_DIR") or user_data_path("ortolan", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(path: Path) -> Path:
    """Creates the file for its owner's eyes only: the data folder may be one that others can read."""
    if not path.exists():
        path.touch(mode=0o600)
    return path


def secret_key(folder: Path) -> str:
    path = private_file(folder / "secret-key")
    with FileLock(folder / "secret-key.lock"):
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def address_settings(public_url: str) -> dict[str, Any]:
    """The settings that follow from the address people use, if one is given."""
    parts = urlsplit(public_url)
    secure = parts.scheme == "https"
    return {
        "PUBLIC_URL": public_url.rstrip("/"),
        "ALLOWED_HOSTS": LOOPBACK_HOSTS + ([parts.hostname] if parts.hostname else []),
        "CSRF_TRUSTED_ORIGINS": [f"{parts.scheme}://{parts.netloc}"] if public_url else [],
        "SESSION_COOKIE_SECURE": secure,
        "CSRF_COOKIE_SECURE": secure,
        "SECURE_SSL_REDIRECT": secure,
        "SECURE_HSTS_SECONDS": 365 * 24 * 3600 if secure else 0,
    }


def readable_address(variable: str, address: str) -> str:
    """Libraries quote what they cannot read, and that is usually a piece of the password."""
    try:
        parts = urlsplit(address)
        # A /, ? or # in the password ends the part that should have the host.
        is_cut_short = bool(parts.fragment) or "@" in parts.path or "@" in parts.query.partition("=")[0]
        is_readable = parts.port != 0 and not (parts.netloc and is_cut_short)
    except ValueError:
        is_readable = False
    if not is_readable:
        raise Refused(
            f"{variable} cannot be read. Check its port, and in its user name and password "
            "write # as %23, / as %2F, ? as %3F, [ as %5B and ] as %5D."
        )
    return address


def mail_settings(address: str, sender: str, public_url: str) -> dict[str, Any]:
    settings: dict[str, Any] = environ.Env.email_url_config(readable_address("EMAIL_URL", address))
    if sender and "@" not in sender:
        raise Refused("EMAIL_FROM must be an e-mail address.")
    # Many services have a user name such as `apikey`.
    user = settings["EMAIL_HOST_USER"] or ""
    usual = user if "@" in user else f"ortolan@{urlsplit(public_url).hostname or 'localhost'}"
    return settings | {"DEFAULT_FROM_EMAIL": sender or usual}
