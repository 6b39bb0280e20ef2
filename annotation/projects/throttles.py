"""Counting attempts, and saying when there have been too many. All web processes share the counts."""

from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.common.errors import Refused
from annotation.projects.models import Attempts

WINDOW_MINUTES = 15


class Throttled(Refused):
    status = 429


def network_of(address: str) -> str:
    """One IPv6 connection has a whole /64 of addresses to choose from."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return str(parsed)


def forget_old_attempts() -> None:
    Attempts.objects.filter(since__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()


def is_over(limit: int, *what: object) -> bool:
    """Counts one more attempt at `what`. Call it outside any transaction that a refusal would undo."""
    key = salted_hmac("ortolan.throttles", repr(what), algorithm="sha256").hexdigest()
    start = timezone.now() - timedelta(minutes=WINDOW_MINUTES)
    counts = Attempts.objects.filter(key=key)
    # Whoever is over the limit causes no more writes, which saves would have to wait for.
    if counts.filter(since__gte=start, count__gte=limit).exists():
        return True
    counts.filter(since__lt=start).delete()
    Attempts.objects.bulk_create([Attempts(key=key)], ignore_conflicts=True)
    return not counts.filter(count__lt=limit).update(count=F("count") + 1)
