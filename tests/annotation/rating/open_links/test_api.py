"""Dry runs on an open link."""

from django.test import Client

from tests.support import pools
from tests.support.open_links import address, make_link


def test_dry_runs_leave_the_address_working(project, api):
    link, token = make_link(pools.make_pool(project))
    own = f"open-links/{link.pk}/"
    assert "link" not in api.post(f"{own}address/", dry_run=True)
    api.delete(f"{own}address/", dry_run=True)
    api.delete(own, dry_run=True)
    assert Client().get(address(token)).status_code == 200
    renewed = api.post(f"{own}address/")["link"]
    assert [Client().get(opened).status_code for opened in (address(token), renewed)] == [404, 200]
