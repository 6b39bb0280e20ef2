"""What differs between installations: the data folder, the secret key and the public address."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock
from platformdirs import user_data_path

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
