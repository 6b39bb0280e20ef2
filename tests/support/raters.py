"""Raters who save over HTTP as the page does, for load and for faults."""

import http.client
import json
import re
import time
import urllib.request
from http.cookiejar import CookieJar
from urllib.parse import urlsplit

CATEGORIES = ["spelling", "terminology", "grammar", "meaning", "style", "pragmatics", "overall"]


def segment_scores(position, columns, score=4.5):
    return {f"score/{position}/{column + 1}/{key}": score for column in range(columns) for key in CATEGORIES}


class Rater:
    def __init__(self, link):
        jar = CookieJar()
        opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(jar))
        token = re.findall(r'csrfmiddlewaretoken" value="(\w+)', opener.open(link).read().decode())[0]
        grid = urlsplit(opener.open(link, f"csrfmiddlewaretoken={token}".encode()).url)
        self.path, self.connection = grid.path, http.client.HTTPConnection(grid.netloc, timeout=90)
        cookies = {cookie.name: cookie.value for cookie in jar}
        self.headers = {
            "Content-Type": "application/json",
            "Cookie": "; ".join(map("=".join, cookies.items())),
            "X-CSRFToken": cookies["ortolan_csrf"],
        }
        self.changes_made = 0

    def batch(self, values):
        """Into fields that are still empty."""
        numbered = enumerate(values.items(), self.changes_made + 1)
        changes = [{"number": at, "field": field, "old": None, "new": new} for at, (field, new) in numbered]
        self.changes_made += len(changes)
        return json.dumps({"writer": "sample-page", "changes": changes, "last_correction": 0}).encode()

    def post(self, body, to="values/"):
        """The status, or 0 if there was no answer. An answer that is not “saved” raises."""
        try:
            self.connection.request("POST", self.path + to, body, self.headers)
            response = self.connection.getresponse()
            answer = response.read()
        except (OSError, http.client.HTTPException):
            self.connection.close()
            return 0
        assert not re.search(b'"(conflict|refused)"', answer), answer
        return response.status

    def save(self, values):
        """Returns the seconds that it took."""
        body, started = self.batch(values), time.perf_counter()
        status = self.post(body)
        assert status == 200, status
        return time.perf_counter() - started
