"""Handing memory that has been freed back to the system."""

import ctypes
import platform


def return_freed_memory() -> None:
    """Glibc keeps it for later calls of malloc, from which Python's small objects do not come."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
