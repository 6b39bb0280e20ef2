"""How many browsers a web process can keep connected, and what happens when more come."""

import sys
from typing import Any

from waitress.channel import HTTPChannel

MOST_CONNECTIONS = 5000
# macOS gives a process 256 open files, and lets it ask for this many.
FILES_WANTED = 10_240
# For the database, the workers' pipes, and uploads and downloads under way.
FILES_KEPT_FREE = 128
# Windows watches its sockets with select(), which takes 512.
MOST_ON_WINDOWS = 500
SHORT_ANSWER_BYTES = 16_000
IDLE_SECONDS = 120
IDLE_SECONDS_WHEN_FULL = 1


def connection_limit() -> int:
    """Raises this process's limit on open files first, as far as it may."""
    if sys.platform == "win32":
        return MOST_ON_WINDOWS
    import resource

    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if files == resource.RLIM_INFINITY or files >= FILES_WANTED:
        return MOST_CONNECTIONS
    files = FILES_WANTED if most == resource.RLIM_INFINITY else min(most, FILES_WANTED)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, most))
    return min(MOST_CONNECTIONS, max(files - FILES_KEPT_FREE, files // 4))


class QuietConnection(HTTPChannel):  # type: ignore[misc]
    """While a request's thread sends its answer, waitress would ask in a busy loop whether it can help."""

    def writable(self) -> bool:
        # The thread wakes the loop at the request's end, and a long answer needs it before that.
        if self.requests and self.total_outbufs_len < SHORT_ANSWER_BYTES:
            return bool(self.will_close)
        return bool(super().writable())


def make_room_when_full(server: Any) -> None:
    """A browser keeps up to six idle connections. They must not shut others out, and it opens new ones."""
    close_idle_connections = server.maintenance

    def maintenance(now: float) -> None:
        server.adj.channel_timeout = IDLE_SECONDS_WHEN_FULL if server.in_connection_overflow else IDLE_SECONDS
        close_idle_connections(now)

    server.adj.cleanup_interval = 1
    server.maintenance = maintenance
