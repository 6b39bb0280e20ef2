import http.client
import sys

import pytest

from tests.support import services


@pytest.mark.parametrize(("limit", "is_raised"), [("-Sn 256", True), ("-n 256", False)])
def test_many_idle_browsers_never_keep_the_server_from_answering(tmp_path, limit, is_raised):
    program = [
        "sh",
        "-c",
        f'ulimit {limit}; exec "$@"',
        "-",
        sys.executable,
        str(services.CHECKOUT / "manage.py"),
    ]
    with services.Installation(tmp_path, program) as site:
        site.serve()
        connections = [http.client.HTTPConnection("127.0.0.1", site.port, timeout=60) for _ in range(300)]
        for connection in connections:
            connection.request("GET", "/static/ortolan.svg")
            assert connection.getresponse().read().startswith(b"<svg")
        assert site.health()["database"] == "ok"
        for connection in connections:
            connection.close()
        assert ("reached the connection limit" not in site.logs()) == is_raised
        assert "Too many open files" not in site.logs()
