"""The server's cost of a save, and twenty raters saving at once on SQLite."""

import io
import json
import re
import statistics
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from http.cookiejar import CookieJar
from typing import Any
from wsgiref.util import setup_testing_defaults

import pandas as pd

from benchmarks import common
from benchmarks.typing_scores import CATEGORIES

SEGMENTS = 200
ROUNDS = 10
EDIT = (
    "Írán v pátek propustil britský ropný tanker, dva měsíce poté, co jej zadržel při vplutí do svých vod. "
)


def segment_save(position: int) -> bytes:
    """28 scores and 4 texts."""
    values: dict[str, object] = {
        f"score/{position}/{column}/{key}": 4.5 for column in "1234" for key in CATEGORIES
    }
    values |= {f"edit/{position}/{column}": EDIT * 2 for column in "1234"}
    numbered = enumerate(values.items(), position * 100)
    changes = [
        {"number": number, "field": field, "old": None, "new": new} for number, (field, new) in numbered
    ]
    return json.dumps({"writer": "benchmark", "changes": changes}).encode()


class Rater:
    def __init__(self, link: str) -> None:
        jar = CookieJar()
        self.opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(jar))
        token = re.findall(r'csrfmiddlewaretoken" value="(\w+)', self.opener.open(link).read().decode())[0]
        self.url = self.opener.open(link, f"csrfmiddlewaretoken={token}".encode()).url + "values/"
        self.cookies = {cookie.name: cookie.value or "" for cookie in jar}

    def save(self, position: int) -> float:
        headers = {"Content-Type": "application/json", "X-CSRFToken": self.cookies["ortolan_csrf"]}
        started = time.perf_counter()
        check(self.opener.open(urllib.request.Request(self.url, segment_save(position), headers)).read())
        return time.perf_counter() - started


def check(answer: bytes) -> None:
    if [each["outcome"] for each in json.loads(answer)["answers"]] != ["saved"] * 32:
        raise SystemExit(f"Not saved: {answer!r}")


def cpu_of_saves(rater: Rater) -> list[float]:
    """Through the whole WSGI application: middleware, session, CSRF, validation and a durable commit."""
    from django.core.wsgi import get_wsgi_application

    application, times = get_wsgi_application(), []
    for position in range(1, SEGMENTS + 1):
        body = segment_save(position)
        environ: dict[str, Any] = {
            "REQUEST_METHOD": "POST",
            "PATH_INFO": rater.url[rater.url.index("/p/") :],
            "CONTENT_TYPE": "application/json",
            "CONTENT_LENGTH": str(len(body)),
            "HTTP_COOKIE": "; ".join(map("=".join, rater.cookies.items())),
            "HTTP_X_CSRFTOKEN": rater.cookies["ortolan_csrf"],
            "wsgi.input": io.BytesIO(body),
        }
        setup_testing_defaults(environ)
        started = time.process_time()
        response = application(environ, lambda *_: None)  # type: ignore[arg-type]
        answer = b"".join(response)
        response.close()
        times.append(time.process_time() - started)
        check(answer)
    return times


def main() -> None:
    with common.installation() as site:
        links = common.study(
            site, common.real_texts(site.folder / "texts.csv", 1, SEGMENTS), raters=ROUNDS + 20
        )
        site.run("analyze", "study")
        site.serve()
        raters = list(map(Rater, links))
        common.use_in_this_process(site)
        rounds = [[1000 * each for each in cpu_of_saves(raters.pop())] for _ in range(ROUNDS)]
        median = statistics.median(each for times in rounds for each in times)
        common.report("Server CPU for 28 scores and 4 texts, median", median, "ms", at_most=5)
        print("  medians of its rounds:", *(f"{statistics.median(times):.1f}" for times in rounds))
        started = time.perf_counter()
        with ThreadPoolExecutor(len(raters)) as pool:
            waits = [
                wait
                for own in pool.map(lambda rater: [rater.save(at) for at in range(1, 51)], raters)
                for wait in own
            ]
        common.report(
            "20 raters at once, without pause: saves per second",
            len(waits) / (time.perf_counter() - started),
            "",
        )
        common.report("  wait for a save, 95th percentile", 1000 * common.percentile(waits, 95), "ms")
        rows = pd.read_csv(
            io.StringIO(site.run("export", "study", "segment-ratings", "--include-unfinished"))
        )
        common.report(
            "  rows missing",
            4 * (ROUNDS * SEGMENTS + 20 * 50) - len(rows.dropna(subset=CATEGORIES)),
            "",
            at_most=0,
        )


if __name__ == "__main__":
    main()
