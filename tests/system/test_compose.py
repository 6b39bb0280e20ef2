"""docker-compose.yml as Compose reads it, and its very commands as plain processes."""

import json
import os
import re
import secrets
import ssl
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import ExitStack
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode

import pytest
import yaml

from tests.support import services
from tests.support.browsing import PASSWORD
from tests.support.tools import require

SECRETS = {
    name: secrets.token_hex(32) for name in ("ORTOLAN_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")
}


def compose_config(**variables):
    program = require("Docker Compose", "docker compose", "docker-compose", probe="version")
    return subprocess.run(
        [*program, "config"],
        cwd=services.CHECKOUT,
        # Docker finds its plugins through the home folder.
        env={"PATH": os.environ["PATH"], "HOME": str(Path.home()), **variables},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing):
    refused = compose_config(ORTOLAN_DOMAIN="localhost", **SECRETS | {missing: ""})
    assert refused.returncode
    assert f"Set {missing}" in refused.stderr


def test_only_the_proxy_is_published_and_migrations_come_first():
    found = yaml.safe_load(compose_config(ORTOLAN_DOMAIN="localhost", **SECRETS).stdout)["services"]
    assert [name for name, each in found.items() if "ports" in each] == ["proxy"]
    assert {name for name, each in found.items() if "healthcheck" not in each} == {"migrate", "proxy"}
    for name in ("web", "worker", "scheduler"):
        assert found[name]["depends_on"]["migrate"]["condition"] == "service_completed_successfully"
    assert "\nUSER ortolan\n" in (services.CHECKOUT / "Dockerfile").read_text()


def test_every_documented_setting_reaches_the_containers():
    manual = "".join((services.CHECKOUT / "docs" / page).read_text() for page in ("running.md", "judge.md"))
    first_cells = " ".join(re.findall(r"^\| (`[A-Z].*?) \|", manual, re.MULTILINE))
    set_by_compose = {"ORTOLAN_DATA_DIR", "ORTOLAN_URL", "ORTOLAN_PROXY", "DATABASE_URL", "REDIS_URL"}
    settings = dict.fromkeys(set(re.findall(r"`([A-Z_]+)`", first_cells)) - set_by_compose, "chosen")
    found = yaml.safe_load(compose_config(ORTOLAN_DOMAIN="localhost", **SECRETS | settings).stdout)[
        "services"
    ]
    assert {"ORTOLAN_LOG_LEVEL", "ORTOLAN_COMET", "ORTOLAN_JUDGE_CAP"} <= settings.keys()
    for name in ("web", "worker"):
        assert settings.items() <= found[name]["environment"].items()
        assert found[name]["build"]["args"] == {"EXTRAS": "ja,ko"}


class Stack:
    """Only hosts, ports and folders differ from the containers'. No two services share a folder."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.domain = folder, stack, f"localhost:{services.free_port()}"
        database = stack.enter_context(services.PostgreSQL(password=SECRETS["POSTGRES_PASSWORD"]))
        self.web_port, redis_port = services.free_port(), services.free_port()
        text = compose_config(ORTOLAN_DOMAIN=self.domain, **SECRETS).stdout
        for pattern, local in {
            r"@(postgres|redis):": "@127.0.0.1:",
            r"0\.0\.0\.0": "127.0.0.1",
            r"\b5432\b": database.port,
            r"\b6379\b": redis_port,
            r"\b8000\b": self.web_port,
            "/etc/caddy": folder,
        }.items():
            text = re.sub(pattern, str(local), text)
        self.services = yaml.safe_load(text)["services"]
        self.services["redis"]["command"] += ["--bind", "127.0.0.1"]
        local = "admin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"
        proxy = (services.CHECKOUT / "Caddyfile").read_text().replace("admin off", local)
        (folder / "Caddyfile").write_text(proxy.replace("web:8000", f"127.0.0.1:{self.web_port}"))

    def options(self, name):
        (home := self.folder / name).mkdir(exist_ok=True)
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        variables = {"PATH": path, "HOME": str(home), "ORTOLAN_DATA_DIR": str(home)}
        return {"cwd": home, "env": variables | self.services[name]["environment"]}

    def execute(self, name, *command):
        return subprocess.run(command, **self.options(name), capture_output=True, text=True)

    def start(self, name):
        log = self.stack.enter_context((self.folder / f"{name}.log").open("w"))
        command = self.services[name]["command"]
        return self.stack.enter_context(
            services.running(command, **self.options(name), stdout=log, stderr=log)
        )

    def is_healthy(self, name):
        return self.execute(name, *self.services[name]["healthcheck"]["test"][1:]).returncode == 0


def test_the_services_work_together_behind_https(tmp_path):
    require("Caddy", "caddy", probe="version")
    require("Redis", "redis-server")
    with ExitStack() as exits:
        stack = Stack(tmp_path, exits)
        assert stack.is_healthy("postgres")
        assert stack.start("migrate").wait() == 0
        assert not stack.is_healthy("worker")
        running = {name: stack.start(name) for name in ("redis", "web", "worker", "scheduler", "proxy")}
        for name in ("redis", "web", "worker", "scheduler"):
            services.eventually(lambda name=name: stack.is_healthy(name), 60)
        checked = stack.execute("web", "ortolan", "check", "--deploy", "--fail-level", "WARNING")
        assert "no issues (0 silenced)" in checked.stdout, checked.stderr

        trust = ssl.create_default_context(cafile=next((tmp_path / "proxy").rglob("root.crt")))
        handlers = urllib.request.HTTPSHandler(context=trust), urllib.request.HTTPCookieProcessor(CookieJar())
        browser, site = urllib.request.build_opener(*handlers), f"https://{stack.domain}"
        browser.addheaders = [("Origin", site)]
        link = stack.execute("web", "ortolan", "account-link").stdout.strip()
        token = re.findall(r'csrfmiddlewaretoken" value="(\w+)', browser.open(link).read().decode())[0]
        form = {"name": "Sample Owner", "username": "owner", "password": PASSWORD, "repeated": PASSWORD}
        home = browser.open(link, urlencode(form | {"csrfmiddlewaretoken": token}).encode())
        assert (home.url, home.headers["Strict-Transport-Security"][:8]) == (f"{site}/", "max-age=")
        assert json.load(browser.open(f"{site}/healthz?strict"))["status"] == "ok"

        personal = stack.execute("web", "ortolan", "demo").stdout.split()[-1]
        assert b"Start" in browser.open(personal).read()
        services.eventually(
            lambda: (
                b"Careful" in browser.open(f"{site}/p/demo/results/").read()
                and "(ratings of" in (tmp_path / "worker.log").read_text()
            ),
            120,
        )
        assert b"Word by word" in browser.open(f"{site}/api/v1/projects/demo/tables/quality.csv").read()

        with pytest.raises(urllib.error.HTTPError, match="404"):
            browser.open(link)
        running["web"].terminate()
        assert running["web"].wait(20) == 0
        with pytest.raises(urllib.error.HTTPError, match="502"):
            browser.open(personal)
    logs = "".join(each.read_text() for each in tmp_path.glob("*.log"))
    assert "Not Found: /setup/***" in logs
    assert "Traceback" not in logs
    assert not [
        each for each in (*SECRETS.values(), *re.findall("[0-9a-f]{64}", link + personal)) if each in logs
    ]
