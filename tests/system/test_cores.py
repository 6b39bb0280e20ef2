import os
import sys

import pytest

from tests.support import services


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux keeps threads to a core.")
def test_requests_share_one_core_and_jobs_may_use_all(tmp_path):
    with services.Installation(tmp_path) as site:
        site.serve("--demo")
        services.eventually(lambda: " took " in site.logs(), 120)
        assert len(os.sched_getaffinity(site.server.pid)) == 1
        children = services.children(site.server.pid)
        assert children
        assert all(os.sched_getaffinity(child) == os.sched_getaffinity(0) for child in children)
