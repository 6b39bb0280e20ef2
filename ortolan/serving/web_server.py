"""The web server. Further processes start here, so it loads nothing that needs Django set up."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from multiprocessing.connection import wait
from typing import Any, NoReturn

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import reverse

from annotation.common.errors import Refused
from annotation.jobs.child_process import prepare
from ortolan import installation
from ortolan.serving.connections import QuietConnection, connection_limit, make_room_when_full
from ortolan.serving.threads import THREADS, StandIns

logger = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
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


def _interrupt(*_: Any) -> NoReturn:
    raise KeyboardInterrupt


def _answer_requests(listener: socket.socket) -> None:
    """Returns on an interrupt, once the requests under way have been answered."""
    signal.signal(signal.SIGTERM, _interrupt)
    application = get_wsgi_application()
    # Loaded now, and then spared by the garbage collector, whose full rounds would hold up saves.
    reverse("health")
    gc.freeze()
    proxy_options = {"trusted_proxy": settings.PROXY, "trusted_proxy_headers": {"x-forwarded-for"}}
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        connection_limit=connection_limit(),
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_REQUEST_BYTES,
        ident="Ortolan",
        # The proxy speaks HTTPS, whether or not it says so.
        url_scheme="https" if settings.SECURE_SSL_REDIRECT else "http",
        **(proxy_options if settings.PROXY else {}),
    )
    server.channel_class = QuietConnection
    make_room_when_full(server)
    from annotation.jobs import waiting

    waiting.stand_in = StandIns(server.task_dispatcher).for_this_thread
    server.run()


def _answer_in_another_process(listener: socket.socket, public_url: str) -> None:
    prepare()
    settle_address(listener, public_url)
    _answer_requests(listener)


def _keep_another_process(listener: socket.socket, stopping: threading.Event) -> None:
    """Runs one more web process, and starts it again whenever it dies."""
    while not stopping.is_set():
        process = multiprocessing.get_context("spawn").Process(
            target=_answer_in_another_process, args=(listener, settings.PUBLIC_URL)
        )
        process.start()
        while not wait([process.sentinel], 0.2):
            if stopping.is_set():
                process.terminate()
                process.join(10)
                return
        process.join()
        logger.warning("A web process ended with code %s, and is started again.", process.exitcode)
        time.sleep(1)


def serve(listener: socket.socket, processes: int) -> None:
    """Until it is interrupted. The processes share the socket, and end with this one."""
    connection.close()
    stopping = threading.Event()
    keepers = [
        threading.Thread(target=_keep_another_process, args=(listener, stopping), daemon=True)
        for _ in range(processes - 1)
    ]
    for keeper in keepers:
        keeper.start()
    _answer_requests(listener)
    stopping.set()
    for keeper in keepers:
        keeper.join()


def exit_at_once() -> NoReturn:
    """A normal exit would wait for the running job. It is in the job table, and is taken up again."""
    sys.stdout.flush()
    os._exit(0)
