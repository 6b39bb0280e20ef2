"""Taking figures, and printing them beside their targets."""

import os
import re
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def peak_memory(process: int) -> int:
    """In megabytes, from Linux's /proc."""
    match = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(match[1]) // 1024 if match else 0


def processor_seconds(process: int) -> float:
    """What the process has used so far, in all its threads, from Linux's /proc."""
    after_name = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks = map(int, after_name[11:13])
    return (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK")


def page_milliseconds(client: Any, address: str, repeats: int) -> float:
    return 1000 * seconds(lambda: client.get(address), repeats)


def percentile(values: Sequence[float], rank: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


def report(
    name: str, value: float, unit: str, *, at_most: float | None = None, at_least: float | None = None
) -> None:
    """Prints one figure, and whether it meets its target."""
    is_met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    outcome = "met" if is_met else "MISSED"
    if at_most is not None:
        verdict = f"at most {at_most:g}: {outcome}"
    elif at_least:
        verdict = f"at least {at_least:g}: {outcome}"
    else:
        verdict = ""
    print(f"{name:<66}{value:>10.3f} {unit:<5}{verdict}", flush=True)
