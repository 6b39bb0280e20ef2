"""Real servers for tests and benchmarks, each on a free port of this machine and in a folder of its own."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("ORTOLAN_TEST_DATA") or CHECKOUT.parent / "shared" / "data")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return result


@contextmanager
def running(command, **options):
    process = subprocess.Popen(command, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(60)


@contextmanager
def postgresql():
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))[::-1]]
    initdb = next(filter(None, found), None)
    if not initdb:
        pytest.skip("PostgreSQL is not installed.")
    programs, port = Path(initdb).resolve().parent, free_port()
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run(initdb, "-D", "data", "-U", "ortolan", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-p {port} -k {folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        run(programs / "pg_ctl", "-D", "data", "-o", options, "-l", "log", "-w", "start")
        try:
            yield f"postgres://ortolan@127.0.0.1:{port}/postgres"
        finally:
            run(programs / "pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop")


@contextmanager
def redis():
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed.")
    port = free_port()
    command = ["redis-server", "--port", str(port), "--bind", "127.0.0.1", "--save", ""]
    with running(command, stdout=subprocess.DEVNULL) as process:
        yield f"redis://127.0.0.1:{port}/0", process


class Installation:
    """The `ortolan` command on a data folder, as a user runs it."""

    def __init__(self, folder, program=None, **variables):
        self.folder, self.port, self.server = Path(folder), free_port(), None
        self.program = program or [sys.executable, str(CHECKOUT / "manage.py")]
        self.environment = {**os.environ, "ORTOLAN_DATA_DIR": str(self.folder / "data"), **variables}
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / "server.log"

    def attempt(self, *arguments):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, encoding="utf-8"
        )

    def run(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def is_up(self):
        assert self.server.poll() is None, self.log.read_text()
        try:
            with urllib.request.urlopen(f"{self.url}/healthz", timeout=30) as response:
                return response.status == 200
        except OSError:
            return False

    def serve(self, *arguments):
        with self.log.open("w") as log:
            command = [*self.program, "serve", "--port", str(self.port), *arguments]
            self.server = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        eventually(self.is_up, 120)

    def printed_link(self, kind):
        return re.search(rf"http\S+/{kind}/\S+", self.log.read_text())[0]

    def kill(self):
        if self.server:
            self.server.kill()
            self.server.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
