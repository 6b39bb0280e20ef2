"""Saves without pause, on Ortolan and on Pearmut 1.1.6, in turns.

Pearmut needs Python 3.12: install it into an environment of its own, and name that with --pearmut.
"""

import argparse
import http.client
import io
import json
import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import pandas as pd

from benchmarks.support.measuring import percentile, processor_seconds, report
from benchmarks.support.sites import hand_out_study, installation
from benchmarks.support.texts import TRANSLATIONS, real_sentences, real_texts
from tests.support import services
from tests.support.raters import CATEGORIES, Rater, segment_scores

RATERS = 20
SEGMENTS = 250
SAVES = RATERS * SEGMENTS
SENTENCES = list(islice(cycle(real_sentences()), SEGMENTS))


@dataclass(frozen=True)
class Client:
    """Its requests are ready beforehand, so that making them takes no time from either server."""

    port: int
    path: str
    headers: dict[str, str]
    bodies: list[bytes]

    def waits(self) -> list[float]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        milliseconds = []
        for body in self.bodies:
            started = time.perf_counter()
            connection.request("POST", self.path, body, self.headers)
            response = connection.getresponse()
            answer = response.read()
            if response.status != 200:
                raise SystemExit(f"Not saved: {answer!r}")
            milliseconds.append(1000 * (time.perf_counter() - started))
        return milliseconds


@dataclass(frozen=True)
class Run:
    saves_per_second: float
    slow_wait: float
    server_milliseconds: float


def measure(clients: list[Client], server: int) -> Run:
    processor_before = processor_seconds(server)
    started = time.perf_counter()
    with ThreadPoolExecutor(len(clients)) as pool:
        waits = [wait for of_client in pool.map(Client.waits, clients) for wait in of_client]
    return Run(
        saves_per_second=SAVES / (time.perf_counter() - started),
        slow_wait=percentile(waits, 95),
        server_milliseconds=1000 * (processor_seconds(server) - processor_before) / SAVES,
    )


def ortolan_client(link: str, port: int) -> Client:
    rater = Rater(link)
    bodies = []
    for position, (_, *texts) in enumerate(SENTENCES, 1):
        edits = {f"edit/{position}/{column}": text for column, text in enumerate(texts, 1)}
        bodies.append(rater.batch(segment_scores(position, len(texts)) | edits))
    return Client(port, f"{rater.path}values/", rater.headers, bodies)


def run_ortolan() -> Run:
    with installation() as site:
        links = hand_out_study(site, real_texts(site.folder / "texts.csv", 1, SEGMENTS), RATERS)
        site.run("analyze", "study")
        site.serve()
        clients = [ortolan_client(link, site.port) for link in links]
        # The worker starts up beside the server.
        time.sleep(3)
        run = measure(clients, site.server.pid)
        site.kill()
        table = site.run("export", "study", "segment-ratings", "--include-unfinished")
        stored = pd.read_csv(io.StringIO(table)).dropna(subset=CATEGORIES)
        if len(stored) != SAVES * len(TRANSLATIONS):
            raise SystemExit(f"Only {len(stored)} ratings are there after the server was killed.")
        return run


def pearmut_client(user: str, port: int) -> Client:
    bodies = []
    for index, (_, *texts) in enumerate(SENTENCES):
        answers = {
            name: {"sliders": dict.fromkeys(CATEGORIES, 4.5), "textfield": text, "error_spans": []}
            for name, text in zip(TRANSLATIONS, texts, strict=True)
        }
        body = {
            "campaign_id": "study",
            "user_id": user,
            "item_i": index,
            "payload": {"annotation": [answers]},
        }
        bodies.append(json.dumps(body).encode())
    return Client(port, "/log-response", {"Content-Type": "application/json"}, bodies)


def run_pearmut(environment: Path) -> Run:
    users = [f"rater{number}" for number in range(RATERS)]
    task = [
        [{"src": source, "tgt": dict(zip(TRANSLATIONS, texts, strict=True))}] for source, *texts in SENTENCES
    ]
    info = {"assignment": "task-based", "protocol": "DA", "users": users}
    port = services.free_port()
    with tempfile.TemporaryDirectory() as folder:
        campaign = Path(folder, "study.json")
        campaign.write_text(json.dumps({"campaign_id": "study", "info": info, "data": [task] * RATERS}))
        variables = {**os.environ, "PEARMUT_ROOT": folder}
        adding = [str(environment / "bin/pearmut"), "add", str(campaign)]
        subprocess.run(adding, env=variables, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        # As `pearmut run` starts it, but on loopback alone and without a line of log for each save.
        serving = [environment / "bin/uvicorn", "pearmut.app:app", f"--port={port}", "--log-level=warning"]
        with services.running(serving, env=variables, cwd=folder) as server:
            services.eventually(lambda: services.is_listening(port))
            return measure([pearmut_client(user, port) for user in users], server.pid)


def summarise(name: str, runs: list[Run]) -> float:
    """Prints the medians, and returns that of the saves per second."""
    rate = statistics.median(run.saves_per_second for run in runs)
    report(f"{name}: saves of 28 scores and 4 texts", rate, "/s")
    report("  wait, 95th percentile", statistics.median(run.slow_wait for run in runs), "ms")
    report("  server CPU for each", statistics.median(run.server_milliseconds for run in runs), "ms")
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pearmut", type=Path, help="the environment that has bin/pearmut")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    ours = []
    theirs = []
    for _ in range(options.runs):
        ours.append(run_ortolan())
        if options.pearmut:
            theirs.append(run_pearmut(options.pearmut.resolve()))
    rate = summarise("Ortolan", ours)
    if theirs:
        report("Ortolan's rate against Pearmut's", rate / summarise("Pearmut", theirs), "×", at_least=1)


if __name__ == "__main__":
    main()
