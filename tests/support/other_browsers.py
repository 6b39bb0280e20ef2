"""Firefox and WebKit as Debian has them, driven by WebDriver's commands.

Playwright drives only its own builds of them, and Selenium needs geckodriver, which Debian lacks. Firefox
takes the same commands over its own protocol, Marionette.
"""

import http.client
import json
import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.services import eventually, free_port, is_listening, running
from tests.support.tools import require

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
KEY_CODES = {"Tab": "\ue004", "Enter": "\ue006", "Control": "\ue009", "Escape": "\ue00c", "End": "\ue010"}
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
SECONDS_TO_ANSWER = 120
# By the HTTP path of each command, its name in Marionette.
MARIONETTE_NAMES = {
    "url": "Navigate",
    "refresh": "Refresh",
    "element": "FindElement",
    "actions": "PerformActions",
    "execute/sync": "ExecuteScript",
    "window/rect": "SetWindowRect",
}


class CommandFailed(Exception):
    pass


class WebDriverPage:
    def __init__(self, command):
        self.command = command
        command("window/rect", {"width": 1366, "height": 900})

    def goto(self, address):
        self.command("url", {"url": address})

    def reload(self):
        self.command("refresh", {})

    def evaluate(self, expression):
        return self.command("execute/sync", {"script": f"return {expression}", "args": []})

    def wait_for_function(self, function):
        def holds():
            try:
                return self.evaluate(f"Boolean(({function})())")
            except CommandFailed:
                # The page was being left.
                return False

        eventually(holds, SECONDS_TO_ANSWER)

    def click(self, selector):
        element = self.command("element", {"using": "css selector", "value": selector})
        actions = [
            {"type": "pointerMove", "origin": {ELEMENT: element[ELEMENT]}, "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        self.command("actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]})

    def press(self, *keys):
        """Keys are named as in Playwright: "5", "Enter" or "Control+z"."""
        actions = []
        for key in keys:
            codes = [KEY_CODES.get(name, name) for name in key.split("+")]
            actions += [{"type": "keyDown", "value": code} for code in codes]
            actions += [{"type": "keyUp", "value": code} for code in reversed(codes)]
        self.command("actions", {"actions": [{"type": "key", "id": "keyboard", "actions": actions}]})


def _read_packet(stream):
    """A Marionette packet is its length, a colon, and JSON."""
    length = b""
    while (character := stream.read(1)).isdigit():
        length += character
    return json.loads(stream.read(int(length)))


def _environment(home):
    return {**os.environ, "HOME": str(home), "XDG_RUNTIME_DIR": str(home), "LANG": "C.UTF-8"}


@contextmanager
def firefox(folder):
    [program] = require("Firefox", "firefox-esr", "firefox")
    port = free_port()
    # Without names to look up, it calls none of its maker's services.
    preferences = {"marionette.port": port, "network.dns.disabled": True}
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items()]
    (folder / "user.js").write_text("\n".join(lines))
    start = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
    with running(start, env=_environment(folder), **QUIET):
        eventually(lambda: is_listening(port), SECONDS_TO_ANSWER)
        with socket.create_connection(("127.0.0.1", port), SECONDS_TO_ANSWER) as connection:
            stream = connection.makefile("rb")
            _read_packet(stream)

            def send(name, parameters):
                packet = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
                connection.sendall(b"%d:%s" % (len(packet), packet))
                _, _, error, result = _read_packet(stream)
                if error:
                    raise CommandFailed(error)
                return (result or {}).get("value")

            send("NewSession", {})
            yield WebDriverPage(lambda path, parameters: send(MARIONETTE_NAMES[path], parameters))


@contextmanager
def webkit(folder):
    require("Xvfb", "Xvfb", probe="-help")
    programs = sorted(Path("/usr/lib").glob("*/webkit*gtk-*/MiniBrowser"))
    if not programs or not Path("/usr/bin/WebKitWebDriver").exists():
        pytest.skip("WebKitGTK's WebDriver is not installed.")
    port = free_port()

    def send(path, parameters):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=SECONDS_TO_ANSWER)
        connection.request("POST", path, json.dumps(parameters).encode())
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        if response.status != 200:
            raise CommandFailed(value)
        return value

    # Xvfb takes a free display, and writes its number once it is ready.
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with (
        running(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as display,
        display.stdout,
    ):
        environment = _environment(folder)
        environment["DISPLAY"] = f":{display.stdout.readline().strip()}"
        environment["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"
        with running(["WebKitWebDriver", f"--port={port}"], env=environment, **QUIET):
            eventually(lambda: is_listening(port), SECONDS_TO_ANSWER)
            options = {"webkitgtk:browserOptions": {"binary": str(programs[0]), "args": ["--automation"]}}
            session = send("/session", {"capabilities": {"alwaysMatch": options}})["sessionId"]
            yield WebDriverPage(lambda path, parameters: send(f"/session/{session}/{path}", parameters))
