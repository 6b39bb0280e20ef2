"""The whole platform in one process: a web server, and a Celery worker beside it."""

import os
import signal
import socket
import sys
import threading
from typing import Any, NoReturn

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection

from annotation.jobs import queue, tasks
from annotation.jobs.child import Child
from annotation.jobs.models import Job
from annotation.projects.errors import Refused
from ortolan import installation
from ortolan.celery import app

WEB_THREADS = 8


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise Refused(
            f"Cannot listen on {host}, port {port}: {error}. Choose another with --host or --port."
        ) from None


def settle_address(listener: socket.socket, public_url: str) -> str:
    """Adapts the settings to where the server will be reached, and returns that address."""
    for name, value in installation.address_settings(public_url or settings.PUBLIC_URL).items():
        setattr(settings, name, value)
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    host, port = listener.getsockname()[:2]
    if host not in ("127.0.0.1", "::1"):
        # Open to a network with no address given, the server may be called by any of the machine's names.
        settings.ALLOWED_HOSTS = ["*"]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def start_worker() -> None:
    if not settings.REDIS_URL:
        # With no other worker, whatever seems to be running was cut off with the last server.
        queue.put_back(Job.objects.all())
    tasks.child = Child()
    worker = app.WorkController(
        pool_cls="solo", concurrency=1, without_gossip=True, without_mingle=True, without_heartbeat=True
    )
    threading.Thread(target=worker.start, name="celery", daemon=True).start()
    queue.start_sweeping()


def _interrupt(*_: Any) -> NoReturn:
    raise KeyboardInterrupt


def serve_forever(listener: socket.socket) -> NoReturn:
    connection.close()
    signal.signal(signal.SIGTERM, _interrupt)
    server = waitress.create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=WEB_THREADS,
        connection_limit=1000,
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_REQUEST_BYTES,
        ident="Ortolan",
    )
    server.run()  # Returns on an interrupt, once the requests under way have been answered.
    sys.stdout.flush()
    # A normal exit would wait for the running job. It is in the job table, and the next start takes it up.
    os._exit(0)
