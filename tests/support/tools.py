"""Programs that some tests need. One that is on the path may still not work, so each is asked."""

import subprocess
from functools import cache

import pytest


@cache
def works(*command):
    try:
        return subprocess.run(command, capture_output=True, timeout=60).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def require(name, *commands, probe="--version"):
    """The first command that answers the probe, as a list. Skips the test if none does."""
    for command in commands:
        words = command.split() if isinstance(command, str) else [command]
        if works(*words, probe):
            return words
    pytest.skip(f"{name} is not installed, or does not run.")
