"""The server's cost of a save."""

import io
import statistics
import time
from typing import Any
from wsgiref.util import setup_testing_defaults

from benchmarks.support.measuring import report
from benchmarks.support.sites import hand_out_study, installation, use_in_this_process
from benchmarks.support.texts import real_texts
from tests.support.raters import Rater, segment_scores

SEGMENTS = 200
ROUNDS = 10
EDIT = (
    "Írán v pátek propustil britský ropný tanker, dva měsíce poté, co jej zadržel při vplutí do svých vod. "
)


def cpu_of_saves(rater: Any) -> list[float]:
    """Through the whole WSGI application: middleware, session, CSRF, validation and a durable commit."""
    from django.core.wsgi import get_wsgi_application

    application = get_wsgi_application()
    times = []
    for position in range(1, SEGMENTS + 1):
        edits = {f"edit/{position}/{column}": EDIT * 2 for column in "1234"}
        body = rater.batch(segment_scores(position, 4) | edits)
        environ: dict[str, Any] = {
            "REQUEST_METHOD": "POST",
            "PATH_INFO": f"{rater.path}values/",
            "CONTENT_TYPE": "application/json",
            "CONTENT_LENGTH": str(len(body)),
            "HTTP_COOKIE": rater.headers["Cookie"],
            "HTTP_X_CSRFTOKEN": rater.headers["X-CSRFToken"],
            "wsgi.input": io.BytesIO(body),
        }
        setup_testing_defaults(environ)
        started = time.process_time()
        response = application(environ, lambda *_: None)  # type: ignore[arg-type]
        answer = b"".join(response)
        response.close()
        times.append(1000 * (time.process_time() - started))
        if answer.count(b'"saved"') != 32:
            raise SystemExit(f"Not saved: {answer!r}")
    return times


def main() -> None:
    with installation() as site:
        links = hand_out_study(site, real_texts(site.folder / "texts.csv", 1, SEGMENTS), ROUNDS)
        site.run("analyze", "study")
        site.serve()
        raters = list(map(Rater, links))
        site.kill()
        use_in_this_process(site)
        median = statistics.median(cost for rater in raters for cost in cpu_of_saves(rater))
        report("Server CPU for 28 scores and 4 texts, median", median, "ms", at_most=5)


if __name__ == "__main__":
    main()
