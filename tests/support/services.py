"""Real servers for tests and benchmarks, each on a free port of this machine and in a folder of its own."""

import json
import os
import re
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg2
import pytest

from tests.support.tools import require, works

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
    """In a process group of its own, all of which ends with it."""
    process = subprocess.Popen(command, process_group=0, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def children(process):
    """The command line of each, by its id."""
    if not Path("/proc/thread-self/children").exists():
        pytest.skip("Finding a process's children needs Linux's /proc.")
    found = (
        each for path in Path(f"/proc/{process}/task").glob("*/children") for each in path.read_text().split()
    )
    return {int(each): Path(f"/proc/{each}/cmdline").read_text() for each in found}


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class PostgreSQL:
    def __init__(self, *, durable=False, password="sample"):
        debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres"), reverse=True)
        [server] = require("PostgreSQL", "postgres", *debians)
        self.programs = Path(shutil.which(server)).resolve().parent
        self.port = free_port()
        self.durable = durable
        self.password = password
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user and not works("id", self.user):
            pytest.skip("PostgreSQL does not run as root, and there is no user called postgres.")

    def _run(self, program, *arguments, check=True):
        command = [self.programs / program, *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=check, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -k {self.folder} -c listen_addresses=127.0.0.1 -c fsync={self.durable}"
        # A test's rows are never committed. Statistics would say "no rows", and queries then take minutes.
        options += f" -c autovacuum={self.durable}"
        self._run("pg_ctl", "-D", "data", "-o", options, "-l", "log", "-w", "start")

    def stop(self, mode="immediate"):
        self._run("pg_ctl", "-D", "data", "-m", mode, "-w", "stop", check=False)

    def __enter__(self):
        self.folder = tempfile.mkdtemp()
        Path(self.folder, "password").write_text(self.password)
        if self.user:
            shutil.chown(self.folder, self.user)
        access = ["-U", "ortolan", "--pwfile=password", "--auth-local=trust", "--auth-host=scram-sha-256"]
        self._run("initdb", "-D", "data", *access, "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        self.url = self.new_database("ortolan")
        return self

    def new_database(self, name):
        self._run("createdb", "-h", self.folder, "-p", str(self.port), "-U", "ortolan", name)
        return f"postgres://ortolan:{self.password}@127.0.0.1:{self.port}/{name}"

    def vacuum(self, name):
        """Does nothing if there is no such database yet."""
        address = f"host={self.folder} port={self.port} user=ortolan dbname={name}"
        with suppress(psycopg2.OperationalError), closing(psycopg2.connect(address)) as database:
            database.autocommit = True
            database.cursor().execute("VACUUM")

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class Redis:
    def __init__(self):
        require("Redis", "redis-server")
        require("Redis", "redis-cli")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(lambda: is_listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()

    def empty(self):
        subprocess.run(["redis-cli", "-p", str(self.port), "flushall"], check=True, stdout=subprocess.DEVNULL)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class Installation:
    """The `ortolan` command on a data folder, as a user runs it."""

    # With --postgresql, the server on which each installation gets a database, unless it names its own.
    postgresql = None

    def __init__(self, folder, program=None, **variables):
        if self.postgresql and "DATABASE_URL" not in variables:
            variables["DATABASE_URL"] = self.postgresql.new_database(f"site{secrets.token_hex(4)}")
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

    def is_listening(self):
        return is_listening(self.port)

    def health(self):
        try:
            return json.load(urllib.request.urlopen(f"{self.url}/healthz", timeout=30))
        except urllib.error.HTTPError as refusal:
            return json.load(refusal)

    @contextmanager
    def started(self, *arguments):
        """A command in the background."""
        with (
            (self.folder / "others.log").open("a") as log,
            running(
                [*self.program, *map(str, arguments)],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            ) as process,
        ):
            yield process

    def query(self, statement):
        url, file = self.environment.get("DATABASE_URL"), self.folder / "data/ortolan.sqlite3"
        with closing(psycopg2.connect(url) if url else sqlite3.connect(file)) as database, database:
            (cursor := database.cursor()).execute(statement)
            return cursor.fetchall()

    def logs(self):
        return "".join(each.read_text() for each in self.folder.glob("*.log"))

    def serve(self, *arguments, command="serve"):
        with self.log.open("w") as log:
            self.server = subprocess.Popen(
                [*self.program, command, "--port", str(self.port), *arguments],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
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
