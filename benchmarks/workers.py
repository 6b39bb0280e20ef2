"""One large scoring job, with one worker and with two."""

import random
import time
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg2

from benchmarks.support.measuring import report, seconds
from benchmarks.support.sites import team
from benchmarks.support.texts import TRANSLATIONS, real_sentences, write_csv
from tests.support import services

SEGMENTS = 1500
SYSTEMS = [f"system{number}" for number in range(8)]
SENTENCES_IN_A_SEGMENT = 4


def write_study(folder: Path) -> list[Path]:
    """Paragraphs, as WMT now has them, where scoring is most of the job. Systems garble a reference."""
    generator = random.Random(1)
    sentences = real_sentences()

    def garbled(text: str) -> str:
        words = sorted(enumerate(text.split()), key=lambda pair: pair[0] + generator.gauss(0, 2))
        return " ".join(word for _, word in words if generator.random() > 0.15)

    texts: list[list[str]] = [["document", "source", *TRANSLATIONS, *SYSTEMS]]
    scores = [["document", "segment", "system", "score"]]
    for index in range(SEGMENTS):
        row = list(map(" ".join, zip(*generator.sample(sentences, SENTENCES_IN_A_SEGMENT), strict=True)))
        texts.append([f"doc{index // 10}", *row, *(garbled(generator.choice(row[1:])) for _ in SYSTEMS)])
        scores += [
            [f"doc{index // 10}", str(index % 10 + 1), name, str(generator.randrange(100))]
            for name in SYSTEMS
        ]
    return [write_csv(folder / "texts.csv", texts), write_csv(folder / "human.csv", scores)]


def took(workers: int) -> tuple[float, float]:
    """The seconds of the reference report's job, and those of them in which it had chunks to score."""
    with team() as site, ExitStack() as stack:
        texts, scores = write_study(site.folder)
        kinds = [f"--kind={name}=machine" for name in SYSTEMS]
        site.run("import", "study", texts, "--source-lang", "en", "--target-lang", "cs", *kinds)
        site.run("import", "study", scores)
        database = stack.enter_context(closing(psycopg2.connect(site.environment["DATABASE_URL"])))
        database.autocommit = True
        cursor = database.cursor()

        def count(rows: str) -> int:
            cursor.execute(f"select count(*) from {rows}")
            return int(cursor.fetchone()[0])

        # Other jobs would keep the second worker busy, and so hide what it adds to this one.
        cursor.execute("delete from jobs_job where kind != 'references'")
        for _ in range(workers):
            stack.enter_context(site.started("worker"))
        services.eventually(lambda: count("jobs_job where state = 'running'"), 60)
        started = time.perf_counter()
        scoring = 0.0
        while count("jobs_job where kind = 'references' and state = 'running'"):
            is_scoring = count("jobs_chunk") > 0
            pause = seconds(lambda: time.sleep(0.2))
            if is_scoring:
                scoring += pause
        if not count("jobs_job where kind = 'references' and state = 'done'"):
            raise SystemExit(site.logs())
        return time.perf_counter() - started, scoring


def main() -> None:
    one, one_scoring = took(1)
    two, two_scoring = took(2)
    report(f"Two workers against one: {two:.0f} s for {one:.0f} s", one / two, "×", at_least=1.6)
    report(f"  while scoring: {two_scoring:.0f} s for {one_scoring:.0f} s", one_scoring / two_scoring, "×")


if __name__ == "__main__":
    main()
