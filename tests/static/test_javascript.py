"""Runs the unit tests of static/js with the Node.js that comes with Playwright, so none need be installed."""

import subprocess
from pathlib import Path

import playwright
import pytest

NODE = Path(playwright.__file__).parent / "driver" / "node"
FOLDER = Path(__file__).parent / "js"
TEST_FILES = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.test.js"))


@pytest.mark.parametrize("test_file", TEST_FILES)
def test_javascript(test_file):
    command = [NODE, "--test", "--test-reporter=spec", FOLDER / test_file]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    if result.returncode != 0:
        pytest.fail(result.stdout + result.stderr, pytrace=False)
