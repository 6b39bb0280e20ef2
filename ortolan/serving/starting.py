"""How the commands that stay running start: their options, their socket, and their need of Redis."""

import socket
from argparse import ArgumentParser

from django.conf import settings

from annotation.common import site_address
from annotation.common.errors import Refused
from ortolan.serving import web_server


def require_redis() -> None:
    if not settings.REDIS_URL:
        raise Refused("Set REDIS_URL. Without Redis, `ortolan serve` does everything in one.")


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    parser.add_argument("--url", metavar="PUBLIC_URL", help="the address that people use, if it is another")


def open_site(host: str, port: int, url: str | None) -> tuple[socket.socket, str]:
    """The socket, and the address at which people reach it."""
    public_url = url or settings.PUBLIC_URL
    if public_url:
        public_url = site_address.clean_address(public_url)
    listener = web_server.listen(host, port)
    site = web_server.settle_address(listener, public_url)
    site_address.remember_address(site)
    return listener, site
