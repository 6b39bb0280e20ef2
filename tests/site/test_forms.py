"""On every page, Enter in a field destroys nothing, and no form acts twice."""

import re

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.projects.models import Kind
from tests.support.forms import buttons_of, forms_of, label_of, request_for
from tests.support.urls import ALLOWED
from tests.support.world import World

# Enter sends a form from any of these, a checkbox included.
FIELDS = ".//input[not(@type = 'hidden' or @type = 'submit' or @type = 'button')] | .//select"
DESTRUCTIVE = re.compile(
    r"(?i)delete|remove|erase|anonymise|revoke|reopen|take back|undo|discard|retire|close\b"
)


@pytest.fixture
def pages(db):
    """Each page that someone can open, as its name, their client and the answer."""
    world = World()
    world.project.translations.create(name="Unstated")
    world.project.translations.create(name="System", kind=Kind.MACHINE)
    visits = [(name, "owner", reverse(name)) for name in ("new-project", "tokens", "password", "status")]
    visits += [(name, "stranger", reverse(name)) for name in ("sign-in", "forgotten")]
    for name, allowed in ALLOWED.items():
        if not name.startswith("api-"):
            visits.append((name, "owner" if "owner" in allowed else "rater", world.address(name)))
    opened = []
    for name, visitor, address in visits:
        client = world.clients[visitor]
        response = client.get(address)
        if response.status_code == 200 and "html" in response["Content-Type"]:
            opened.append((name, client, response))
    return opened


def fault_of_default_button(form):
    buttons = buttons_of(form)
    if not form.xpath(FIELDS) or not buttons or buttons[0].get("formmethod") == "dialog":
        return None
    default = buttons[0]
    classes = default.get("class", "").split()
    asks_first = "data-confirm" in default.attrib or "data-confirm" in form.attrib
    if "danger" in classes or asks_first or DESTRUCTIVE.match(label_of(default)):
        return f"Enter presses the destructive “{label_of(default)}”"
    if len(buttons) > 1 and "primary" not in classes and "hidden" not in default.attrib:
        return f"Enter presses “{label_of(default)}”, which is not the form's main button"
    return None


def test_enter_presses_a_harmless_main_button_or_none(pages):
    """To mend a form, put its main button or parts/no_default_button.html first."""
    forms = [(name, form) for name, _, response in pages for form in forms_of(response)]
    assert sum(bool(form.xpath(FIELDS)) for _, form in forms) > 15
    faults = [(name, fault_of_default_button(form)) for name, form in forms]
    assert [(name, fault) for name, fault in faults if fault] == []


def test_every_button_acts_once_however_often_it_is_pressed(pages):
    pressed = set()
    for name, client, response in pages:
        for button in (button for form in forms_of(response) for button in buttons_of(form)):
            address, data = request_for(response, button)
            if button.get("formmethod") or (address, label_of(button)) in pressed:
                continue
            pressed.add((address, label_of(button)))
            assert "csrfmiddlewaretoken" in data, name
            cookies = client.cookies.output(attrs=[], header="", sep=";")
            with transaction.atomic():
                first = client.post(address, data)
                # The second click leaves before the first is answered.
                client.cookies.load(cookies)
                with CaptureQueriesContext(connection) as queries:
                    second = client.post(address, data)
                transaction.set_rollback(True)
            client.cookies.load(cookies)
            assert second.status_code == first.status_code, (name, label_of(button))
            if first.status_code < 400 and not first.streaming:
                assert (second.content, second.get("Location")) == (first.content, first.get("Location"))
                others = [
                    query["sql"] for query in queries if not re.search("sentform|SAVEPOINT", query["sql"])
                ]
                assert others == [], (name, label_of(button))
    assert len(pressed) > 30
