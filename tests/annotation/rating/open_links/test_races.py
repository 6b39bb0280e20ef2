"""People who join at the same moment, on whichever database the tests run on."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client

from annotation.rating.models import Participant
from tests.support import pools
from tests.support.open_links import make_link, send_form


@pytest.mark.parametrize(
    ("terms", "ids", "admitted"),
    [({"places": 3}, "abcdefgh", 3), ({"joins_per_network": 2}, "abcdefgh", 2), ({}, "aaaabbbb", 2)],
)
def test_places_the_throttle_and_ids_hold(transactional_db, terms, ids, admitted):
    _, token = make_link(pools.make_pool(pools.many_translations(), raters_per_passage=10), **terms)
    barrier = threading.Barrier(len(ids))

    def send(participant_id):
        try:
            barrier.wait()
            return send_form(Client(), token, PROLIFIC_PID=participant_id).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(ids)) as threads:
        codes = list(threads.map(send, ids))
    assert codes.count(302) == Participant.objects.count() == admitted
    assert set(codes) <= {302, 409, 429}
