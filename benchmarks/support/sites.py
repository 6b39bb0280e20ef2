"""Installations and browsers that last as long as one measurement."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from tests.support.browsing import CHROMIUM_ARGUMENTS, Browser, chromium_path
from tests.support.crowds import invite_many
from tests.support.services import Installation, PostgreSQL, Redis


@contextmanager
def installation() -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder, Installation(folder) as site:
        yield site


@contextmanager
def team() -> Iterator[Any]:
    """On PostgreSQL, which syncs to disk, and Redis."""
    with PostgreSQL(durable=True) as database, Redis() as redis, installation() as site:
        site.environment |= {"DATABASE_URL": database.url, "REDIS_URL": redis.url}
        yield site


@contextmanager
def browser() -> Iterator[Any]:
    with sync_playwright() as playwright:
        opened = Browser(playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_ARGUMENTS))
        yield opened
        if opened.faults:
            raise SystemExit(f"The page had errors: {opened.faults}")


def use_in_this_process(site: Any) -> None:
    import django
    from django.core.management import call_command

    os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="ortolan.settings")
    # Playwright runs an event loop in this thread, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    django.setup()
    call_command("migrate", verbosity=0)


def owner_client() -> Any:
    """A client in this process, signed in as the owner. It needs `use_in_this_process` first."""
    from django.test import Client

    from annotation.projects.accounts import sign_up
    from annotation.projects.models import User

    client = Client(headers={"Host": "localhost"})
    owner, _ = User.objects.get_or_create(username="owner", is_owner=True)
    client.force_login(owner, sign_up.BACKEND)
    return client


def hand_out_study(site: Any, table: Path, raters: int = 1, *assign_options: object) -> list[str]:
    """Imports the table as the project `study`, hands it out and returns the raters' links."""
    site.run("import", "study", table, "--source-lang", "en", "--target-lang", "cs")
    links: list[str] = invite_many(site, raters)
    site.run("assign", "study", *assign_options)
    return links
