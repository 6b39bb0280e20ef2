"""Calling a running server as its owner."""

import http.client
import json
import time
from typing import Any

OWNER_TOKEN = """
from annotation.projects.accounts.api_tokens import issue_token
print(issue_token(User.objects.create(is_owner=True), "Benchmark"))
"""


def ask_api(site: Any, token: str, method: str, path: str, body: bytes | None = None) -> Any:
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=120)
    connection.request(method, path, body, {"Authorization": f"Bearer {token}"})
    return json.load(connection.getresponse())


def preview_by_api(site: Any, token: str, content: bytes) -> None:
    answer = ask_api(site, token, "POST", "/api/v1/projects/other/imports/?name=a.csv&dry_run=true", content)
    while answer["state"] != "done":
        time.sleep(0.05)
        answer = ask_api(site, token, "GET", answer["url"].removeprefix(site.url))
