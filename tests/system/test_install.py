"""The package works away from the checkout."""

import re
import shutil
import subprocess
import sys
import sysconfig
import urllib.request

import pytest

from tests.support.services import CHECKOUT, Installation
from tests.support.tools import works


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def repository(folder):
    """The working tree as a repository of its own, so that what is not committed yet is tested too."""
    for name in run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT
    ).splitlines():
        if (CHECKOUT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "Copy"]):
        run("git", "-c", "user.name=Sample", "-c", "user.email=sample@example.org", *command, cwd=folder)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_serves_from_an_installed_package(tmp_path, origin):
    if not works("git", "-C", CHECKOUT, "ls-files", "--error-unmatch", "pyproject.toml"):
        pytest.skip("This is no git checkout, or git does not run.")
    source, pip = repository(tmp_path / "source"), [sys.executable, "-m", "pip"]
    if origin == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    package = next(tmp_path.glob("*.whl")) if origin == "wheel" else f"git+{source.as_uri()}"
    run(*pip, "--python", environment / "bin/python", "install", "--no-deps", package)
    shutil.rmtree(source)
    # Borrows the dependencies, but not the checkout: .pth files in a borrowed folder are not read.
    (next(environment.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    with Installation(tmp_path, [environment / "bin/ortolan"]) as site:
        site.serve("--demo")
        with urllib.request.urlopen(site.printed_link("join")) as response:
            page = response.read().decode()
        assert "Sample project" in page
        for path in re.findall(r'"(/static/[^"]+)"', page):
            with urllib.request.urlopen(site.url + path) as response:
                assert response.read()
