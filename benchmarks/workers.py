"""One large scoring job, with one worker and with two."""

import random
import time
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg2

from benchmarks import common
from tests.support import services

SEGMENTS = 1500
SYSTEMS = 8
SENTENCES_IN_A_SEGMENT = 4


def write_study(folder: Path) -> list[Path]:
    """Paragraphs, as WMT now has them, where scoring is most of the job. Systems garble a reference."""
    generator, names = random.Random(1), [f"system{at}" for at in range(SYSTEMS)]
    sentences = common.real_sentences()

    def garbled(text: str) -> str:
        words = sorted(enumerate(text.split()), key=lambda each: each[0] + generator.gauss(0, 2))
        return " ".join(word for _, word in words if generator.random() > 0.15)

    texts: list[list[str]] = [["document", "source", *common.TRANSLATIONS, *names]]
    scores = [["document", "segment", "system", "score"]]
    for at in range(SEGMENTS):
        row = list(map(" ".join, zip(*generator.sample(sentences, SENTENCES_IN_A_SEGMENT), strict=True)))
        texts.append([f"doc{at // 10}", *row, *(garbled(generator.choice(row[1:])) for _ in names)])
        scores += [
            [f"doc{at // 10}", str(at % 10 + 1), each, str(generator.randrange(100))] for each in names
        ]
    return [common.write_csv(folder / "texts.csv", texts), common.write_csv(folder / "human.csv", scores)]


def took(workers: int) -> tuple[float, float]:
    """The seconds of the reference report's job, and those of them in which it had chunks to score."""
    with common.team() as site, ExitStack() as stack:
        texts, scores = write_study(site.folder)
        kinds = [each for at in range(SYSTEMS) for each in ("--kind", f"system{at}=machine")]
        site.run("import", "study", texts, "--source-lang", "en", "--target-lang", "cs", *kinds)
        site.run("import", "study", scores)
        database = stack.enter_context(closing(psycopg2.connect(site.environment["DATABASE_URL"])))
        database.autocommit, cursor = True, database.cursor()

        def count(rows: str) -> int:
            cursor.execute(f"select count(*) from {rows}")
            return int(cursor.fetchone()[0])

        # Other jobs would keep the second worker busy, and so hide what it adds to this one.
        cursor.execute("delete from jobs_job where kind != 'references'")
        for _ in range(workers):
            stack.enter_context(site.started("worker"))
        services.eventually(lambda: count("jobs_job where state = 'running'"), 60)
        started, scoring = time.perf_counter(), 0.0
        while count("jobs_job where kind = 'references' and state = 'running'"):
            scoring += bool(count("jobs_chunk")) * common.seconds(lambda: time.sleep(0.2))
        if not count("jobs_job where kind = 'references' and state = 'done'"):
            raise SystemExit(site.logs())
        return time.perf_counter() - started, scoring


def main() -> None:
    one, two = took(1), took(2)
    common.report(
        f"Two workers against one: {two[0]:.0f} s for {one[0]:.0f} s", one[0] / two[0], "×", at_least=1.6
    )
    common.report(f"  while scoring: {two[1]:.0f} s for {one[1]:.0f} s", one[1] / two[1], "×")


if __name__ == "__main__":
    main()
