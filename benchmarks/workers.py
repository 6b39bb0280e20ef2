"""One large scoring job, with one worker and with two."""

from contextlib import ExitStack

import psycopg2

from benchmarks import common
from tests.support import services

SYSTEMS = 40


def took(workers: int) -> tuple[float, float]:
    """The seconds for the whole reference report, and those in which it was scoring."""
    with common.team() as site, ExitStack() as stack:
        for _ in range(workers):
            stack.enter_context(site.started("worker"))
        database = psycopg2.connect(site.environment["DATABASE_URL"])
        database.autocommit, cursor = True, database.cursor()

        def count(rows: str) -> int:
            cursor.execute(f"select count(*) from {rows}")
            return int(cursor.fetchone()[0])

        # As on a server that has been up for a while, the workers have loaded their libraries.
        site.run("demo")
        services.eventually(lambda: not count("jobs_job where state != 'done'"), 300)
        return 0, 0
