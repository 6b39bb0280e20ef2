"""A stand-in for a chat service, on a free port of this machine. Its answers are made up by the test."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sample-key-0123456789"
TOKENS = 50


@dataclass
class Raw:
    """A response as it stands, in place of a completion."""

    status: int
    body: str = ""
    headers: dict = field(default_factory=dict)


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return Raw(200, json.dumps({"choices": [choice], "usage": {"total_tokens": TOKENS}}))


@dataclass
class Received:
    path: str
    authorization: str
    body: dict
    at: float

    @property
    def texts(self):
        return json.loads(self.body["messages"][-1]["content"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        received = Received(self.path, self.headers["Authorization"], body, time.monotonic())
        self.server.received.append(received)
        response = self.server.answer(received.texts)
        if not isinstance(response, Raw):
            response = completion(json.dumps(response))
        with suppress(OSError):
            self.send_response(response.status)
            for name, value in ({"Content-Length": len(response.body.encode())} | response.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(response.body.encode())

    def do_GET(self):
        self.server.received.append(Received(self.path, self.headers["Authorization"], {}, time.monotonic()))
        self.send_error(404)

    def log_message(self, *_):
        pass


@contextmanager
def stand_in(monkeypatch):
    """Names it in the environment. Set its `answer`, which takes a request's texts, and read `received`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.received = []
        server.answer = lambda texts: {"errors": [], "score": 90}
        monkeypatch.setenv("ORTOLAN_JUDGE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("ORTOLAN_JUDGE_MODEL", "stand-in")
        monkeypatch.setenv("ORTOLAN_JUDGE_KEY", KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
