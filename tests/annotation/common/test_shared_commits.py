import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection, transaction

from annotation.common.errors import Refused
from annotation.common.shared_commits import SharedCommits
from annotation.projects.models import Event
from tests.support.services import eventually

pytestmark = pytest.mark.django_db(transaction=True)


def note(text, then=lambda: None):
    @transaction.atomic
    def work():
        Event.objects.create(actor="Sample", text=text)
        then()
        return threading.get_ident()

    return work


def in_one_turn(*works):
    """Holds a first writer up until all of these wait behind it. Returns their futures."""
    commits = SharedCommits()
    may_end = threading.Event()

    def run(work):
        try:
            return commits.run(work)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(works) + 1) as pool:
        pool.submit(run, may_end.wait)
        eventually(lambda: commits._is_writing)
        futures = []
        for work in works:
            futures.append(pool.submit(run, work))
            eventually(lambda: len(commits._waiting) == len(futures))
        may_end.set()
    return futures


def stored():
    return sorted(Event.objects.values_list("text", flat=True))


def test_one_thread_writes_for_all_who_wait():
    futures = in_one_turn(note("a"), note("b"), note("c"))
    assert len({future.result() for future in futures}) == 1
    assert stored() == ["a", "b", "c"]


def test_a_write_that_fails_takes_no_other_with_it():
    def refuse():
        raise Refused("No.")

    first, refused, last = in_one_turn(note("a"), note("b", refuse), note("c"))
    assert isinstance(refused.exception(), Refused)
    assert first.result() == last.result()
    assert stored() == ["a", "c"]


def test_no_one_hears_of_success_when_the_whole_transaction_is_lost():
    def as_on_a_full_disk():
        connection.connection.rollback()
        raise OperationalError("database or disk is full")

    futures = in_one_turn(note("a"), note("b", as_on_a_full_disk), note("c"))
    assert all(isinstance(future.exception(), OperationalError) for future in futures)
    assert stored() == []
