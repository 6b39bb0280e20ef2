"""Counting attempts, and saying when there have been too many."""

import hashlib

from django.core.cache import cache

WINDOW_SECONDS = 15 * 60


def is_over(limit: int, *what: object) -> bool:
    """Counts one more attempt at `what`. Each web process counts for itself."""
    key = hashlib.sha256(repr(what).encode()).hexdigest()
    cache.add(key, 0, WINDOW_SECONDS)
    try:
        return cache.incr(key) > limit
    except ValueError:  # The window has just ended.
        return False
