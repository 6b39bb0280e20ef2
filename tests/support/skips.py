"""A pytest plugin: says at the end what was skipped and why. In CI a skip is a failure."""

import os
from collections import Counter, defaultdict

import pytest


def reason_for(report):
    _file, _line, reason = report.longrepr
    return reason.removeprefix("Skipped: ")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.longrepr = f"Nothing may be skipped in CI: {reason_for(report)}"
        report.outcome = "failed"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    yield
    files_by_reason = defaultdict(Counter)
    for report in terminalreporter.stats.get("skipped", []):
        file, _, _test = report.nodeid.partition("::")
        files_by_reason[reason_for(report)][file] += 1
    if not files_by_reason:
        terminalreporter.write_line("Nothing was skipped.")
        return
    terminalreporter.section("what was skipped, and why")
    for reason, files in sorted(files_by_reason.items()):
        terminalreporter.write_line(f"{files.total()} skipped: {reason}", yellow=True)
        for file, count in sorted(files.items()):
            terminalreporter.write_line(f"    {file} ({count})")
