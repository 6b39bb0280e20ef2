"""Limiting joins from one network address. They are counted in the database, for all processes at once."""

from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.common.errors import Refused
from annotation.common.throttles import WINDOW_SECONDS
from annotation.projects.lifecycle import lock_project
from annotation.rating.models import JoinAttempt, OpenLink

WINDOW = timedelta(seconds=WINDOW_SECONDS)


class Throttled(Refused):
    status = 429


def _network(address: str) -> str:
    """One IPv6 connection has a whole /64 of addresses to choose from."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return str(parsed)


def forget_old_attempts() -> None:
    JoinAttempt.objects.filter(at__lt=timezone.now() - WINDOW).delete()


@transaction.atomic
def count_attempt(link: OpenLink, address: str) -> None:
    """Call it outside the join's transaction: a refused one counts too, or ids could be tried freely."""
    lock_project(link.campaign.project)
    link.attempts.filter(at__lt=timezone.now() - WINDOW).delete()
    network = salted_hmac("ortolan.open-links", _network(address), algorithm="sha256").hexdigest()
    if link.attempts.filter(network=network).count() >= link.joins_per_network:
        raise Throttled(
            f"Too many have just joined from your network. Try again in {WINDOW_SECONDS // 60} minutes."
        )
    link.attempts.create(network=network)
