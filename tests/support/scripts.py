"""Calling the API as a script does. Every answer is held against the OpenAPI schema."""

import json
import re
from functools import cache
from urllib.parse import urlencode

from django.test import Client
from drf_spectacular.generators import SchemaGenerator
from jsonschema import Draft202012Validator

from annotation.projects.accounts.api_tokens import issue_token
from tests.support.studies import account_for, url


def _without_other_fields(part):
    """A schema allows fields that it does not name, and these tests do not."""
    if isinstance(part, list):
        return list(map(_without_other_fields, part))
    if not isinstance(part, dict):
        return part
    closed = {key: _without_other_fields(value) for key, value in part.items()}
    return {"additionalProperties": False, **closed} if "properties" in part else closed


@cache
def schema():
    return _without_other_fields(SchemaGenerator().get_schema(public=True))


def check_against_schema(response):
    """For an answer that is no refusal."""
    path = "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", response.resolver_match.route)
    answers = schema()["paths"][path][response.request["REQUEST_METHOD"].lower()]["responses"]
    content = answers[str(response.status_code)].get("content", {})
    if "application/json" in content:
        shape = {**content["application/json"]["schema"], "components": schema()["components"]}
        Draft202012Validator(shape).validate(response.json())
    else:
        assert content or not response.content, path


def client_of(user):
    return Client(True, headers={"Authorization": f"Bearer {issue_token(user, 'Test')}"})


class Script:
    """Addresses are those under the project's. A call gives the answer's JSON, or raises `ApiRefusal`."""

    def __init__(self, project, *roles):
        self.user = account_for(project, *roles)
        self.member = self.user.memberships.get()
        self.client = client_of(self.user)
        self.base = url("api-project", project)

    def call(self, method, address, body=b"", **query):
        content = json.dumps(body) if isinstance(body, dict) else body
        response = self.client.generic(
            method, f"{self.base}{address}?{urlencode(query)}", content, "application/json"
        )
        if response.status_code >= 400:
            raise ApiRefusal(f"{response.status_code} {response.json()['detail']}")
        check_against_schema(response)
        return response.json() if response.get("Content-Type") == "application/json" else response.getvalue()

    def get(self, address="", **query):
        return self.call("GET", address, **query)

    def rows(self, address, **query):
        return self.get(address, **query)["results"]

    def post(self, address, **body):
        return self.call("POST", address, body)

    def patch(self, address="", **body):
        return self.call("PATCH", address, body)

    def delete(self, address="", **query):
        return self.call("DELETE", address, **query)


class ApiRefusal(Exception):
    """Its message is the status and the detail."""
